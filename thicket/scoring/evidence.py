"""The evidence of the catalogue, made from a comparison and the weights of the question's terms."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..graph import Thicket
from . import graph_evidence as graph
from . import word_evidence as word
from .catalogue import EVIDENCE, SALIENCE
from .comparison import Comparison, compare
from .salience import salience_features, weigh
from .weights import Weights

# Each kind of evidence has a weight at a short and at a long question, and a blend of the two in between.
SHORT_QUESTION, LONG_QUESTION = 9, 30  # Words.
_BATCH, _MOST_CELLS = 250, 20_000_000
_ASKING = list(SALIENCE).index("asking sentence")


def term_weights(question: Thicket, weights: Weights) -> np.ndarray:
    return weigh(
        salience_features(question, weights.rarity), question.tables.terms["pieces"] > 0, weights.salience
    )


def _saturated(count: np.ndarray, half: np.ndarray | float) -> np.ndarray:
    return count / (count + half)


def _named_evidence(comparison: Comparison, salience: np.ndarray) -> dict[str, np.ndarray]:
    length, features, content, by_term, whole, style, cosines = comparison
    weights = weigh(features, content, salience)
    covered, whole = (by_term * weights).sum(2).T, whole.T
    asking = weights * (features[:, _ASKING] + 0.02)
    asked = ((2 * by_term[:, word.MEANING] - 1).clip(min=0) * asking).sum(1) / max(asking.sum(), 1e-12)
    # When two texts have nearly the same words, only their structure can tell them apart.
    same_words = ((covered[word.STEM] * whole[word.PRECISION] - 0.4) / 0.4).clip(0, 1)
    words, close = style["words"], cosines.clip(min=0) ** 3
    # One "thanks" or question says much about a short passage, and little about a long one.
    short = 90 / (60 + words)
    return {
        "baseline": np.ones(len(words)),
        "likelihood": covered[word.LIKELIHOOD] * np.sqrt(min(length, 300) / 50),
        "meaning": covered[word.MEANING],
        "opening": covered[word.OPENING],
        "asked words": asked**2,
        "aboutness": whole[word.ABOUTNESS],
        "centroid": whole[word.CENTROID],
        "close centroid": whole[word.CENTROID].clip(min=0) ** 3,
        "word pairs": covered[word.PAIRS] ** 2,
        "trigrams": whole[word.TRIGRAMS],
        "trigrams, same words": whole[word.TRIGRAMS] * same_words,
        "subgraph weight": whole[graph.WEIGHT],
        "subgraph words": covered[graph.IN_SUBGRAPH] ** 2,
        "anchored edges": covered[graph.ANCHORED],
        "central words": covered[graph.CENTRAL],
        "dependencies": whole[graph.DEPENDENCIES],
        "crossing": covered[graph.CROSSING],
        "unattached": covered[graph.UNATTACHED],
        "misattached": covered[graph.MISATTACHED],
        "unattached, same words": covered[graph.UNATTACHED] * same_words,
        "misattached, same words": covered[graph.MISATTACHED] * same_words,
        "swaps, same words": _saturated(whole[graph.SWAPS], 2) * same_words,
        "other polarity": covered[graph.POLARITY],
        "other name or number": whole[graph.OTHER_NAME] * short,
        "filler": whole[graph.FILLER],
        "attached filler": whole[graph.ATTACHED_FILLER],
        "topic as subject": whole[graph.SUBJECT],
        "definition": whole[graph.DEFINITION],
        "brevity": np.exp(-whole[word.CONTENT_WORDS] / 6),
        "length": np.log(words.clip(55, 2000) / 55) / 5,
        "rarity": whole[word.RARITY] / (whole[word.CONTENT_WORDS] + 1) - 0.45,
        "new words": (_saturated(whole[word.NEW_WORDS], 5) - 0.6) * short,
        "names and numbers": (_saturated(style["names and numbers"], 2) - 0.6) * short,
        "asks": style["asking"] / words.clip(min=1) * short,
        "question mark": style["question marks"] * short,
        "courtesy": style["courteous"] / words.clip(min=1) * short,
        "first person": _saturated(style["first person"], 1 + words / 30) * short,
        "close paragraph": close[0],
        "asking vector": cosines[1],
        "close asking vector": close[1],
        "opening vector": cosines[2],
        "close opening vector": close[2],
    }


def evidence_of(comparison: Comparison, salience: np.ndarray) -> np.ndarray:
    """A row for each passage, with two columns for each kind of evidence. An empty passage's row is zero."""
    named = _named_evidence(comparison, salience)
    columns = np.array([named[name] for name in EVIDENCE]).T * (comparison.style["words"] > 0)[:, None]
    long = np.interp(np.log(comparison.question_words or 1), np.log([SHORT_QUESTION, LONG_QUESTION]), [0, 1])
    return np.ascontiguousarray(columns[:, :, None] * [1 - long, long]).reshape(len(columns), -1)


def _batches(question: Thicket, passages: Sequence[Thicket]) -> Iterator[list[Thicket]]:
    """As many passages at once as keep the table of term similarities small."""
    batch: list[Thicket] = []
    cells = 0
    for passage in passages:
        batch.append(passage)
        cells += (len(passage.tables.terms) + graph.ROWS) * len(question.tables.terms)
        if cells > _MOST_CELLS or len(batch) == _BATCH:
            yield batch
            batch, cells = [], 0
    if batch:
        yield batch


def gather_evidence(question: Thicket, passages: Sequence[Thicket], weights: Weights) -> np.ndarray:
    batches = _batches(question, passages)
    parts = [evidence_of(compare(question, batch, weights), weights.salience) for batch in batches]
    return np.concatenate(parts) if parts else np.zeros((0, 2 * len(EVIDENCE)))
