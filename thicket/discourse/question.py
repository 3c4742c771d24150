"""Reading a question: which units ask, which are courtesies, and what kind of answer is wanted."""

import re
from collections.abc import Sequence

from ..graph import AnswerType, Function, Parse, Unit
from .question_forms import WH_WORDS, Ask, Form, asks_in, has_question_mark

_GREETING = re.compile(
    r"(?:hi+|hello|hey|dear|greetings|howdy|salam|hiya|good (?:morning|afternoon|evening|day))\b"
    r"|(?:i )?hope (?:you|all|everyone) (?:are|re|is) (?:all )?(?:doing )?(?:well|fine)"
)
_THANKS = re.compile(
    r"(?:(?:ok|okay|and|so|many|big|anyway|again|great|i) )*(?:thanks|thank (?:you|u)|thankyou|thx|thanx|tnx|tia|cheers)\b"
    r"(?! to (?!all|every|any|you))"
)
_CLOSING = re.compile(
    r"(?:(?:best|kind|warm|with|yours) )*(?:regards|sincerely|faithfully|wishes)\b|best$|sent from my"
)
_COURTESY_WORDS = 12  # A longer unit holds content, whatever it opens with.
_SIGNATURE_WORDS = 8
_CONSTRAINING = frozenset(
    "if because since although though unless while whereas when after before as but".split()
)
_EMBEDDING = frozenset("know wonder ask tell sure unsure curious see check advise confirm idea me us".split())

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
        AnswerType.PERSON: """person man woman people author writer actor actress singer president king queen player
            leader founder inventor artist doctor scientist director""",
        AnswerType.ORGANIZATION: """company organization organisation firm bank team band university school agency
            party airline club brand manufacturer department group""",
        AnswerType.PLACE: """place city country state town county region location area continent island river
            address capital street airport province""",
        AnswerType.TIME: "time year day date month century decade hour season week deadline",
        AnswerType.QUANTITY: """number amount price cost percentage percent size age population rate distance height
            weight length salary temperature speed fee""",
        AnswerType.REASON: "reason cause purpose",
        AnswerType.MANNER: "way method procedure step process",
        AnswerType.DEFINITION: "meaning definition",
    }.items()
    for noun in nouns.split()
}


def read_question(parse: Parse, units: Sequence[Unit]) -> tuple[list[Unit], list[int], AnswerType]:
    """The units with their function, the words of the asked slots, and the type of the main question.

    The main question is the first with a wh-word, or else the first of any kind.
    """
    asks = [asks_in(parse, sentence) for sentence in parse.sentences]
    read: list[Unit] = []
    for unit in units:
        here = asks[parse.sentence_of[unit.start]]
        if _asks(parse, unit, here):
            function = Function.ASKS
        else:
            function = _courtesy(parse, unit, read[-1] if read else None)
        read.append(unit._replace(function=function))
    slots = [_slot(parse, ask) for here in asks for ask in here]
    focus = sorted({word for word, _ in slots if word >= 0})
    types = [kind for word, kind in slots if word >= 0] or [kind for _, kind in slots]
    return read, focus, types[0] if types else AnswerType.NONE


def _asks(parse: Parse, unit: Unit, asks: list[Ask]) -> bool:
    """A question runs to the end of its sentence, less the conditions and reasons that come with it."""
    begun = [ask for ask in asks if ask.start < unit.end]
    if not begun:
        return False
    start = begun[-1].start
    opener = next((w for w in range(unit.start, unit.end) if parse.upos[w] != "PUNCT"), unit.start)
    if start >= unit.start:
        if start != parse.sentences[parse.sentence_of[start]].start or parse.heads[unit.head] < 0:
            return True
        # Only a question mark says that this sentence asks, so it may open with a greeting or a condition.
        return parse.lemmas[opener] not in ("if", "since", "because") and not _GREETING.match(
            _plain(parse, unit)
        )
    if _THANKS.match(_plain(parse, unit)):
        return False
    if parse.lemmas[opener] in _CONSTRAINING:
        return any(lemma in _EMBEDDING for lemma in parse.lemmas[max(opener - 2, 0) : opener])
    run_on = parse.deprels[unit.head] == "parataxis" and parse.lemmas[opener] in ("i", "my", "we", "it")
    return not run_on or (
        begun[-1].form is Form.POLAR and has_question_mark(parse, range(unit.start, unit.end))
    )


def _plain(parse: Parse, unit: Unit) -> str:
    return " ".join(form.lower() for form in parse.forms[unit.start : unit.end] if form[:1].isalnum())


def _courtesy(parse: Parse, unit: Unit, previous: Unit | None) -> Function:
    if unit.end - unit.start > _COURTESY_WORDS:
        return Function.STATES
    words = range(unit.start, unit.end)
    plain = _plain(parse, unit)
    verbs = [parse.lemmas[w] for w in words if parse.upos[w] in ("VERB", "AUX")]
    if _GREETING.match(plain) and (not verbs or verbs[0] == "hope"):
        return Function.GREETS
    if _THANKS.match(plain) and len(verbs) <= 1:
        return Function.THANKS
    if len(parse) - unit.end > 2 * _SIGNATURE_WORDS or previous is None:
        return Function.STATES
    if _CLOSING.match(plain):
        return Function.SIGNS
    if previous.function is Function.THANKS and plain.startswith(("for ", "in advance")):
        return Function.THANKS
    signed = previous.function in (Function.THANKS, Function.SIGNS) or parse.forms[unit.start] in (
        "-",
        "--",
        "—",
    )
    if signed and plain and not verbs and len(words) <= _SIGNATURE_WORDS:
        return Function.SIGNS
    return Function.STATES


def _slot(parse: Parse, ask: Ask) -> tuple[int, AnswerType]:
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
    return any(
        lemma in _EMBEDDING or lemma in ("explain", "out", "suggestion", "question") for lemma in before
    )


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
