"""From a log to the questions worth running, and from its clicks to judgments."""

from collections.abc import Mapping
from typing import NamedTuple

from thicket.errors import InputError
from thicket.limits import QUESTION_CHARACTERS
from thicket.readers import Qrels
from thicket.readers.cells import cell_id
from thicket.readers.clicks import Clicks

from .clicks import LOOKS, PositionBias, click_grades, position_bias, possible_grades
from .gaps import Gap, gap
from .questions import Questions, shuffled

_SHOWN_ONLY = (
    "Clicks say nothing about passages that were never shown, so ClickDCG passes over them: it measures how "
    "each system orders what users saw. Judged@10 is the share of its top results that they saw. To learn "
    "about the rest, grade with thicket-eval diff."
)


class Judgments(NamedTuple):
    questions: Questions
    qrels: Qrels
    gaps: list[Gap]
    remarks: list[str]
    by_exponent: dict[float, Qrels]  # Where the position bias is assumed: with it, and with others.


def most_asked(searches: Mapping[str, int], most: int, seed: int) -> tuple[dict[str, int], list[Gap]]:
    """Ties are drawn at random, so that a log in which nothing repeats gives a fair sample."""
    readable = {text: count for text, count in searches.items() if len(text) <= QUESTION_CHARACTERS}
    if not readable:
        raise InputError(f"Every question has over {QUESTION_CHARACTERS:,} characters. Check the columns.")
    ordered = sorted(shuffled(readable, seed), key=lambda text: -searches[text])
    too_long = (text[:100] for text in searches if text not in readable)
    gaps = gap("too_long", too_long) + gap("less_asked", ordered[most:])
    return {text: searches[text] for text in ordered[:most]}, gaps


def from_clicks(log: Mapping[str, Clicks], exponent: float | None, most: int, seed: int) -> Judgments:
    bias = position_bias(log) if exponent is None else PositionBias(exponent)
    searches = {text: clicks.searches for text, clicks in log.items() if clicks.clicked.total()}
    chosen, gaps = most_asked(searches, most, seed)
    named = {cell_id(text): log[text] for text in chosen}
    return Judgments(
        {cell_id(text): text for text in chosen},
        click_grades(named, bias),
        gap("no_clicks", (text for text in log if text not in searches)) + gaps,
        [f"{bias} A grade is a passage's clicks in {LOOKS} looks.", _SHOWN_ONLY],
        possible_grades(named, bias),
    )
