"""Greetings, thanks and signatures: the words of a message that say nothing about its subject."""

import re
from collections.abc import Iterator

from ...graph import Function, Parse

# The patterns read lower-case words, each followed by a space.
_STOPS = r"(?:[^\w\s]+ )*"
_GREETING = re.compile(
    r"(?:(?:(?:hi+|hello|hey|dear|greetings|howdy|salam|hiya|good (?:morning|afternoon|evening|day)) "
    r"(?:(?:to|all|everyone|everybody|guys|there|folks|sirs?|madam|or|/|team|friends"
    r"|support|again|mr|ms|mrs) )*"
    r"|(?:i )?hope (?:you|all|everyone) (?:are|'re|is) (?:all )?(?:doing )?(?:well|fine) )" + _STOPS + ")+"
)
_THANKS = re.compile(
    r"(?:many |big )?(?:thanks|thank (?:you|u)|thankyou|thx|thanx|tnx|tia|cheers) (?!to (?!all|every|you))"
    r"(?:(?:a lot|so much|very much|in advance|again|to|you|all|everyone|guys|for (?:reading|helping|looking)"
    r"|for (?:all )?(?:your|the|any) "
    r"(?:help|time|advice|reply|replies|answers?|input|support|suggestions?)) )*" + _STOPS
)
_CLOSING = re.compile(
    r"(?:(?:best|kind|warm|with|yours) )*(?:regards|sincerely|faithfully|wishes) |best , |sent from my "
)
_OPENS_THANKS = frozenset("many big thanks thank thankyou thx thanx tnx tia cheers".split())
_FORMULA_WORDS, _SIGNATURE_WORDS, _GREETED_SENTENCES = 16, 8, 3


def courtesies(parse: Parse) -> list[tuple[range, Function]]:
    """Disjoint runs of words, in order."""
    found = [*_greetings(parse)]
    for word, form in enumerate(parse.forms):
        if form.lower() in _OPENS_THANKS and (not found or word >= found[-1][0].stop):
            words = _formula(parse, _THANKS, word)
            if words and (_opens(parse, word) or words.stop == parse.sentences[parse.sentence_of[word]].stop):
                found.append((words, Function.THANKS))
    floor = found[-1][0].stop if found else 1
    thanked = bool(found) and found[-1][1] is Function.THANKS
    for word in range(max(floor, len(parse) - _FORMULA_WORDS), len(parse)):
        closing = _formula(parse, _CLOSING, word) if _opens(parse, word) else range(word, word)
        rest = range(closing.stop, len(parse))
        dashed = parse.forms[word] in ("-", "--", "—") and _opens(parse, word) and len(rest) in (2, 3)
        named = (
            len(rest) <= _SIGNATURE_WORDS
            and "PROPN" in parse.upos[word:]
            and (dashed or (thanked and word == floor))
        )
        if (closing or named) and not any(
            parse.upos[w] in ("VERB", "AUX") or parse.forms[w] == "?" for w in rest
        ):
            return [*found, (range(word, len(parse)), Function.SIGNS)]
    return found


def is_courtesy(parse: Parse, sentence: range) -> bool:
    """Whether the sentence is nothing but a greeting, thanks or a closing formula."""
    patterns = _GREETING, _THANKS, _CLOSING
    return any(
        len(_formula(parse, pattern, sentence.start)) >= max(len(sentence) - 2, 1) for pattern in patterns
    )


def _greetings(parse: Parse) -> Iterator[tuple[range, Function]]:
    for sentence in parse.sentences[:_GREETED_SENTENCES]:
        if words := _formula(parse, _GREETING, sentence.start):
            stop = words.stop
            while stop < sentence.stop and parse.upos[stop] == "PROPN" and not _opens(parse, stop):
                stop += 1
            # A name belongs to the greeting only if it is set off: "Dear Ann," and not "hi excel crashes".
            if stop == sentence.stop or parse.upos[stop] == "PUNCT":
                words = range(words.start, min(stop + 1, sentence.stop))
            yield words, Function.GREETS


def _formula(parse: Parse, pattern: re.Pattern[str], start: int) -> range:
    """The words from `start` that match, within one sentence."""
    stop = min(start + _FORMULA_WORDS, parse.sentences[parse.sentence_of[start]].stop)
    found = pattern.match("".join(f"{form} " for form in parse.forms[start:stop]).lower())
    return range(start, min(start + found[0].count(" "), stop) if found else start)


def _opens(parse: Parse, word: int) -> bool:
    """Whether the word starts a sentence or a line, or follows punctuation."""
    if word == parse.sentences[parse.sentence_of[word]].start or parse.upos[word - 1] in ("PUNCT", "INTJ"):
        return True
    return "\n" in parse.text[parse.ends[word - 1] : parse.starts[word]]
