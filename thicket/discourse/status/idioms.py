"""Set phrases that say how a neighbouring phrase stands: "apart from tape", "tape is out of the question".

The neighbour is found by position, because parsers disagree on how such phrases attach.
"""

from ...graph import Parse
from .bits import bits

# Phrases are written as lemmas, but for these words.
_AS_WRITTEN = frozenset("excluding excepting barring opposed missing gone forbidden better".split())
# The labels that they give to the phrase after them.
_OF_NEXT = {
    "RULED_OUT": """other than, apart from, aside from, as opposed to, except, excepting, excluding, barring,
        besides, unlike, minus, anything but, everything but, anywhere but, anyone but, leave out,
        leave aside, set aside, put aside, rule out, decide against, give up on, rather not, no wish to,
        no desire to, no intention of, no need to, no need for, not interested in, no interest in,
        alternative to, rid of, never mind""",
    "RULED_OUT SOURCE": "rather than, instead of, in place of, in lieu of, the place of",
    "SOURCE": "give up, in exchange for, in return for",
    "GOAL": "in favour of, in favor of, give way to, make way for, replace by, end up",
    "WANTED": "ask for, would rather, would love",
    "BEFORE": "ahead of, prior to, in advance of, up until, lead up to",
    "DENIED UNDER_NEGATION": "short of, run out of, no sign of, no trace of, no record of, forget about",
}
# And to the subject before them.
_OF_SUBJECT = {
    "RULED_OUT": """out of the question, off the table, no good, no use, no help, not a option, not enough,
        make no difference, do nothing, not help, pointless, useless, hopeless, impossible, unthinkable,
        be rule out, be ban, be forbidden""",
    "SETTLED": "no trouble, no problem, not the problem, not a problem, untouched, intact, unaffected",
    "DENIED": "be missing, go missing, be gone, be absent, disappear, vanish",
    "WANTED": "would be good, would be better, would be ideal, would suit, make more sense",
    "SOURCE": "give way to, make way for",
    "GOAL": "take the place of, take over from",
}
_REACH = 6  # Words from a set phrase to the head of the next.
_REPLACING = bits("RULED_OUT SOURCE")
_GOAL = bits("GOAL")


def _by_first_word() -> dict[str, list[tuple[tuple[str, ...], int, bool]]]:
    table: dict[str, list[tuple[tuple[str, ...], int, bool]]] = {}
    for lists, of_next in ((_OF_NEXT, True), (_OF_SUBJECT, False)):
        for names, phrases in lists.items():
            for lemmas in map(str.split, phrases.split(",")):
                table.setdefault(lemmas[0], []).append((tuple(lemmas), bits(names), of_next))
    return table


_PHRASES = _by_first_word()


def label_idioms(parse: Parse, status: list[int]) -> None:
    forms = map(str.lower, parse.forms)
    words = tuple(
        form if form in _AS_WRITTEN else lemma for form, lemma in zip(forms, parse.lemmas, strict=True)
    )
    for start, first in enumerate(words):
        for lemmas, labels, of_next in _PHRASES.get(first, ()):
            end, sentence = start + len(lemmas), parse.sentences[parse.sentence_of[start]]
            if words[start:end] != lemmas or end > sentence.stop:
                continue
            word = phrase_at(parse, end, sentence) if of_next else _subject_before(parse, start, sentence)
            if word is not None:
                status[word] |= labels
                if labels == _REPLACING and start > sentence.start:
                    status[start - 1] |= _GOAL


def phrase_at(parse: Parse, start: int, sentence: range) -> int | None:
    """The head of the phrase that starts here, unless that is the whole sentence's."""
    if start == sentence.stop or parse.upos[start] == "PUNCT":
        return None
    word = start
    while word < parse.heads[word] < start + _REACH and not parse.deprels[word].startswith(
        ("obl", "adv", "ns")
    ):
        word = parse.heads[word]
    return word if parse.heads[word] >= 0 else None


def _subject_before(parse: Parse, start: int, sentence: range) -> int | None:
    earlier = range(start - 1, max(start - 2 * _REACH, sentence.start) - 1, -1)
    return next((word for word in earlier if parse.deprels[word].startswith(("nsubj", "csubj"))), None)
