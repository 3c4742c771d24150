"""Where a sentence asks, read from word order and set phrases, so that no question mark is needed."""

import re
from enum import Enum
from typing import NamedTuple

from ...graph import Parse


class Form(Enum):
    POLAR = "polar"  # "Does it fit"
    WH = "wh"  # "Where can I buy one"
    INDIRECT = "indirect"  # "I wonder whether it fits", "any idea why"
    REQUEST = "request"  # "Please advise"


class Ask(NamedTuple):
    """A question or request that opens at word `start`."""

    start: int
    form: Form


WH_WORDS = frozenset("what which who whom whose where when why how".split())
# Words that can introduce an embedded question: "not sure if", "tell me how".
EMBEDDING = frozenset(
    """know wonder ask tell sure unsure curious see check advise confirm explain out idea suggestion question
    what""".split()
)
_AUXILIARIES = frozenset(
    """am is are was were do does did have has had can could may might must shall should will would ca wo
    's ’s 're ’re dont doesnt didnt isnt arent cant cannot wont""".split()
)
_SUBJECTS = frozenset("i you u we he she they anyone anybody someone somebody any1".split())
_WEAK_SUBJECTS = frozenset("it there this that these those".split())
_NEGATIONS = frozenset(["not", "n't", "n’t", "nt"])
_OPENERS = frozenset(
    """and but so or also then now well ok okay hi hello hey please pls plz yes yeah no oh um uh btw just
    anyway secondly finally basically""".split()
)
_PHRASE_TAGS = frozenset("NOUN ADJ ADV ADP PROPN DET NUM".split())

_INDIRECT = re.compile(
    r"""\b(?=\w)(?:(?:
      (?:i|we|im)\ (?:(?:am|are|was|were|'m|'re|m|have|'ve|been|just|also|really|still)\ )*
        (?:wonder|wondered|wondering|curious|looking\ for|searching\ for|seeking)
    | (?:i|we|id)\ (?:(?:would|'d|d|just|also|really|only)\ )*
        (?:like|love|want|wanted|need|wish)\ to\ (?:know|ask|find\ out)
    | (?:i|we)\ (?:(?:really|just|urgently)\ )?need\ (?:some\ |your\ )?
        (?:help|advice|info|information|suggestions?)
    | (?:my|the|our)\ (?:\w+\ )?question\ is
    | (?:not\ sure|unsure|n't\ know|nt\ know|dont\ know|not\ know
        |(?:n't|nt|not|cant|cannot)\ (?:figure|work)\ out)
        \ (?:how|what|where|which|why|whether|if|who|when)
    | (?:help|advice|suggestions?|ideas?|input|pointers?|tips?)\ (?:\w+\ ){0,4}appreciated
    | (?:i|we)\ (?:would|'d|will)\ (?:\w+\ )?(?:appreciate|be\ grateful)
    )(?!\w)
    | (?:^|(?<=[,;:.-]\ ))(?:(?:so|and|but|just)\ )?(?:
      wondering | looking\ for | need\ (?:some\ )?(?:help|advice)
    | any\ (?:other\ |good\ )?
        (?:ideas?|suggestions?|advice|advise|thoughts|recommendations?|tips|help|clues?|chance|way)
    | (?:anyone|anybody|any\ one|any\ body)\ (?:here\ |else\ )?(?:know|knows|have|tried|got|seen|had|help)
    )(?!\w)
    | (?<!have\ )(?<!has\ )(?<!had\ )(?<!without\ )
        any\ (?:ideas?|suggestions?)\ (?:how|what|why|where|which|on)\b)""",
    re.VERBOSE,
)
_ASKING_VERBS = (
    "advise|advice|help|tell|explain|suggest|recommend|clarify|confirm|guide|share|describe|specify"
)
_REQUEST = re.compile(
    rf"""\b(?=\w)(?:(?:please|pls|plz|kindly)\ (?:,\ |do\ )?
      (?:{_ASKING_VERBS}|let\ (?:me|us)\ know|(?:give|send|show|find|get)\ (?:me|us)|provide)\b
    | (?:^|(?<=[,;:.-]\ ))(?:(?:so|and|but|just|also|now)\ )?
      (?:(?:tell|help|show|give|find|get|send)\ (?:me|us)|let\ (?:me|us)\ know
        |explain|describe|suggest|recommend|define)\b
    | (?:help|advice)\ (?:me\ )?(?:,\ )?(?:please|pls|plz)\b)""",
    re.VERBOSE,
)


def sentence_asks(parse: Parse) -> list[list[Ask]]:
    return [asks_in(parse, sentence) for sentence in parse.sentences]


def asks_in(parse: Parse, sentence: range) -> list[Ask]:
    """The questions and requests of one sentence, in order."""
    words = [form.lower() for form in parse.forms[sentence.start : sentence.stop]]
    asks = _direct(parse, sentence.start, words)
    line = " ".join(words).replace("’", "'")
    for pattern, form in ((_INDIRECT, Form.INDIRECT), (_REQUEST, Form.REQUEST)):
        if found := pattern.search(line):
            place = min(line.count(" ", 0, found.start()), len(words) - 1)
            asks.append(Ask(sentence.start + place, form))
    if not asks and has_question_mark(parse, sentence):
        fronted = any(word in WH_WORDS for word in words[:3]) or any(word in WH_WORDS for word in words[-2:])
        asks.append(Ask(sentence.start, Form.WH if fronted else Form.POLAR))
    return sorted(asks, key=lambda ask: ask.start)


