"""Number words as numerals, so that "two" and "2" are one word to every model."""

import re
from collections.abc import Sequence
from functools import lru_cache

from .words import stem_key

_NUMERALS = {
    name: str(value)
    for values, names in (
        (range(11), "zero one two three four five six seven eight nine ten"),
        (range(11, 20), "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"),
        (range(20, 101, 10), "twenty thirty forty fifty sixty seventy eighty ninety hundred"),
        ((1000, 1_000_000), "thousand million"),
    )
    for value, name in zip(values, names.split(), strict=True)
}
# "One" is as often a pronoun, and "two hundred" is not "2 100".
_NUMBER_WORD = re.compile(
    rf"\b(?:{'|'.join(name for name, value in _NUMERALS.items() if value != '1' and len(value) < 3)})\b",
    re.IGNORECASE | re.ASCII,
)


def number_value(lemma: str) -> str:
    """One spelling for "two" and "2", and for "1,000" and "1000". Any other word stays as it is."""
    return _NUMERALS.get(lemma) or (lemma.replace(",", "") if lemma[:1].isdigit() else lemma)


@lru_cache(maxsize=100_000)
def word_key(lemma: str) -> int:
    """Equal for words of one stem, and for numbers of one value."""
    return stem_key(number_value(lemma))


def with_numerals(text: str, places: Sequence[int]) -> tuple[str, list[int]]:
    """The text with numerals for its number words, and `places` without the entries of the lost letters."""
    kept: list[int] = []
    pieces, start = list[str](), 0
    for found in _NUMBER_WORD.finditer(text):
        numeral = _NUMERALS[found[0].lower()]
        pieces += text[start : found.start()], numeral
        kept += places[start : found.start() + len(numeral)]
        start = found.end()
    return "".join([*pieces, text[start:]]), [*kept, *places[start:]]
