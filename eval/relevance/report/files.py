"""Where the reports go."""

import errno
import os
from dataclasses import dataclass
from pathlib import Path

from thicket.cli.console import tell, whole_file

from ..comparison import Comparison
from .cases import Material
from .data import json_report, questions_csv, summary_csv
from .page import html_report
from .text import terminal_report


@dataclass(frozen=True)
class Reports:
    as_json: bool = False
    csv: Path | None = None
    html: Path | None = None
    folder: Path | None = None

    def prepare(self) -> None:
        """Fail now, rather than after the slow work."""
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
        for path in filter(None, (self.csv, self.html)):
            check_writable(path)

    def write(self, comparison: Comparison, material: Material) -> None:
        print(json_report(comparison).rstrip() if self.as_json else terminal_report(comparison), flush=True)
        for named, name, render in (
            (None, "report.json", lambda: json_report(comparison)),
            (None, "report-summary.csv", lambda: summary_csv(comparison)),
            (self.csv, "report-questions.csv", lambda: questions_csv(comparison, material.questions)),
            (self.html, "report.html", lambda: html_report(comparison, material)),
        ):
            if paths := [path for path in (named, self.folder and self.folder / name) if path]:
                contents = render()
                for path in paths:
                    with whole_file(path) as stream:
                        stream.write(contents)
        if written := [str(path) for path in (self.csv, self.html, self.folder) if path]:
            tell(f"Wrote {', '.join(written)}.")


def check_writable(path: Path) -> None:
    for failed, code in (
        (path.is_dir(), errno.EISDIR),
        (not path.parent.is_dir(), errno.ENOENT),
        (not os.access(path if path.exists() else path.parent, os.W_OK), errno.EACCES),
    ):
        if failed:
            raise OSError(code, os.strerror(code), str(path))
