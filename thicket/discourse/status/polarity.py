"""What is denied, lacking or ruled out, and what is wanted."""

from collections.abc import Sequence
from functools import lru_cache

from ...graph import Mark, Parse
from ...meaning.wordnet import entry
from .bits import BIT, by_word

# What a word says of its object or complement.
_OF_COMPLEMENT = by_word(
    WANTED="want need like prefer wish hope look interested try fancy request",
    DENIED="lose forget lack mislay misplace withhold",
    RULED_OUT="exclude avoid skip ignore omit reject bar discount disregard hate dislike refuse decline",
)
_COMPLEMENTS = frozenset("obj xcomp ccomp nsubj:pass".split())
# Denying one of these denies its complement: "I don't have a receipt", "I don't want to reset it".
_PASSING_DENIAL = frozenset(
    """have find get receive need want remember know keep own hold require wish like contain include
    see""".split()
)
_PRESENCE = frozenset("be there exist come arrive appear".split())  # These pass it to their subject.
_COUNTING = frozenset("count include mean ask mention".split())  # "Not counting cement".
# Verbs and adverbs that negate by their meaning (Karttunen's implicatives, and the downward entailing).
_IMPLICIT = frozenset(
    """stop cease fail refuse deny ban forbid prohibit prevent bar lack lose forget miss avoid reject decline
    exempt exclude omit abandon hardly scarcely barely rarely seldom few little rare scarce absent absence
    devoid outside optional missing disappear vanish skip withhold zero""".split()
)
_HOPELESS = frozenset("can ca cannot cant could couldnt wo wont unable fail refuse".split())
_NEGATIVE_PREFIXES = "un", "non", "dis", "in", "im", "ir", "il"
_NEGATED = Mark.NEGATED.value


def label_polarity(parse: Parse, marks: Sequence[int], status: list[int]) -> None:
    """Each label goes on the word that it is said of. `labelling` then counts the `NEGATIVE`s."""
    for word, lemma in enumerate(parse.lemmas):
        head, form = parse.heads[word], parse.forms[word].lower()
        if parse.upos[word] in ("ADJ", "VERB") and _is_negative(form if form.startswith("un") else lemma):
            status[word] = (status[word] | BIT.NEGATIVE_WORD) ^ BIT.NEGATIVE
        elif lemma in _IMPLICIT and parse.lemmas[word - 1] != "a":  # "A few" denies nothing.
            status[word] ^= BIT.NEGATIVE
        elif lemma == "free" and (parse.lemmas[word - 1] == "-" or "of" in parse.lemmas[word + 1 : word + 2]):
            status[word] = (status[word] | BIT.NEGATIVE_WORD) ^ BIT.NEGATIVE
        if marks[word] & _NEGATED:
            status[word] |= BIT.DENIED | BIT.UNDER_NEGATION | (BIT.PROBLEM if _is_problem(parse, word) else 0)
            status[word] ^= BIT.NEGATIVE
        if head >= 0 and parse.deprels[word] in _COMPLEMENTS:
            status[word] |= _from_governor(parse, marks, word)
        elif parse.deprels[word] == "nsubj" and marks[head] & _NEGATED and parse.lemmas[head] in _PRESENCE:
            status[word] |= BIT.DENIED
        elif head >= 0 and parse.xpos[word] == "VBN" and _OF_COMPLEMENT.get(lemma) == BIT.DENIED:
            status[head] |= BIT.DENIED if parse.deprels[word] in ("amod", "acl") else 0  # "A lost key".
        if lemma in ("instead", "rather") and head >= 0:
            following = parse.lemmas[word + 1 : word + 2]
            status[head] |= 0 if following in (("of",), ("than",)) else BIT.WANTED


def _from_governor(parse: Parse, marks: Sequence[int], word: int) -> int:
    governor = parse.heads[word]
    lemma = parse.lemmas[governor]
    label = _OF_COMPLEMENT.get(lemma, 0)
    if lemma == "try" and parse.xpos[governor] in ("VBD", "VBN"):
        label = BIT.ALREADY | BIT.RULED_OUT
    if lemma in ("stop", "cease") and parse.xpos[word] == "VBG":
        label = BIT.DENIED | BIT.UNDER_NEGATION
    if lemma == "forget" and parse.deprels[word] == "ccomp":  # What one forgets that, still holds.
        return 0
    if not marks[governor] & _NEGATED:
        return label
    denied = BIT.DENIED if lemma in _PASSING_DENIAL and parse.deprels[word] != "ccomp" else 0
    return denied | BIT.UNDER_NEGATION | (BIT.RULED_OUT if label == BIT.WANTED or lemma in _COUNTING else 0)


def _is_problem(parse: Parse, word: int) -> bool:
    """Something that should work and does not: "I can't log in", "it won't start", "it doesn't print"."""
    near = [*parse.children[word], *([parse.heads[word]] if parse.deprels[word] == "xcomp" else [])]
    forms = {parse.forms[other].lower() for other in near} | {parse.lemmas[other] for other in near}
    return (parse.upos[word] == "VERB" or "cop" not in {parse.deprels[other] for other in near}) and bool(
        forms & _HOPELESS or forms & {"does", "doesnt"}
    )


@lru_cache(maxsize=20_000)
def _is_negative(word: str) -> bool:
    if word.endswith("less"):
        return len(word) > len("unless")
    return not word.startswith(("under", "uni")) and any(
        word.startswith(prefix) and (prefix in ("un", "non") or word[len(prefix) :] in entry(word).antonyms)
        for prefix in _NEGATIVE_PREFIXES
    )
