"""The re-rankers under test, and the timed loop that runs them over a task."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from time import perf_counter
from zlib import crc32

from thicket import Reranker
from thicket.graph import Thicket
from thicket.readers import Run
from thicket.retrieval.corpus import Corpus
from thicket.settings import MODELS

from ..peers import BiEncoderPeer, CrossEncoderPeer
from .checkpoint import Checkpoint, Scored
from .measures import ranked
from .task import Task

Advance = Callable[[int], None]


@dataclass(frozen=True)
class System:
    name: str
    model: Reranker | CrossEncoderPeer | BiEncoderPeer
    fingerprint: str  # Everything but the texts that its scores depend on.


@dataclass(frozen=True)
class Outcome:
    name: str
    run: Run  # Best first.
    seconds: dict[str, float] = field(default_factory=dict)


def our_system(name: str, reranker: Reranker, *settings: object) -> System:
    reranker.warm_up()
    # The code itself, since a checkout changes without a new version number.
    code = [
        crc32(file.read_bytes())
        for file in sorted([*MODELS.parent.rglob("*.py"), *MODELS.glob("*.*")])
        if file.is_file()
    ]
    model = code, reranker.analyser.version, reranker.weights.to_json()
    return System(name, reranker, Checkpoint.key(*model, *settings))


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
    task: Task, systems: Sequence[System], checkpoint: Checkpoint, advance: Advance
) -> list[Outcome]:
    """The first stage's outcome, then each system's.

    The time is a question's own, its analysis included, with the passages analysed or encoded ahead.
    """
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
            outcome.run[question] = ranked(dict(zip(first.run[question], scored.scores, strict=True)))
            outcome.seconds[question] = scored.seconds
        advance(1)
    baseline = {question: ranked(first.run[question]) for question in asked}
    return [Outcome(first.name, baseline, {q: first.seconds[q] for q in asked if first.seconds}), *outcomes]


def _score(system: System, task: Task, question: str, thickets: list[Thicket]) -> Scored:
    text, passages = task.questions[question], task.passages(question)
    if isinstance(system.model, BiEncoderPeer):
        system.model.index(passages)
    started = perf_counter()
    if isinstance(system.model, Reranker):
        results = system.model.rerank(
            text, thickets, first_stage=list(task.candidates.run[question].values())
        )
        scores = [result.score for result in sorted(results, key=lambda result: result.index)]
    else:
        scores = system.model.score(text, passages)
    return Scored(scores, perf_counter() - started)
