"""Where the reports go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from thicket.cli.console import tell, whole_file
from thicket.cli.outputs import PAGE, Contents, Output, check_outputs

from ..comparison import Comparison
from .cases import Material
from .data import json_report, questions_csv, summary_csv, unjudged_csv
from .page import html_report
from .text import terminal_report

Render = Callable[[Comparison, Material], str]

_JSON = Contents("a report", r'\{\s*"format": \d+,\s*"title"')
_SUMMARY = Contents("a summary of figures", r'"?system"?\W+measure')
_QUESTIONS = Contents("a table of each question's figures", r'"?question_id"?\W+question\W+system')
# Whole, since a list to which the user has added grades must stay.
_UNJUDGED = Contents("a list of unjudged passages", r'"?question_id\W+passage_id\W+question\W+passage"?\r?\n')


def check_in_folder(
    folder: Path | None, outputs: Sequence[Output], inputs: Sequence[str | Path | None]
) -> None:
    """As `check_outputs`, where the folder may be still to create."""
    new_folder = folder.resolve() if folder and not folder.exists() else None
    check_outputs((o for o in outputs if o.path and new_folder not in o.path.resolve().parents), inputs)


@dataclass(frozen=True)
class Reports:
    as_json: bool = False
    csv: Path | None = None
    html: Path | None = None
    folder: Path | None = None

    def check(self, inputs: Sequence[str | Path | None], others: Sequence[Output] = ()) -> None:
        """Fail now, rather than after the slow work. This creates nothing."""
        check_in_folder(self.folder, [*(output for output, _ in self._planned()), *others], inputs)

    def create_folder(self) -> None:
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)

    def write(self, comparison: Comparison, material: Material) -> None:
        print(json_report(comparison).rstrip() if self.as_json else terminal_report(comparison), flush=True)
        rendered: dict[Render, str] = {}
        for output, render in self._planned():
            if output.path:
                rendered[render] = rendered.get(render) or render(comparison, material)
                with whole_file(output.path) as stream:
                    stream.write(rendered[render])
        if written := [str(path) for path in (self.csv, self.html, self.folder) if path]:
            tell(f"Wrote {', '.join(written)}.")

    def _planned(self) -> list[tuple[Output, Render]]:
        def inside(name: str, contents: Contents) -> Output:
            return Output("--output", self.folder / name if self.folder else None, contents)

        return [
            (inside("report.json", _JSON), lambda comparison, _: json_report(comparison)),
            (inside("report-summary.csv", _SUMMARY), lambda comparison, _: summary_csv(comparison)),
            (inside("report-questions.csv", _QUESTIONS), questions_csv),
            (inside("report-unjudged.csv", _UNJUDGED), unjudged_csv),
            (inside("report.html", PAGE), html_report),
            (Output("--csv", self.csv, _QUESTIONS), questions_csv),
            (Output("--html", self.html, PAGE), html_report),
        ]
