"""The TREC runs in a report's folder."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from thicket.cli.console import whole_file
from thicket.cli.outputs import RUN, Output, is_among
from thicket.errors import InputError
from thicket.readers import Run, format_run

CHECKPOINT = "checkpoint.jsonl"
_WRITTEN = ".runs"  # The names that were written, so that a user's own files in the folder are never removed.


def planned_runs(folder: Path, systems: Iterable[str]) -> list[Output]:
    """Those that would replace a file."""
    paths = [path for path in (_path(folder, system) for system in systems) if path.exists()]
    if paths and not (folder / CHECKPOINT).exists() and not (folder / _WRITTEN).exists():
        raise InputError(
            f"--output would overwrite {paths[0]}, which thicket-eval did not write. Give it another folder."
        )
    return [Output("--output", path, RUN) for path in paths]


def write_runs(folder: Path, runs: Mapping[str, Run], inputs: Sequence[str | Path | None]) -> None:
    """Those of an earlier evaluation go, since they would pass for part of this one. An input stays."""
    (folder / "runs").mkdir(exist_ok=True)
    record = folder / _WRITTEN
    earlier = record.read_text(encoding="utf-8").split() if record.exists() else []
    paths = {system: _path(folder, system) for system in runs}
    for system, path in paths.items():
        with whole_file(path) as stream:
            stream.write(format_run(runs[system], path.stem))
    written = list(paths.values())
    for path in sorted((folder / "runs").iterdir()):
        if path.name in earlier and path not in written:
            if is_among(path, inputs):
                written.append(path)
            else:
                path.unlink()
    with whole_file(record) as stream:
        stream.writelines(f"{path.name}\n" for path in written)


def _path(folder: Path, system: str) -> Path:
    return folder / "runs" / (re.sub(r"[^\w.-]+", "-", system) + ".run")
