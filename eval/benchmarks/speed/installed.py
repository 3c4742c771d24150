"""What the benchmark asks of one installation, in a process of its own.

Any release's Python runs this file as a script, so it imports only what every release has. It reads a task's
name and arguments as JSON, and prints the result as JSON.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from thicket import Reranker, ThicketError
from thicket.analysis import Analyser

Job = tuple[str, list[str]]  # A question and its candidates. The first job only warms a system up.
Timing = dict[str, Any]  # "seconds", for each job, and the process's peak "megabytes".
WARMING = 8  # Candidates.


def clocked(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    output = work(*arguments)
    return time.perf_counter() - start, output


def timing(jobs: Sequence[Job], seconds_of: Callable[[str, list[str]], float]) -> Timing:
    seconds_of(jobs[0][0], jobs[0][1][:WARMING])
    seconds = [seconds_of(*job) for job in jobs[1:]]
    # getrusage would report the parent's peak, which a new process inherits.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return {"seconds": seconds, "megabytes": int(status["VmHWM"].split()[0]) / 1024}


def _warm(encoder: str | None, store: str | None = None) -> Reranker:
    """With no memory cache, so that every passage is read from the store."""
    reranker = Reranker() if encoder is None else Reranker(encoder=encoder)
    reranker.analyser = Analyser(reranker.analyser.pipeline, store, cache_bytes=0)
    reranker.warm_up()
    return reranker


def _keep(analyser: Analyser, thickets: Sequence[Any]) -> None:
    analyser.store.write([(thicket.text, analyser.export(thicket)) for thicket in thickets], analyser.version)
    if analyser.missing([thicket.text for thicket in thickets[:1]]):
        raise ThicketError("The analyses did not reach the store, so a timing would include indexing.")


def unindexed(jobs: Sequence[Job], encoder: str | None, store: str | None) -> Timing:
    """Off the clock, the analyses go to `store`, which saves indexing them for the other tasks."""
    reranker = _warm(encoder)
    keeper = Analyser(reranker.analyser.pipeline, store, cache_bytes=0)

    def seconds_of(question: str, passages: list[str]) -> float:
        reranker.analyser = Analyser(keeper.pipeline)
        seconds, _ = clocked(reranker.rerank, question, passages)
        if store:
            _keep(keeper, reranker.analyser.analyse(passages))
        return seconds

    return timing(jobs, seconds_of)


def indexed(jobs: Sequence[Job], encoder: str | None, store: str) -> Timing:
    reranker = _warm(encoder, store)
    return timing(jobs, lambda *job: clocked(reranker.rerank, *job)[0])


def matching(jobs: Sequence[Job], encoder: str | None, store: str) -> Timing:
    reranker = _warm(encoder, store)

    def seconds_of(question: str, passages: list[str]) -> float:
        reranker.analyser = Analyser(reranker.analyser.pipeline, store)
        reranker.rerank(question, jobs[0][1][:1])  # Leaves the question's analysis in the cache.
        return clocked(reranker.rerank, question, passages)[0]

    return timing(jobs, seconds_of)


def explanations(jobs: Sequence[Job], encoder: str | None, store: str) -> Timing:
    reranker = _warm(encoder, store)

    def told(results: Sequence[Any]) -> object:
        return [(result.explanation, getattr(result, "span", None)) for result in results]

    return timing(jobs, lambda asked, passages: clocked(told, reranker.rerank(asked, passages, 10))[0])


def marked(text: str, copy: int) -> str:
    """Another text with the same words, so that no cache can serve one copy for another."""
    return text + "\u200b" * copy


def keep_copies(analyser: Analyser, thickets: Sequence[Any], copies: int) -> None:
    """Every copy gets its own entry, from one analysis: indexing is not what is timed."""
    for copy in range(copies):
        _keep(analyser, [replace(thicket, text=marked(thicket.text, copy)) for thicket in thickets])


def copied(texts: Sequence[str], encoder: str | None, store: str, copies: int) -> None:
    analyser = _warm(encoder, store).analyser
    keep_copies(analyser, analyser.analyse(texts), copies)


if __name__ == "__main__":
    tasks: list[Callable[..., Any]] = [unindexed, indexed, matching, explanations, copied]
    name, *arguments = json.load(sys.stdin)
    print(json.dumps(next(task for task in tasks if task.__name__ == name)(*arguments)))
