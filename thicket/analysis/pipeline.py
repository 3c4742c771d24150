"""The one way from texts to thickets."""

import hashlib
import os
import zlib
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ..discourse.actions.verbs import action_arcs
from ..discourse.coreference.arcs import reference_arcs
from ..discourse.entities.marks import entity_marks
from ..discourse.paths import thicket_edges
from ..discourse.questions.reading import read_question
from ..discourse.rhetoric.tree import discourse_units
from ..discourse.status.scope import scope_marks
from ..errors import InputError
from ..graph import AnswerType, Arc, ArcKind, Function, Mark, Parse, Thicket, Unit
from ..graph.binary import FORMAT_VERSION
from ..graph.thicket import rhetorical_arcs
from ..meaning.encoder import Reading, encoder_files, load_encoder
from ..meaning.words import term
from ..settings import DEFAULT_ENCODER, DEFAULT_PARSER, MODELS
from ..syntax.cleaning import clean_text
from ..syntax.parser import load_parser, parser_identity
from ..syntax.roles import is_content

# Raise this with any change of code that changes an analysis. Changed model files are noticed by themselves.
ANALYSIS_VERSION = 1
OPENING_PIECES = 40  # Over this many word pieces, the weight in the opening vector falls by a factor of e.
_MOST_THREADS = 4  # A third of the work holds the interpreter lock, so more threads only take memory.
DISCOURSE_MODELS = MODELS / "discourse"


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _vectors(reading: Reading | None, parse: Parse, units: Sequence[Unit]) -> np.ndarray:
    """Three means of the encoder's vectors, as int8: of the whole text, of its opening, and of what asks."""
    if reading is None:
        return np.zeros(0)
    asks = np.zeros(len(parse.sentences) + 1)
    asks[[parse.sentence_of[unit.head] for unit in units if unit.function == Function.ASKS]] = 1
    sentence_of = np.searchsorted(
        [parse.ends[words[-1]] for words in parse.sentences], reading.starts, "right"
    )
    places = np.arange(len(reading.starts))
    weights = np.ones(len(places)), np.exp(-np.minimum(places / OPENING_PIECES, 30)), asks[sentence_of] + 1e-3
    means = np.einsum("mp,pd->md", np.array(weights, np.float32), reading.vectors)
    return np.round(127 * means / np.abs(means).max(1, keepdims=True).clip(min=1e-9)).ravel()


def thicket_from(parse: Parse, reading: Reading | None = None) -> Thicket:
    """Lay the discourse layers over a parse."""
    marks = [entity | scope for entity, scope in zip(entity_marks(parse), scope_marks(parse), strict=True)]
    units, focus, answer_type = read_question(parse, discourse_units(parse))
    for word in focus:
        marks[word] |= Mark.FOCUS
    arcs = [*reference_arcs(parse, marks), *action_arcs(parse), *rhetorical_arcs(units)]
    return _packed(parse, marks, arcs, units, answer_type, _vectors(reading, parse, units))


def without_arcs(thicket: Thicket, kinds: Collection[ArcKind] = tuple(ArcKind)) -> Thicket:
    """The thicket with no edge across arcs of these kinds, for measuring what they are worth."""
    arcs = [arc for arc in thicket.arcs if arc.kind not in kinds]
    return _packed(
        thicket.parse, thicket.marks, arcs, thicket.units, thicket.answer_type, thicket.tables.vector
    )


def _packed(
    parse: Parse,
    marks: Sequence[int],
    arcs: list[Arc],
    units: Sequence[Unit],
    answer_type: AnswerType,
    vector: np.ndarray,
) -> Thicket:
    content = {lemma for word, lemma in enumerate(parse.lemmas) if is_content(parse, word)}
    # A term without pieces is a function word to the matcher.
    terms = {
        lemma: term(lemma) if lemma in content else term(lemma)._replace(pieces=())
        for lemma in dict.fromkeys(parse.lemmas)
    }
    return Thicket.pack(
        parse,
        terms=terms,
        marks=marks,
        arcs=arcs,
        units=units,
        edges=thicket_edges(parse, arcs),
        answer_type=answer_type,
        vector=vector,
    )


def _checksums(files: Sequence[Path]) -> list[int]:
    return [zlib.crc32(file.read_bytes()) for file in files]


@dataclass(frozen=True)
class Pipeline:
    """Settings only, so it is cheap to make and to send to a worker. Models load once for each process."""

    parser: str = DEFAULT_PARSER
    encoder: str = DEFAULT_ENCODER
    device: str = "cpu"
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.device not in ("cpu", "cuda"):
            raise InputError(f"There is no device {self.device!r}. Choose cpu or cuda.")

    @cached_property
    def version(self) -> str:
        """A hash of everything but the text that shapes an analysis."""
        parser = parser_identity(self.parser)
        if isinstance(parser, Path):
            models = "*.onnx" if self.parser == DEFAULT_PARSER else "**/*.pt"
            parser = str(_checksums(sorted([*parser.glob(models), *parser.glob("*.gz")])))
        encoder = _checksums(encoder_files(self.encoder)) if self.encoder != "none" else []
        discourse = _checksums(sorted(DISCOURSE_MODELS.glob("*.*")))
        parts = FORMAT_VERSION, ANALYSIS_VERSION, parser, encoder, discourse
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def load(self) -> None:
        """Download, load and compile now what the first analysis would."""
        self.analyse(["It loads. Does the model work?"])

    def analyse(self, texts: Sequence[str]) -> list[Thicket]:
        """Each text is analysed alone, so the result never depends on the others or on `threads`."""
        if not texts:
            return []
        parser = load_parser(self.parser, self.device)
        encoder = load_encoder(self.encoder, self.device) if self.encoder != "none" else None

        def read(text: str) -> Reading | None:
            if encoder is None:
                return None
            cleaned = clean_text(text)
            vectors, starts = encoder.read(cleaned.text)
            return Reading(vectors, np.array(cleaned.places)[starts])

        def analyse(text: str) -> Thicket:
            return thicket_from(parser.parse(text), read(text))

        threads = self.threads or min(available_cores(), _MOST_THREADS)
        if threads == 1:
            return [analyse(text) for text in texts]
        with ThreadPoolExecutor(threads) as pool:
            if len(texts) > 1:
                # So that no thread ends long after the rest.
                longest_first = sorted(texts, key=len, reverse=True)
                thickets = dict(zip(longest_first, pool.map(analyse, longest_first), strict=True))
                return [thickets[text] for text in texts]
            reading = pool.submit(read, texts[0])  # A lone question: the encoder runs beside the parser.
            return [thicket_from(parser.parse(texts[0]), reading.result())]
