"""Where a picture's words and lines go: sentences wrapped into rows, and lines stacked apart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...graph import Mark, Status, Thicket
from .characters import label_names
from .svg import shortened, text_width

WORD_SIZE, TAG_SIZE, LABEL_SIZE = 14, 8, 9.5
ROW_WIDTH = 960
LONGEST_WORD = 32  # A longer one is shortened; its tooltip has it whole.
# Only these are few enough to stand under a word. Its tooltip has all its labels.
_TELLING = Status.DENIED | Status.PICKED | Status.PASSED_OVER | Status.ABOVE | Status.BELOW


@dataclass
class Stop:
    """Where a line meets a word."""

    word: int
    x: float
    label: str = ""
    arrow: bool = False


@dataclass
class Track:
    """The level part of a line, above or below one row."""

    left: float
    right: float
    stops: list[Stop]
    thickness: float
    offset: float = 0  # From the row's words; set by `stack`.


@dataclass
class Row:
    words: range
    sentence: int
    above: list[Track] = field(default_factory=list)
    below: list[Track] = field(default_factory=list)
    middle: float = 0  # The height of its words in the picture.


def stack(tracks: Sequence[Track]) -> float:
    """Put short tracks nearest the words and each longer one clear of those it spans. Returns the depth."""
    grain = 4
    origin = min((track.left for track in tracks), default=0)
    skyline = [0.0] * (int((max((track.right for track in tracks), default=0) - origin) / grain) + 1)
    for track in sorted(tracks, key=lambda track: track.right - track.left):
        first, last = int((track.left - origin) / grain), int((track.right - origin) / grain) + 1
        track.offset = max(skyline[first:last]) + track.thickness
        skyline[first:last] = [track.offset] * (last - first)
    return max(skyline)


def marks_of(thicket: Thicket, word: int) -> list[str]:
    marks = thicket.marks[word]
    status = thicket.status[word] & (_TELLING & ~Status.DENIED if Mark.NEGATED in marks else _TELLING)
    return [name.upper().replace("_", " ") for name in (*label_names(marks), *label_names(status))]


def tag_line(thicket: Thicket, word: int) -> str:
    """What stands under a word: its marks if it has any, or else its part of speech."""
    marks, tag = marks_of(thicket, word), thicket.parse.upos[word]
    return " · ".join(marks) if marks else "" if tag == "PUNCT" else tag


class Rows:
    """The chosen sentences, each starting a row. `x` and `row_of` hold the place of each of their words."""

    def __init__(self, thicket: Thicket, sentences: Iterable[int]) -> None:
        self.thicket = thicket
        self.rows: list[Row] = []
        self.x: dict[int, float] = {}
        self.row_of: dict[int, int] = {}
        self._slots: dict[int, float] = {}
        for sentence in sentences:
            self._slots = {word: self._slot(word) for word in thicket.parse.sentences[sentence]}
            for words in self._wrapped(thicket.parse.sentences[sentence]):
                self.row_of |= dict.fromkeys(words, len(self.rows))
                self.rows.append(Row(words, sentence))
        self.width = max((self.x[word] + self.word_width(word) / 2 + 16 for word in self.x), default=0)

    def form(self, word: int) -> str:
        return shortened(self.thicket.parse.forms[word], LONGEST_WORD)

    def word_width(self, word: int) -> float:
        return text_width(self.form(word), WORD_SIZE) + 10

    def _slot(self, word: int) -> float:
        return max(self.word_width(word), text_width(tag_line(self.thicket, word), TAG_SIZE))

    def _step(self, word: int) -> float:
        """From the previous word's centre to this one's, with room for the label of an arc between them."""
        parse = self.thicket.parse
        labels = (parse.deprels[a] for a, b in ((word, word - 1), (word - 1, word)) if parse.heads[a] == b)
        room = max((text_width(name, LABEL_SIZE) + 22 for name in labels if name != "punct"), default=0)
        return max((self._slots[word - 1] + self._slots[word]) / 2 + 6, room)

    def _wrapped(self, words: range) -> Iterator[range]:
        first, indent = words.start, 20
        while first < words.stop:
            self.x[first], stop = indent + self._slots[first] / 2, first + 1
            while stop < words.stop and (x := self.x[stop - 1] + self._step(stop)) <= ROW_WIDTH:
                self.x[stop], stop = x, stop + 1
            if stop < words.stop:
                stop = min(range(stop, (first + stop) // 2, -1), key=lambda word: self._damage(words, word))
            yield range(first, stop)
            first, indent = stop, 70

    def _damage(self, words: range, first: int) -> float:
        """The arcs cut by starting a row at `first`, plus a charge for stranded punctuation or a stub."""
        parse = self.thicket.parse
        linked = (word for word in words if parse.heads[word] >= 0 and parse.deprels[word] != "punct")
        cut = sum((word < first) != (parse.heads[word] < first) for word in linked)
        return cut + 3 * (parse.upos[first] == "PUNCT") + 2 * (words.stop - first < 4)
