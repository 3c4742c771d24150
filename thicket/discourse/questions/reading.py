"""Reading a question: which units ask, which constrain, and which are courtesies."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from ...graph import AnswerType, Function, Parse, Unit
from .courtesy import courtesies
from .forms import EMBEDDING, Ask, Form, sentence_asks
from .slots import asked_slot

_CONSTRAINING = frozenset(
    "if because since although though unless while whereas when after before as but".split()
)


def read_question(parse: Parse, units: Sequence[Unit]) -> tuple[list[Unit], list[int], AnswerType]:
    """The units with their function, the words of the asked slots, and the type of the main question.

    A unit that mixes functions, such as "hi i need a router where can i buy one", comes back in pieces.
    The main question is the first with a wh-word, or else the first of any kind.
    """
    asks = parse.once(sentence_asks)
    formulas = courtesies(parse)
    polite = {word: function for words, function in formulas for word in words}
    cuts = {end for words, _ in formulas for end in (words.start, words.stop)}
    cuts.update(here[0].start for here in asks if here and _runs_on(parse, here[0]))
    read = []
    for unit in _cut(parse, units, sorted(cuts), polite):
        asking = _asks(parse, unit, asks[parse.sentence_of[unit.start]])
        read.append(
            unit._replace(function=polite.get(unit.start, Function.ASKS if asking else Function.STATES))
        )
    slots = [asked_slot(parse, ask) for here in asks for ask in here]
    focus = sorted({word for word, _ in slots if word >= 0})
    types = [kind for word, kind in slots if word >= 0] or [kind for _, kind in slots]
    return read, focus, types[0] if types else AnswerType.NONE


def _runs_on(parse: Parse, ask: Ask) -> bool:
    """Whether a direct question follows a clause with no punctuation or conjunction between them."""
    before = parse.upos[parse.sentences[parse.sentence_of[ask.start]].start : ask.start]
    direct = ask.form in (Form.WH, Form.POLAR)
    return (
        direct
        and len(before) > 2
        and before[-1] not in ("PUNCT", "CCONJ")
        and not {"VERB", "AUX"}.isdisjoint(before)
    )


def _cut(parse: Parse, units: Sequence[Unit], cuts: list[int], polite: dict[int, Function]) -> list[Unit]:
    """One piece of a cut unit keeps its place in the discourse tree, and the others attach to that piece."""
    if not cuts:
        return list(units)
    pieces: list[tuple[range, Unit, int]] = []
    keepers: list[int] = []
    for unit in units:
        inside = cuts[bisect_right(cuts, unit.start) : bisect_left(cuts, unit.end)]
        spans = [range(start, end) for start, end in pairwise((unit.start, *inside, unit.end))]
        keeper = min(spans, key=lambda words: (words.start in polite, unit.head not in words))
        keepers.append(len(pieces) + spans.index(keeper))
        pieces += [(words, unit, keepers[-1]) for words in spans]
    cut = []
    for number, (words, unit, keeper_number) in enumerate(pieces):
        head = unit.head if unit.head in words else _head(parse, words)
        if number == keeper_number:
            parent = keepers[unit.parent] if unit.parent >= 0 else -1
            cut.append(unit._replace(start=words.start, end=words.stop, head=head, parent=parent))
        else:
            relation, satellite = ("organization", True) if words.start in polite else ("joint", False)
            cut.append(Unit(words.start, words.stop, head, keeper_number, relation, satellite))
    return cut


def _head(parse: Parse, words: range) -> int:
    tops = [word for word in words if parse.heads[word] not in words]
    return max(tops, key=lambda word: len(parse.children[word]))


def _asks(parse: Parse, unit: Unit, asks: list[Ask]) -> bool:
    """A question runs to the end of its sentence, less the conditions and reasons that come with it."""
    if not asks or asks[0].start >= unit.end:
        return False
    opener = next((word for word in range(unit.start, unit.end) if parse.upos[word] != "PUNCT"), unit.start)
    if any(unit.start <= ask.start < unit.end for ask in asks):
        # Where only its question mark makes a sentence ask, it may open with a condition.
        conditional = asks[0].start == opener and parse.lemmas[opener] in ("if", "since", "because")
        return not conditional or parse.heads[unit.head] < 0
    if any(lemma in EMBEDDING for lemma in parse.lemmas[max(opener - 1, 0) : opener]):
        return True
    if parse.lemmas[opener] in ("i", "my", "we") and parse.deprels[unit.head] != "acl:relcl":
        return parse.upos[opener - 1] in ("VERB", "AUX")
    return parse.lemmas[opener] not in _CONSTRAINING
