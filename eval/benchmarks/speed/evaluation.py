"""Time and memory of an evaluation, once indexed.

Run: python -m thicket_eval.benchmarks.speed.evaluation DATASET"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from thicket import Reranker, ThicketError, settings
from thicket.analysis import Analyser
from thicket.cli import options
from thicket.cli.console import new_app, run, tell
from thicket.readers import format_run

from ...relevance.inputs import Inputs
from ...relevance.task import Task
from .installed import keep_copies, marked

# The command reports its own peak: the one that the kernel gives a parent starts at the parent's size.
_COMMAND = (
    "import atexit, sys; from thicket_eval.cli import main;"
    "atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr)); main()"
)


def _write_copies(
    folder: Path, task: Task, corpus: dict[str, str], questions: list[str], copies: int
) -> None:
    """A BEIR folder with `copies` times the passages, questions, judgments and candidates."""
    for name in ("qrels", "candidates"):
        (folder / name).mkdir(parents=True)
    for name, texts in (("corpus", corpus), ("queries", {q: task.questions[q] for q in questions})):
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as stream:
            for copy in range(copies):
                for key, text in texts.items():
                    print(json.dumps({"_id": f"{key}~{copy}", "text": marked(text, copy)}), file=stream)
    qrels, candidates = (
        {f"{q}~{n}": {f"{p}~{n}": x for p, x in table[q].items()} for n in range(copies) for q in questions}
        for table in (task.qrels, task.candidates.run)
    )
    (folder / "qrels" / "dev.json").write_text(json.dumps(qrels), encoding="utf-8")
    (folder / "candidates" / "dev.run").write_text(format_run(candidates), encoding="utf-8")


def _evaluate(dataset: Path, store: Path, encoder: str) -> dict[str, float]:
    arguments = (
        "run",
        dataset,
        "--store",
        store,
        "--encoder",
        encoder,
        "--output",
        dataset / "report",
        "--json",
    )
    started = perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _COMMAND, *map(str, arguments)], capture_output=True, text=True
    )
    seconds = perf_counter() - started
    peak = re.search(r"VmHWM:\s*(\d+)", done.stderr)
    if done.returncode or not peak:
        raise ThicketError(f"thicket-eval run ended with {done.returncode}: {done.stderr.strip()[-300:]}")
    questions = json.loads(done.stdout)["questions"]
    return {"questions": questions, "seconds": round(seconds, 2), "peak_mb": round(int(peak[1]) * 1024 / 1e6)}


def evaluation(
    dataset: Annotated[str, typer.Argument(help="A BEIR folder, or example.")],
    split: Annotated[str | None, typer.Option(metavar="NAME", help="By default dev.")] = None,
    times: Annotated[int, typer.Option(metavar="N", min=2, help="The larger size.")] = 10,
    questions: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N.")] = None,
    store: options.Store = None,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
) -> None:
    """Run thicket-eval with every report, from start-up to exit, at 1 and at --times the size. Linux only."""
    inputs = Inputs(dataset, split, usual_splits=("dev",))
    task = inputs.load()
    chosen = list(task.questions)[:questions]
    texts = list(dict.fromkeys(text for question in chosen for text in task.passages(question)))
    corpus = dict(inputs.read_corpus())
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        reranker = Reranker(store=store or scratch / "originals", encoder=encoder)
        reranker.warm_up()  # Compiles, once for each installation.
        reranker.index(texts)
        thickets = reranker.analyser.analyse(texts)
        for copies in (1, times):
            tell(f"Indexing {copies} x {len(texts):,} passages.")
            keep_copies(Analyser(reranker.analyser.pipeline, scratch / f"store-{copies}"), thickets, copies)
            _write_copies(scratch / f"x{copies}", task, corpus, chosen, copies)
            figures = _evaluate(scratch / f"x{copies}", scratch / f"store-{copies}", encoder)
            print(json.dumps({"size": copies, "corpus": copies * len(corpus), **figures}), flush=True)


if __name__ == "__main__":
    app = new_app("")
    app.command()(evaluation)
    run(app)
