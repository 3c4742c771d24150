"""What did not join or is missing, so that nothing is dropped silently."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from thicket.readers import Qrels, Reading, Run
from thicket.readers.cells import cell_id
from thicket.readers.files import shown
from thicket.readers.reading import REMARKS


@dataclass(frozen=True)
class Gap:
    kind: str
    description: str
    ids: list[str]  # Or, for a kind of remark on a file, the places in it.

    def __str__(self) -> str:
        examples = ", ".join(map(str if self.kind in REMARKS else shown, self.ids[:3])) + (
            ", ..." if len(self.ids) > 3 else ""
        )
        return f"{self.description}: {len(self.ids):,} ({examples})"


_DESCRIPTIONS = {
    "no_judgments": "Questions with no judgments, left out",
    "ungraded_questions": "Questions with no graded row, left out",
    "fitted": "Questions that the weights were fitted to, left out",
    "rewordings": "Questions that reword an earlier one, counted with it in the intervals and in p",
    "tied": "Questions with tied scores, which are ordered by id, as trec_eval orders them",
    "own_passage": "Questions that found themselves as a passage, a hit that BEIR's rule drops",
    "no_text": "Judged questions that the questions file lacks, left out",
    "no_relevant": "Questions with no relevant passage, scored 0",
    "no_results": "Questions with no results, scored 0",
    "not_mixed": "Questions without both a relevant and a non-relevant candidate, left out",
    "unknown_questions": "Questions of the first stage that the questions file lacks, left out",
    "unknown_candidates": "Candidates that the corpus lacks, left out for every system",
    "unknown_judged": "Judged passages that the corpus lacks, never found",
    "no_length": "Judged questions that the questions file lacks, in no length band",
    "no_passage_text": "Passages that the corpus lacks, shown without text",
    "no_clicks": "Questions with no click, left out",
    "too_long": "Questions over the length limit, left out",
    "less_asked": "Questions past --max-questions, left out",
    "nothing_found": "Questions for which neither system has a result",
    "no_body": "Passages with only a title, left out",
    "quoted": "Questions that stand word for word in their answer, and so are easy",
    "refused": "Questions that got an error, and so no results",
    "not_reranked": "Questions that keep Solr's order",
    "no_vectors": "Questions searched by their words alone, for want of vectors from thicket-solr index",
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


def reading_gaps(readings: Iterable[Reading]) -> list[Gap]:
    gaps: list[Gap] = []
    for reading in readings:
        gaps += gap("ungraded_questions", reading.questions_left_out)
        for kind, places in reading.remarks.items():
            found = Gap(kind, f"{REMARKS[kind]}, in {Path(reading.source).name}", places)
            if found not in gaps:  # A sheet is read for its judgments and for its questions.
                gaps.append(found)
    return gaps


def without_own_passages(
    run: Run,
    qrels: Qrels,
    questions: Mapping[str, str],
    passages: Mapping[str, str],
    *,
    beir: bool,
    system: str | None = None,
) -> tuple[Run, list[Gap]]:
    """BEIR's rule: a question does not find the passage that has its own id.

    Elsewhere both may just be numbered from 1, so the passage must also hold the question's text. One that
    is judged relevant always stays.
    """

    def finds_itself(name: str) -> bool:
        if name not in run[name] or qrels[name].get(name, 0) > 0:
            return False
        return beir or (name in questions and cell_id(questions[name]) in cell_id(passages.get(name)))

    own = [question for question in qrels if question in run and finds_itself(question)]
    kept = {question: {p: score for p, score in run[question].items() if p != question} for question in own}
    return run | kept, gap("own_passage", own, system)


def unmatched(system: str, run: Run, qrels: Qrels, corpus_ids: Collection[str]) -> str | None:
    """Why a run's figures say nothing of its quality, if its passages are nobody else's."""
    judged = dict.fromkeys(passage for grades in qrels.values() for passage in grades)
    found = dict.fromkeys(passage for scores in run.values() for passage in scores)
    in_corpus = any(p in corpus_ids for p in found) and any(p in corpus_ids for p in judged)
    if not found or in_corpus or any(passage in judged for passage in found):
        return None
    return (
        f"none of {system}'s passage ids is in the judgments. It has {shown(next(iter(found)))}, "
        f"and they have {shown(next(iter(judged)))}. Check that both use the same ids."
    )


def _loosely(name: str) -> str:
    return name.casefold().removesuffix(".0").removesuffix(".txt").removesuffix(".md").lstrip("0")
