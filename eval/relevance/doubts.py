"""Whether a verdict from clicks hangs on a position bias that was only assumed."""

from collections.abc import Mapping
from typing import NamedTuple

from thicket.readers import Qrels, Run

from ..bootstrap import paired_bootstrap
from .comparison import ALPHA
from .measures import per_question


class Doubts(NamedTuple):
    remarks: list[str]
    flaws: dict[str, str]  # By system.


def doubts(by_exponent: Mapping[float, Qrels], runs: Mapping[str, Run], measure: str, seed: int) -> Doubts:
    """The first run is the baseline. There is no verdict if one bias says better and another worse."""
    baseline, *others = runs
    found = Doubts([], {})
    before = {
        exponent: per_question(measure, qrels, runs[baseline]) for exponent, qrels in by_exponent.items()
    }
    for name in others if by_exponent else ():
        tests = {
            exponent: paired_bootstrap(per_question(measure, qrels, runs[name]) - before[exponent], seed=seed)
            for exponent, qrels in sorted(by_exponent.items())
        }
        changes = ", ".join(f"{test.mean:+.4f} at {exponent:.2g}" for exponent, test in tests.items())
        found.remarks.append(f"By the exponent, the change for {name} is {changes}.")
        if len({test.mean > 0 for test in tests.values() if test.p < ALPHA}) > 1:
            found.flaws[name] = (
                "the position bias decides it, and this log cannot measure that. Swap results at random "
                "in some searches, or give --position-bias if you know it, or grade with thicket-eval diff."
            )
    return found
