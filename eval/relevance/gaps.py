"""What did not join or is missing, so that nothing is dropped silently."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from thicket.readers import Qrels, Run
from thicket.readers.files import shown


@dataclass(frozen=True)
class Gap:
    kind: str
    description: str
    ids: list[str]

    def __str__(self) -> str:
        examples = ", ".join(map(shown, self.ids[:3])) + (", ..." if len(self.ids) > 3 else "")
        return f"{self.description}: {len(self.ids):,} ({examples})"


_DESCRIPTIONS = {
    "no_judgments": "Questions with no judgments, left out",
    "no_text": "Judged questions that the questions file lacks, left out",
    "no_relevant": "Questions with no relevant passage, scored 0",
    "no_results": "Questions with no results, scored 0",
    "not_mixed": "Questions without both a relevant and a non-relevant candidate, left out",
    "unknown_questions": "Questions of the first stage that the questions file lacks, left out",
    "unknown_candidates": "Candidates that the corpus lacks, left out for every system",
    "unknown_judged": "Judged passages that the corpus lacks, never found",
    "no_length": "Judged questions that the questions file lacks, in no length band",
    "no_passage_text": "Passages that the corpus lacks, shown without text",
    "respelled": "Of those, ids that match another but for zeros, letter case or an extension",
}


def gap(kind: str, ids: Iterable[str], system: str | None = None) -> list[Gap]:
    """One gap, or none if there are no ids."""
    distinct = list(dict.fromkeys(ids))
    description = _DESCRIPTIONS[kind] + (f", in {system}" if system else "")
    return [Gap(kind, description, distinct)] if distinct else []


def unjoined(kind: str, ids: Iterable[str], known: Collection[str], system: str | None = None) -> list[Gap]:
    """The ids that are not `known`, and those of them that a spreadsheet has probably rewritten."""
    missing = [name for name in ids if name not in known]
    spellings = {_loosely(name) for name in known} if missing else set()
    return gap(kind, missing, system) + gap(
        "respelled", (name for name in missing if _loosely(name) in spellings)
    )


def scored_zero(qrels: Qrels, runs: Mapping[str, Run]) -> list[Gap]:
    gaps = gap("no_relevant", (question for question, grades in qrels.items() if max(grades.values()) <= 0))
    for system, run in runs.items():
        gaps += gap("no_results", (question for question in qrels if not run.get(question)), system)
    return gaps


def _loosely(name: str) -> str:
    return name.casefold().removesuffix(".0").removesuffix(".txt").removesuffix(".md").lstrip("0")
