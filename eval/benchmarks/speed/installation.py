"""An installation to be timed: this one, or another release's in its own environment."""

import json
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from thicket import ThicketError

from . import installed

_UNSET = "THICKET_", "PYTHONDONTWRITEBYTECODE"  # A user's settings would change what is timed.


@dataclass(frozen=True)
class Installation:
    name: str
    python: tuple[str, str]  # With -P or, to ignore our PYTHONPATH too, -I.
    encoder: str | None  # None for its default.
    folder: Path  # For its stores. The user's default store must not be found.

    def run(
        self, *arguments: object, given: str = "", **environment: str
    ) -> subprocess.CompletedProcess[str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(_UNSET)}
        done = subprocess.run(
            [*self.python, *map(str, arguments)],
            input=given,
            env=kept | {"XDG_DATA_HOME": str(self.folder / "data"), **environment},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise ThicketError(f"{self.python[0]} ended with {done.returncode}: {done.stderr.strip()[-400:]}")
        return done

    def thicket(self, command: str, *arguments: object, **environment: str) -> str:
        """Run a command, and return its messages."""
        encoder = ("--encoder", self.encoder) if self.encoder else ()
        return self.run("-m", "thicket", command, *encoder, *arguments, **environment).stderr

    def task(self, task: Callable[..., Any], texts: object, *arguments: object) -> Any:
        """A function of `installed`, which gets the encoder after its first argument."""
        request = json.dumps([task.__name__, texts, self.encoder, *arguments], default=str)
        return json.loads(self.run(installed.__file__, given=request).stdout.splitlines()[-1])
