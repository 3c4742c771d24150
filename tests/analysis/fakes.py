"""A pipeline without models, whose analyses differ by text and by version."""

import os
import subprocess
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from thicket.graph import AnswerType, Parse, Thicket, Unit
from thicket.graph.thicket import Embedding, Layers
from thicket.graph.vectors import CODE_BYTES

ROOT = Path(__file__).parents[2]
ANALYSED = []  # Every text that this process has analysed.


def one_word_thicket(text, version="v1", vector_size=64):
    parse = Parse(text, (0,), (len(text),), ("word",), ("NOUN",), ("NN",), (-1,), ("root",), (range(1),))
    noise = np.random.default_rng(zlib.crc32(ascii((text, version)).encode()))
    units, zero = [Unit(0, 1, 0, -1, "root", False)], np.zeros(1, int)
    layers = Layers([1], [0], [0], [0], [0], [], units, [], [], AnswerType.NONE)
    codes, vector = np.zeros((1, CODE_BYTES), np.uint8), noise.integers(-127, 127, vector_size)
    return Thicket.pack(parse, layers, Embedding(codes, zero, zero, np.array([1]), vector, encoder=1))


@dataclass(frozen=True)
class FakePipeline:
    version: str = "v1"
    device: str = "cpu"
    threads: int | None = None
    vector_size: int = 64
    seconds: float = 0.0
    diary: Path | None = None  # A folder in which each analysing process leaves its id and settings.

    def analyse(self, texts, **options):
        ANALYSED.extend(texts)
        if self.diary:
            (self.diary / str(os.getpid())).write_text(f"{self.threads} {os.environ.get('OMP_NUM_THREADS')}")
        if any(text.startswith("fatal") for text in texts):
            os._exit(1)
        time.sleep(self.seconds)
        return [one_word_thicket(text, self.version, self.vector_size) for text in texts]


def passages(count, size=20, prefix="passage"):
    return [f"{prefix} {number} ".ljust(size, "x") for number in range(count)]


def right(thickets, texts, pipeline=None):
    """Whether these are the analyses that the pipeline gives."""
    pipeline = pipeline or FakePipeline()
    expected = [one_word_thicket(text, pipeline.version, pipeline.vector_size) for text in texts]
    return [(t.text, t.to_bytes()) for t in thickets] == [(t.text, t.to_bytes()) for t in expected]


def start_script(folder, body):
    """Run `body` as a script of the user's, with no `__main__` guard."""
    script = folder / f"script{zlib.crc32(body.encode())}.py"
    script.write_text(
        "from pathlib import Path\n"
        "from thicket.analysis import Analyser\n"
        "from tests.analysis.fakes import FakePipeline, passages, right\n" + body
    )
    return subprocess.Popen(
        [sys.executable, str(script)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.005)
