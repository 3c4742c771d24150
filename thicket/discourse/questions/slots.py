"""The asked slot of a question, and the type of answer that would fill it."""

from ...graph import AnswerType, Parse
from .forms import EMBEDDING, WH_WORDS, Ask, Form

_BY_WH_WORD = {
    "who": AnswerType.PERSON,
    "whom": AnswerType.PERSON,
    "whose": AnswerType.PERSON,
    "where": AnswerType.PLACE,
    "when": AnswerType.TIME,
    "why": AnswerType.REASON,
}
_BY_NOUN = {
    noun: kind
    for kind, nouns in {
        AnswerType.PERSON: """person man woman people author writer actor actress singer president king
            queen player leader founder inventor artist doctor scientist director""",
        AnswerType.ORGANIZATION: """company organization organisation firm bank team band university school
            agency party airline club brand manufacturer department group""",
        AnswerType.PLACE: """place city country state town county region location area continent island
            river address capital street airport province""",
        AnswerType.TIME: "time year day date month century decade hour season week deadline",
        AnswerType.QUANTITY: """number amount price cost percentage percent size age population rate
            distance height weight length salary temperature speed fee""",
        AnswerType.REASON: "reason cause purpose",
        AnswerType.MANNER: "way method procedure step process",
        AnswerType.DEFINITION: "meaning definition",
    }.items()
    for noun in nouns.split()
}


def asked_slot(parse: Parse, ask: Ask) -> tuple[int, AnswerType]:
    """The asked word, or -1, and the type of the answer."""
    stop = parse.sentences[parse.sentence_of[ask.start]].stop
    words = range(ask.start, min(stop, ask.start + 12))
    wh = next((word for word in words if _asks_for(parse, word, ask)), -1)
    if wh < 0:
        polar = ask.form is Form.POLAR or any(parse.lemmas[word] in ("if", "whether") for word in words)
        return -1, AnswerType.YES_NO if polar else AnswerType.THING
    lemma, rest = parse.lemmas[wh], parse.lemmas[wh + 1 : stop]
    if lemma == "how":
        return _how(parse, wh, stop)
    noun = _noun_after(parse, wh, stop) if lemma in ("what", "which", "whose") else -1
    if lemma in _BY_WH_WORD:
        return wh, _BY_WH_WORD[lemma]
    if noun >= 0:
        return noun, _BY_NOUN.get(parse.lemmas[noun], AnswerType.THING)
    if "mean" in rest or ("stand" in rest and "for" in rest):
        return wh, AnswerType.DEFINITION
    if rest[:1] == ("be",):
        nouns = [
            w
            for w in range(wh + 2, stop)
            if parse.upos[w] in ("NOUN", "PROPN") and parse.deprels[w] != "compound"
        ]
        if nouns and parse.lemmas[nouns[0]] in _BY_NOUN and rest[1] not in ("a", "an"):
            return nouns[0], _BY_NOUN[parse.lemmas[nouns[0]]]
        bare = all(parse.upos[w] in ("NOUN", "PROPN", "ADJ", "PUNCT") for w in range(wh + 3, stop))
        if nouns and bare and rest[1] not in ("the", "my", "your", "its", "their"):
            return wh, AnswerType.DEFINITION
    return wh, AnswerType.REASON if rest[:1] == ("cause",) else AnswerType.THING


def _asks_for(parse: Parse, word: int, ask: Ask) -> bool:
    """Whether this is the question's own wh-word, and not a relative or "when it rains"."""
    if parse.lemmas[word] not in WH_WORDS:
        return False
    if ask.form is Form.WH:
        return True
    before = parse.lemmas[max(word - 2, ask.start) : word]
    return any(lemma in EMBEDDING for lemma in before)


def _noun_after(parse: Parse, wh: int, stop: int) -> int:
    """The noun of "which laser printer" or "what kind of ink", or -1."""
    noun = -1
    for word in range(wh + 1, min(wh + 6, stop)):
        if parse.upos[word] in ("NOUN", "PROPN"):
            noun = word
        elif parse.lemmas[word] == "of" and noun >= 0 and parse.lemmas[noun] in ("kind", "type", "sort"):
            noun = -1
        elif noun >= 0 or parse.upos[word] != "ADJ":
            break
    return noun


def _how(parse: Parse, wh: int, stop: int) -> tuple[int, AnswerType]:
    degree = parse.lemmas[wh + 1] if wh + 1 < stop else ""
    if degree in ("many", "much"):
        return max(wh, _noun_after(parse, wh + 1, stop)), AnswerType.QUANTITY
    if degree == "come":
        return wh, AnswerType.REASON
    if degree in ("soon", "often", "early", "late") or (
        degree == "long" and "be" not in parse.lemmas[wh + 2 : wh + 3]
    ):
        return wh, AnswerType.TIME
    if degree and parse.upos[wh + 1] in ("ADJ", "ADV") and degree not in ("exactly", "else", "best", "well"):
        return wh, AnswerType.QUANTITY
    return wh, AnswerType.MANNER
