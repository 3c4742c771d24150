"""The question's side of a match, worked out once for all its candidates."""

from functools import lru_cache

import numpy as np

from ..graph import AnswerType, Mark, Thicket
from ..graph.labels import LABELS
from ..graph.tables import labels_of
from ..meaning import wordnet
from ..meaning.numbers import word_key
from ..meaning.words import word_vectors
from .parts import links_of
from .products import as_columns
from .records import Compatibility, Query
from .similarity import OPPOSITES, SIEVE, SYNONYMS, unpacked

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
