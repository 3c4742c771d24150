import pytest

from thicket.graph import Mark, Status

NEGATION = Status.DENIED | Status.UNDER_NEGATION | Status.NEGATIVE | Status.NEGATIVE_WORD


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("The build stops with: cannot open pump.h: No such file or directory. What do I install?", "file"),
        ("It crashed.\nTypeError: valve is not a function", "function"),
        ("ERROR 1045 (28000): user may not connect", "connect"),
        ("2026-03-03 10:02:11 pump did not start", "start"),
        ('I get "Card not accepted" at the till.', "accepted"),
        ('The "Printer not ready" message is back.', "ready"),
        ("Why is there a 404 not found on the home page?", "found"),
        ("What does `if not ready: stop()` do?", "ready"),
        ("The column is NOT NULL, so the import stops.", "NULL"),
        ('It ends in a ValueError "tank not filled" each time.', "filled"),
        ("Run this:\n$ pump start --no cache", "cache"),
    ],
)
def test_a_pasted_negation_denies_nothing(reranker, text, word):
    thicket = reranker.analyse(text)
    at = thicket.parse.forms.index(word)
    assert thicket.status[at] & Status.LITERAL and not thicket.status[at] & NEGATION
    assert Mark.NEGATED not in thicket.marks[at]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I get an error and I do not have a receipt.", "have"),
        ("Error: tank empty. I did not fill it.", "fill"),
        ("Budget: I will not pay a deposit.", "pay"),
        ("Target: we do not move before May.", "move"),
        ("One thing that I forgot: it does not fit.", "fit"),
        ("To my terror: the door did not open.", "open"),
        ("I got 'em yesterday and they don't fit.", "fit"),
    ],
)
def test_the_writers_own_negation_stands(reranker, text, word):
    thicket = reranker.analyse(text)
    assert Mark.NEGATED in thicket.marks[thicket.parse.forms.index(word)]
