"""The one way from texts to thickets."""

import hashlib
import os
import zlib
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from ..discourse.actions.verbs import action_arcs
from ..discourse.coreference.arcs import reference_arcs
from ..discourse.entities.marks import entity_marks
from ..discourse.paths import thicket_edges
from ..discourse.questions.reading import read_question
from ..discourse.rhetoric.tree import discourse_units
from ..discourse.status import find_quantities, nearby_cues, scope_marks, status_labels
from ..discourse.status.literals import unnegated
from ..errors import InputError
from ..graph import AnswerType, Arc, ArcKind, Mark, Parse, Thicket, Unit, WordKind
from ..graph.binary import FORMAT_VERSION
from ..graph.thicket import Embedding, Layers, rhetorical_arcs
from ..meaning.encoder import load_encoder
from ..meaning.encoder_files import encoder_checksum
from ..meaning.numbers import word_key
from ..meaning.words import TOKENIZER_FILE, VECTORS_FILE
from ..settings import DEFAULT_ENCODER, DEFAULT_PARSER, MODELS
from ..syntax.parser import load_parser, parser_identity
from ..syntax.roles import content_edges, is_content
from ..threads import helped_map
from .embedding import embedding, encoded, static_embedding, text_parts
from .static_conditions import with_conditions

# Raise this with any change of code that changes an analysis. Changed model files are noticed by themselves.
ANALYSIS_VERSION = 4
_MOST_THREADS = 4  # A third of the work holds the interpreter lock, so more threads only take memory.
DISCOURSE_MODELS = MODELS / "discourse"
Errand = Callable[[], object]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thicket_from(parse: Parse) -> Thicket:
    """What `--encoder none` makes of a parse."""
    return with_conditions(static_thicket(parse))


def static_thicket(parse: Parse) -> Thicket:
    """Lay the discourse layers and the static vectors over a parse."""
    return Thicket.pack(parse, _analysed(parse), static_embedding(parse))


def without_arcs(thicket: Thicket, kinds: Collection[ArcKind] = tuple(ArcKind)) -> Thicket:
    """The thicket with no edge or label across arcs of these kinds, for measuring what they are worth."""
    arcs = [arc for arc in thicket.arcs if arc.kind not in kinds]
    words, tables = thicket.tables.words, thicket.tables
    layers = layers_of(thicket.parse, thicket.marks, arcs, thicket.units, thicket.answer_type)
    vectors = (
        tables.word_vectors,
        words["weight"],
        words["attention"],
        tables.parts["end"],
        tables.part_vectors,
    )
    return Thicket.pack(thicket.parse, layers, Embedding(*vectors, thicket.encoder))


def _analysed(parse: Parse) -> Layers:
    scopes = unnegated(parse, scope_marks(parse))
    marks = [entity | scope for entity, scope in zip(entity_marks(parse), scopes, strict=True)]
    units, focus, answer_type = read_question(parse, discourse_units(parse))
    for word in focus:
        marks[word] |= Mark.FOCUS
    arcs = [*reference_arcs(parse, marks), *action_arcs(parse), *rhetorical_arcs(units)]
    return layers_of(parse, marks, arcs, units, answer_type)


def layers_of(
    parse: Parse, marks: Sequence[int], arcs: Sequence[Arc], units: Sequence[Unit], answer_type: AnswerType
) -> Layers:
    """The layers that follow by rule from those that models give."""
    direct, quantities = content_edges(parse), find_quantities(parse)
    kinds = [
        WordKind.CONTENT if is_content(parse, word) else WordKind(tag != "PUNCT")
        for word, tag in enumerate(parse.upos)
    ]
    return Layers(
        keys=list(map(word_key, parse.lemmas)),
        kinds=kinds,
        marks=marks,
        status=status_labels(parse, marks, direct, arcs, units, quantities),
        cues=nearby_cues(parse),
        arcs=arcs,
        units=units,
        edges=thicket_edges(parse, direct, arcs),
        quantities=quantities,
        answer_type=answer_type,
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
        discourse = _checksums([*sorted(DISCOURSE_MODELS.glob("*.*")), VECTORS_FILE, TOKENIZER_FILE])
        parts = FORMAT_VERSION, ANALYSIS_VERSION, parser, encoder_checksum(self.encoder), discourse
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    @property
    def thread_count(self) -> int:
        return self.threads or min(available_cores(), _MOST_THREADS)

    def load(self) -> None:
        """Download, load and compile now what the first analysis would."""
        self.analyse(["It loads. Does the model work?"])

    @property
    def prompts_questions(self) -> bool:
        """Whether the encoder reads a question otherwise than a passage."""
        return self.encoder != "none" and len(set(load_encoder(self.encoder, self.device).prompts)) > 1

    def analyse(
        self, texts: Sequence[str], *, questions: bool = False, meanwhile: Errand | None = None
    ) -> list[Thicket]:
        """Each text is analysed alone, so the result never depends on the others or on `threads`.

        A lone text is encoded beside its parse. `meanwhile` is then called before waiting for the encoder.
        """
        if not texts:
            return []
        parser = load_parser(self.parser, self.device)
        encoder = load_encoder(self.encoder, self.device) if self.encoder != "none" else None

        def analyse(text: str, threads: int = 1) -> Thicket:
            if encoder is None:
                return thicket_from(parser.parse(text))
            encode = partial(encoded, encoder=encoder, question=questions)
            with helped_map(encode, text_parts(text), threads) as parts:
                layers = _analysed(parse := parser.parse(text))
                if meanwhile and threads > 1:
                    meanwhile()
                return Thicket.pack(parse, layers, embedding(parse, parts, encoder_checksum(self.encoder)))

        if (threads := self.thread_count) == 1 or len(texts) == 1:
            return [analyse(text, threads) for text in texts]
        with ThreadPoolExecutor(threads) as pool:
            # So that no thread ends long after the rest.
            longest_first = sorted(texts, key=len, reverse=True)
            thickets = dict(zip(longest_first, pool.map(analyse, longest_first), strict=True))
        return [thickets[text] for text in texts]
