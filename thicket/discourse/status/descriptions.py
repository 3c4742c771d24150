"""Which of two things a description picks: "the other one", "the first", "the one in the loft"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...graph import Arc, ArcKind, Parse
from ...meaning.words import word_vectors
from ...syntax.roles import is_content

_FIRST = frozenset("first former earlier early old original".split())
_SECOND = frozenset("second latter last later late new recent".split())
_OTHER = frozenset("other rest".split())
_POINTING = (_FIRST | _SECOND | _OTHER) - {"old", "new", "early", "late", "last"}
_PRO_NOUNS = frozenset("one ones thing kind sort".split())
_REACH = 80  # Words between the second of two things and a description of one.
_MOST_WORDS = 12  # Of a description, and of what was said of each thing.
_CLEARER = 0.05  # By how much of a cosine a description must be nearer to one thing.
_NOT_THINGS = frozenset("compound flat obl:tmod obl:unmarked nmod:unmarked nmod:tmod".split())
_NAMING = frozenset("amod compound nmod nmod:poss obl".split())


class Choice(NamedTuple):
    description: int
    picked: int
    passed_over: int


def choices(parse: Parse, arcs: Sequence[Arc]) -> Iterator[Choice]:
    """The two things are the latest nouns that are conjoined, or that are one noun with other modifiers."""
    antecedents = {arc.source: arc.target for arc in arcs if arc.kind == ArcKind.COREFERENCE}
    pair: tuple[int, int] | None = None
    names: list[set[str]] = []
    in_view, latest = 0, dict[str, int]()  # Of the pair, the one that was spoken of last.
    for word, lemma in enumerate(parse.lemmas):
        partner = _conjoined(parse, word)
        if pair and word - pair[1] < _REACH and partner is None and _describes(parse, word):
            if (side := _side(parse, pair, word, in_view)) is not None:
                in_view = side
                yield Choice(word, pair[side], pair[1 - side])
        elif pair and antecedents.get(word) in pair:
            in_view = pair.index(antecedents[word])
        elif _is_thing(parse, word):
            name, twin = _name(parse, word), latest.get(lemma)
            again = [side for side, known in enumerate(names) if name <= known]
            if len(again) == 1:
                in_view = again[0]
            else:
                if partner is None and twin is not None and len(name) > 1 and _name(parse, twin) - name:
                    partner = twin
                if partner is not None:
                    pair, names, in_view = (partner, word), [_name(parse, partner), name], 0
            latest[lemma] = word


def _is_thing(parse: Parse, word: int) -> bool:
    nominal = parse.upos[word] in ("NOUN", "PROPN") or parse.lemmas[word] == "one"
    return nominal and parse.deprels[word] not in _NOT_THINGS


def _conjoined(parse: Parse, word: int) -> int | None:
    """The earlier of "A and B", or of "A is here and B is there"."""
    head, relation = parse.heads[word], parse.deprels[word]
    if not _is_thing(parse, word) or head < 0:
        return None
    if relation == "conj" and not _is_clause(parse, word):
        if parse.upos[head] == "VERB":  # "I have A and B", with B attached too high.
            return next((w for w in parse.children[head] if parse.deprels[w] == "obj" and w < word), None)
        return head if _is_thing(parse, head) else None
    if relation in ("nsubj", "obj") and parse.deprels[head] == "conj" and not _describes(parse, word):
        twins = (w for w in parse.children[parse.heads[head]] if parse.deprels[w] == relation)
        return next((w for w in twins if _is_thing(parse, w) and not _describes(parse, w)), None)
    return None


def _is_clause(parse: Parse, word: int) -> bool:
    return any(parse.deprels[child] == "cop" for child in parse.children[word])


def _name(parse: Parse, noun: int) -> set[str]:
    return {parse.lemmas[word] for word in (noun, *parse.children[noun]) if _names(parse, word, noun)}


def _names(parse: Parse, word: int, noun: int) -> bool:
    return word == noun or parse.deprels[word] in _NAMING


def _describes(parse: Parse, word: int) -> bool:
    """A definite phrase that has no noun of its own, or that has "other" or an ordinal."""
    below = parse.children[word]
    if not any(parse.lemmas[w] in ("the", "that", "my") and parse.upos[w] in ("DET", "PRON") for w in below):
        return False
    nounless = parse.lemmas[word] in _PRO_NOUNS or parse.upos[word] in ("ADJ", "NUM")
    return nounless or bool(_name(parse, word) & _POINTING)


def _said_of(parse: Parse, noun: int, rival: int = -1) -> set[str]:
    """The content words of the noun's phrase, and of its predicate if it is a subject."""
    words = [noun]
    if parse.deprels[noun].startswith("nsubj") and rival >= 0:
        words.append(parse.heads[noun])
    for word in words:
        if len(words) < 2 * _MOST_WORDS:
            below = parse.children[word][:_MOST_WORDS]
            words += [
                w for w in below if w not in (noun, rival) and parse.deprels[w] not in ("conj", "nsubj")
            ]
    return {parse.lemmas[word] for word in words if is_content(parse, word)} - _PRO_NOUNS


def _side(parse: Parse, pair: tuple[int, int], description: int, in_view: int) -> int | None:
    name = _name(parse, description)
    first, second = _said_of(parse, *pair), _said_of(parse, *pair[::-1])
    described, own = _said_of(parse, description) - (first & second), (first - second, second - first)
    if bool(described & own[0]) != bool(described & own[1]):
        return int(bool(described & own[1]))
    if name & (_FIRST | _SECOND):
        return int(bool(name & _SECOND))
    if name & _OTHER:
        return 1 - in_view
    if not (described and all(own)):
        return None
    vectors = word_vectors(sorted(described))
    near = [float((vectors @ word_vectors(sorted(words)).T).max()) for words in own]
    return int(near[1] > near[0]) if abs(near[1] - near[0]) > _CLEARER else None
