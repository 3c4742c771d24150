"""`thicket-eval bench` gives every row. No time is asserted."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from thicket_eval.cli import app
from typer.testing import CliRunner

from thicket import ThicketError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")


@pytest.fixture
def bench(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "examples" / "faq.jsonl", tmp_path / "corpus.jsonl")
    asked = enumerate(["Who repairs my boiler?", "How do I pay my rent?"])
    (tmp_path / "queries.jsonl").write_text(
        "\n".join(json.dumps({"_id": f"q{n}", "text": q}) for n, q in asked)
    )
    usual = ["bench", str(tmp_path), "--no-peers", "--encoder", "none", "--depth", "3"]
    return lambda *options: CliRunner().invoke(app, [*usual, *options], catch_exceptions=False).stdout


def test_it_names_the_processor_and_times_queries_and_searches(bench):
    first, *lines = bench("--only", "latency", "--only", "search", "--corpus-size", "1000").splitlines()
    assert "VNNI" in first or "no AVX2" in first
    rows = [line.split(" | ") for line in lines if line.startswith("| Ours")]
    assert [row[0].removeprefix("| Ours, ") for row in rows] == [
        "nothing indexed",
        "nothing indexed, --encoder none",
        "indexed",
        "ten explanations",
        "store reads and matching",
        "the same for 3 candidates",
        "100 passages",
        "1,000 passages",
    ]
    assert all(float(row[1].replace(",", "")) > 0 for row in rows)


def test_a_baseline_that_does_not_run_is_an_error_before_any_timing(bench):
    with pytest.raises(ThicketError, match="false ended with 1"):
        bench("--baseline", shutil.which("false"))