def has_question_mark(parse: Parse, sentence: range) -> bool:
    """One in a web address does not count."""
    return any("?" in parse.forms[word][-2:] for word in sentence)


def _direct(parse: Parse, first: int, words: list[str]) -> list[Ask]:
    """A fronted wh-phrase, or an auxiliary before its subject."""
    asks: list[Ask] = []
    marked = any("?" in word[-2:] for word in words)
    # A writer who ends with a full stop gets the benefit of the doubt: only plain inversion counts.
    closed = not marked and words[-1] in (".", "!")
    opening, taken = True, -1
    for place, word in enumerate(words):
        if place > taken and word in WH_WORDS:
            end = _wh_question(parse, first, words, place, opening, marked, closed)
            if end >= 0:
                asks.append(Ask(first + place, Form.WH))
                taken = end
        elif (
            place > taken and word in _AUXILIARIES and _inverted(parse, first, words, place, opening, marked)
        ):
            asks.append(Ask(first + place, Form.POLAR))
        tag = parse.upos[first + place]
        opening = tag == "PUNCT" or (word in _OPENERS and (opening or tag == "CCONJ" or word == "so"))
        opening |= place == 0 and tag == "ADP" and words[1:2] in (["what"], ["which"], ["whom"], ["how"])
    return asks


def _wh_question(
    parse: Parse, first: int, words: list[str], place: int, opening: bool, marked: bool, closed: bool
) -> int:
    """The place of the verb that follows a questioning wh-phrase, or -1."""
    verb = place + 1
    if words[place] in ("what", "which", "whose", "how"):
        while verb < min(place + 6, len(words)) and parse.upos[first + verb] in _PHRASE_TAGS:
            if words[verb] in _AUXILIARIES or (parse.upos[first + verb] == "DET" and verb == place + 1):
                break
            verb += 1
    elif verb < len(words) and parse.upos[first + verb] == "ADV":
        verb += 1
    leading = opening and all(parse.upos[first + i] not in ("NOUN", "PROPN", "VERB") for i in range(place))
    if opening and words[place] in ("what", "how") and words[place + 1 : place + 2] in (["about"], ["if"]):
        return place + 1
    if verb >= len(words):
        return -1
    if words[verb] in _AUXILIARIES:
        subject = _after_negation(words, verb)
        if subject in _SUBJECTS and (opening or words[place] not in ("who", "which")):
            return verb
        relative = words[place] in ("which", "who", "whose", "where") and verb == place + 1 and not leading
        embedded = parse.deprels[parse.heads[first + place]].startswith("csubj")
        if opening and (marked or not embedded) and (not relative or (marked and words[place] != "which")):
            return verb if marked or leading or not closed else -1
        return verb if words[verb] in ("do", "does", "did") and subject in _WEAK_SUBJECTS else -1
    finite = parse.xpos[first + verb] in ("VBZ", "VBD", "VBP") or words[verb] == "to"
    return (
        verb if leading and (marked or (finite and not closed)) and (finite or words[place] != "when") else -1
    )


def _inverted(parse: Parse, first: int, words: list[str], place: int, opening: bool, marked: bool) -> bool:
    word, subject = first + place, _after_negation(words, place)
    before = words[place - 1] if place else ""
    if before in ("nor", "neither", "only", "never", "to") or words[place][0] in "'’":
        return False
    imperative = words[place] in ("do", "dont", "have")
    if subject in _SUBJECTS:
        if opening:
            return (
                marked
                or not (before == "so" or words[place] in ("had", "were", "should"))
                or (words[place] == "should" and subject != "you")
            )
        # "my question is I ...", "if you do you will ...": the auxiliary already has a subject.
        has_subject = parse.upos[word - 1] == "PRON" and before not in ("it", "this", "that", "one", "them")
        copula = words[place] in ("is", "was", "are", "were", "am", "had", "have", "has")
        return not has_subject and before not in _AUXILIARIES and not (copula and not marked)
    if not opening:
        return (words[place], subject) in (("is", "there"), ("is", "it"), ("does", "it")) and (
            parse.upos[word - 1] not in ("PRON", "NOUN", "PROPN")
            or words[place + 2 : place + 3] in (["any"], ["a"], ["possible"])
        )
    if subject in _WEAK_SUBJECTS:
        return marked or (not imperative and before not in ("and", "but") and words[place] != "had")
    if place + 1 >= len(words) or parse.upos[word + 1] in ("VERB", "AUX", "PUNCT", "ADP", "ADV"):
        return False
    if any(parse.upos[first + i] in ("NOUN", "PROPN", "PRON") for i in range(place)):
        return marked and before == "," and parse.upos[word + 1] in ("DET", "PRON", "PROPN")
    return marked or (not imperative and words[-1] not in (".", "!") and subject not in ("a", "an", "be"))


def _after_negation(words: list[str], auxiliary: int) -> str:
    return next((word for word in words[auxiliary + 1 : auxiliary + 3] if word not in _NEGATIONS), "")
