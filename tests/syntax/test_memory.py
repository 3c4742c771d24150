"""The longest passage, in any script, leaves most of a worker's 1 GB to the models and the cache."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from thicket.syntax.linear import Linear, feature_keys

BYTES_A_CHARACTER = 1500
SCRIPT = """
import random, re
from thicket.analysis.pipeline import Pipeline
from thicket.limits import PASSAGE_CHARACTERS

def memory(kind):
    return 1024 * int(re.search(kind + r":\\s*(\\d+)", open("/proc/self/status").read())[1])

pipeline = Pipeline(encoder="none", threads=1)
pipeline.load()
# Chinese, Thai, Arabic, accents alone, emoji. Then the most words, at a fifth of the length.
blocks = [(0x4E00, 0x9FFF), (0xE01, 0xE3A), (0x627, 0x64A), (0x300, 0x36F), (0x1F600, 0x1F64F)]
texts = ["".join(map(chr, random.Random(0).choices(range(*block), k=PASSAGE_CHARACTERS))) for block in blocks]
for text in [*texts, "I," * (PASSAGE_CHARACTERS // 10)]:
    open("/proc/self/clear_refs", "w").write("5")  # Resets the peak.
    before = memory("VmRSS")
    pipeline.analyse([text])
    print((memory("VmHWM") - before) // len(text))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the peak from /proc.")
def test_the_longest_passages():
    growth = list(map(int, subprocess.check_output([sys.executable, "-c", SCRIPT]).split()))
    assert len(growth) == 6 and max(growth) < BYTES_A_CHARACTER


def test_many_examples_are_labelled_in_bounded_memory():
    weights = np.eye(40, dtype=np.int8)[7:8]
    model = Linear(feature_keys([["known"]]), weights, 1.0, tuple(map(str, range(40))))
    tracemalloc.start()
    labels = model.predict(["known", *map(str, range(number % 20))] for number in range(20_000))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert labels == ["7"] * 20_000 and peak < 3_000_000
