"""Cue words near each word. They need no tree, so they still tell something where the parse is wrong."""

from ...graph import Parse
from ...graph.labels import CUES
from .literals import literal_words

_WORDS = {
    "not": "not n't n’t nt no never without nothing none nobody neither nor cannot dont cant wont didnt",
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself",
    "from": "from off out",
    "to": "to into onto towards",
    "by": "by",
    "want": "want wants need needs like prefer how please wish",
    "but": "but though however although yet",
    "if": "if when unless where once whether",
    "fine": "fine ok okay works working sorted happy done know",
    "past": "was were did had ago yesterday last already just",
    "future": "will 'll ’ll going tomorrow next soon due planning",
    "before": "before until ahead advance prior still",
    "after": "after since following afterwards",
    "other": "other instead rather except besides excluding apart aside",
}
_BIT = {word: 1 << CUES.index(name) for name, words in _WORDS.items() for word in words.split()}
_REACH = 4  # Words, within a sentence.


def nearby_cues(parse: Parse) -> list[int]:
    """For each word, a bit for each of `CUES` that stands before it, and above those, for each after it."""
    bits, cues = [_BIT.get(form.lower(), 0) for form in parse.forms], [0] * len(parse)
    for word in literal_words(parse):  # A pasted "not found" denies nothing.
        bits[word] = 0
    for sentence in parse.sentences:
        for word in filter(bits.__getitem__, sentence):
            for later in range(word + 1, min(word + 1 + _REACH, sentence.stop)):
                cues[later] |= bits[word]
            for earlier in range(max(word - _REACH, sentence.start), word):
                cues[earlier] |= bits[word] << len(CUES)
    return cues
