"""The re-rankers under test, and the timed loop that runs them over a task."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import isnan, nan
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING
from zlib import crc32

from thicket import Reranker
from thicket.graph import Thicket
from thicket.readers import Run
from thicket.retrieval.corpus import Corpus
from thicket.settings import MODELS

from ..peers import BiEncoderPeer, CrossEncoderPeer
from .checkpoint import Checkpoint, Scored
from .gaps import Gap
from .measures import ranked
from .task import Candidates, Task, without_own

if TYPE_CHECKING:
    from .sidecar import Site

Advance = Callable[[int], None]


@dataclass(frozen=True)
class System:
    name: str
    model: Reranker | CrossEncoderPeer | BiEncoderPeer
    fingerprint: str  # Everything but the texts that its scores depend on.
    min_score: float | None = None


@dataclass(frozen=True)
class Outcome:
    name: str
    run: Run  # Best first.
    seconds: dict[str, float] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)


def our_system(method: str, reranker: Reranker, min_score: float | None) -> System:
    reranker.warm_up()
    # The code itself, since a checkout changes without a new version number.
    code = [
        crc32(file.read_bytes())
        for file in sorted([*MODELS.parent.rglob("*.py"), *MODELS.glob("*.*")])
        if file.is_file()
    ]
    model = code, reranker.analyser.version, reranker.weights.to_json()
    name = "bm25-method" if method == "bm25" else method
    return System(name, reranker, Checkpoint.key(*model, method, reranker.blend, min_score), min_score)


def peer_system(name: str, peer: CrossEncoderPeer | BiEncoderPeer) -> System:
    peer.score("Is the first call slow?", ["It is, so it is not timed."])
    files = Corpus(peer.name).stamp() if Path(peer.name).is_dir() else None
    return System(name, peer, Checkpoint.key(type(peer).__name__, peer.name, files))


def analysed(task: Task, questions: Sequence[str], reranker: Reranker) -> Iterator[list[Thicket]]:
    """Each question's candidates. A passage is analysed once, and held only until its last question."""
    uses = Counter(text for question in questions for text in task.passages(question))
    held: dict[str, Thicket] = {}
    for question in questions:
        texts = task.passages(question)
        new = [text for text in texts if text not in held]
        held.update(zip(new, reranker.analyser.analyse(new), strict=True))
        yield [held[text] for text in texts]
        uses.subtract(texts)
        for text in texts:
            if not uses[text]:
                held.pop(text, None)


def run_systems(
    task: Task,
    systems: Sequence[System],
    checkpoint: Checkpoint,
    advance: Advance,
    site: "Site | None" = None,
) -> list[Outcome]:
    """The baseline's outcome, the first stage's if that is another, then each system's.

    The time is a question's own, its analysis included, with the passages analysed or encoded ahead.
    At a `site`, ours are what the sidecar serves, and the peers re-rank Solr's list.
    """
    stages = [_as_found(task, each) for each in (task.candidates.baseline, task.candidates) if each]
    if site is None:
        return stages + _reranked(task, systems, checkpoint, advance)
    for system in systems:
        if isinstance(system.model, Reranker):
            served = site.served(system.name, system.model, task.questions, advance)
            served = without_own(served, task.qrels, task.questions, beir=task.beir)
            task.candidates.texts.update(served.texts)
            added = {q: max(0, s - task.candidates.seconds.get(q, 0)) for q, s in served.seconds.items()}
            stages.append(Outcome(system.name, served.run, added, served.gaps))
    peers = [system for system in systems if not isinstance(system.model, Reranker)]
    return stages + _reranked(task, peers, checkpoint, lambda steps: None)


def _as_found(task: Task, found: Candidates) -> Outcome:
    run = {question: ranked(found.run[question]) for question in task.questions if found.run[question]}
    return Outcome(found.name, run, {q: found.seconds[q] for q in run if q in found.seconds})


def _reranked(
    task: Task, systems: Sequence[System], checkpoint: Checkpoint, advance: Advance
) -> list[Outcome]:
    first = task.candidates
    inputs = {q: Checkpoint.key(text, task.passages(q), first.run[q]) for q, text in task.questions.items()}
    asked = [question for question in task.questions if first.run[question]]
    keys = {(s.name, q): Checkpoint.key(s.fingerprint, inputs[q]) for s in systems for q in asked}
    ours = {system.name: system.model for system in systems if isinstance(system.model, Reranker)}
    unscored = dict.fromkeys(q for q in asked if any(not checkpoint.get(keys[name, q]) for name in ours))
    analyses = analysed(task, list(unscored), next(iter(ours.values()))) if ours else iter(())
    outcomes = [Outcome(system.name, {}) for system in systems]
    advance(len(task.questions) - len(asked))
    for question in asked:
        thickets = next(analyses) if question in unscored else []
        for system, outcome in zip(systems, outcomes, strict=True):
            scored = checkpoint.get(keys[system.name, question])
            if scored is None:
                scored = _score(system, task, question, thickets)
                checkpoint.add(keys[system.name, question], scored)
            scores = zip(first.run[question], scored.scores, strict=True)
            outcome.run[question] = ranked({passage: score for passage, score in scores if not isnan(score)})
            outcome.seconds[question] = scored.seconds
        advance(1)
    return outcomes


def _score(system: System, task: Task, question: str, thickets: list[Thicket]) -> Scored:
    text, passages = task.questions[question], task.passages(question)
    if isinstance(system.model, BiEncoderPeer):
        system.model.index(passages)
    started = perf_counter()
    if isinstance(system.model, Reranker):
        first_stage = list(task.candidates.run[question].values())
        scores = [nan] * len(passages)  # Which stays for those below the least score.
        for result in system.model.rerank(
            text, thickets, first_stage=first_stage, min_score=system.min_score
        ):
            scores[result.index] = result.score
    else:
        scores = system.model.score(text, passages)
    return Scored(scores, perf_counter() - started)
