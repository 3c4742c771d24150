"""The question's side of a match, worked out once for all its candidates."""

from functools import lru_cache

import numpy as np

from ..graph import AnswerType, Mark, Status, Thicket
from ..graph.labels import CUES
from ..meaning import wordnet
from ..meaning.numbers import word_key
from ..meaning.words import word_vectors
from .parts import links_of
from .products import as_columns
from .records import Compatibility, Query
from .similarity import OPPOSITES, SIEVE, SYNONYMS, unpacked

# A word's labels are its status, then its cues, then one that every word has.
LABELS = (
    *(name.lower().replace("_", " ") for name in Status.__members__),
    *(f"{cue} {side}" for side in ("precedes", "follows") for cue in CUES),
    "any",
)
_USUAL_SENSE = 0.3  # The least static cosine of two synonyms: "buy" can mean "bribe", but seldom does.
_FILLERS = {
    AnswerType.PERSON: Mark.PERSON,
    AnswerType.ORGANIZATION: Mark.ORGANIZATION,
    AnswerType.PLACE: Mark.PLACE,
    AnswerType.TIME: Mark.TIME,
    AnswerType.QUANTITY: Mark.QUANTITY,
}


def make_query(
    question: Thicket,
    topic: np.ndarray,
    condition: np.ndarray,
    *,
    similar: float,
    tuned: np.ndarray | None = None,
    status: np.ndarray | None = None,
    compatibility: Compatibility = Compatibility(),  # noqa: B008 - A tuple.
) -> Query:
    """`status[a, b]` is what it is worth that a word with label a meets one with label b."""
    tables, keys = question.tables, question.keys.astype(np.int64)
    lemmas, content = (
        question.lemma_lines.decode().split("\n"),
        set(tables.words["term"][question.content].tolist()),
    )
    relatives = np.array([_relatives(lemma if term in content else "") for term, lemma in enumerate(lemmas)])
    sieve = np.zeros(SIEVE, bool)
    sieve[np.append(keys, relatives) % SIEVE] = True
    links = links_of(tables.edges, keys)
    link_weights = topic[links["said_head"]] + topic[links["said_dependent"]]
    prices = np.zeros((len(keys), len(LABELS)))
    if status is not None:
        prices = np.einsum("wa,ab->wb", labels_of(tables.words).astype(float), status)
    vectors, inverse_lengths, conditions = unpacked(tables.word_vectors)
    return Query(
        tables.words,
        keys,
        relatives[tables.words["term"]].T.copy(),
        as_columns(vectors),
        inverse_lengths,
        as_columns(conditions),
        topic,
        condition,
        condition if tuned is None else tuned,
        prices,
        sieve,
        links,
        link_weights / (link_weights.sum() or 1),
        tables.quantities,
        int(_FILLERS.get(question.answer_type, 0)),
        float(similar),
        compatibility,
    )


def labels_of(words: np.ndarray) -> np.ndarray:
    """[word, label of `LABELS`]."""
    status = words["status"][:, None] >> np.arange(len(Status))
    cues = words["cues"][:, None] >> np.arange(2 * len(CUES))
    return (np.column_stack([status, cues, np.ones(len(words), int)]) & 1).astype(bool)


@lru_cache(maxsize=20_000)
def _relatives(lemma: str) -> list[int]:
    """The keys of its antonyms, then of its closest synonyms, each filled up with -1."""
    antonyms, synonyms = (
        sorted(wordnet.entry(lemma).antonyms, key=lambda a: (len(a), a)),
        wordnet.synonyms(lemma),
    )
    vectors = word_vectors([lemma, *synonyms])
    ranked = sorted(zip((vectors[1:] * vectors[0]).sum(1).tolist(), synonyms, strict=True), reverse=True)
    close = [synonym for cosine, synonym in ranked if cosine >= _USUAL_SENSE]
    groups = (antonyms, OPPOSITES), (close, SYNONYMS)
    return [key for words, size in groups for key in [*map(word_key, words), *[-1] * size][:size]]
