"""The features of word pairs, and the probability that two words align."""

from functools import lru_cache

import numpy as np

from ...graph.labels import DEPRELS, UPOS
from .lexicon import LEXICAL, Words, lexical_features
from .network import Networks

Cells = tuple[np.ndarray, np.ndarray]

_LIKELY = 0.3  # The first pass looks at pairs at least this alike.
_POSSIBLE = 0.02
_PAD = 3
_OFFSETS = np.array(
    [(step, step) for step in (-3, -2, -1, 1, 2, 3)]
    + [(-1, -2), (-2, -1), (1, 2), (2, 1), (-1, 1), (1, -1), (0, -1), (0, 1), (-1, 0), (1, 0)]
)
# Each of these aligns in its own way, so each has a feature.
_FUNCTION_WORDS = ", . '' - the a be have do will of to in on for at with by and that it he not 's".split()
_FUNCTION_NUMBERS = {lemma: number for number, lemma in enumerate(_FUNCTION_WORDS, 1)}
_COARSE = {
    name: number for number, name in enumerate(dict.fromkeys(name.partition(":")[0] for name in DEPRELS))
}
_COARSE_OF = np.array([_COARSE[name.partition(":")[0]] for name in DEPRELS])


class _Surroundings:
    """The trees and the word order of one text, as matrices over its words."""

    def __init__(self, words: Words) -> None:
        size, numbers = len(words), np.arange(len(words))
        self.children = np.zeros((size + 1, size), np.float32)
        self.children[words.heads, numbers] = 1
        self.children = self.children[:size]
        self.partners = np.zeros((size + 1, size + 1), np.float32)
        edges, place = words.thicket.tables.edges, np.full(len(words.thicket), size)
        place[words.positions] = numbers
        for ends in (("head", "dependent"), ("head_mention", "dependent_mention")):
            head, dependent = (place[edges["head"] + (edges[end] if end != "head" else 0)] for end in ends)
            self.partners[head, dependent] = self.partners[dependent, head] = 1
        self.partners = self.partners[:size, :size]
        distances = np.abs(numbers[:, None] - numbers)
        self.window = np.where((distances > 0) & (distances <= 5), 1 / np.maximum(distances, 1), 0).astype(
            np.float32
        )
        self.grandheads = np.append(words.heads, -1)[words.heads]
        self.relations = _COARSE_OF[words.rows["deprel"]]
        functions = [_FUNCTION_NUMBERS.get(lemma, 0) for lemma in words.lemmas]
        self.traits = np.column_stack(
            [
                words.idf,
                words.content,
                1 / np.bincount(words.terms)[words.terms],
                numbers == 0,
                numbers == size - 1,
                np.eye(len(UPOS))[words.rows["upos"]],
                np.eye(len(_FUNCTION_WORDS) + 1)[functions],
            ]
        ).astype(np.float32)


_surroundings = lru_cache(maxsize=4)(_Surroundings)


def rivalry(scores: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
    """For each cell, its score, the best other in its row and in its column, and their other totals."""
    own, features = scores[rows, columns], []
    for matrix, lines, places in ((scores, rows, columns), (scores.T, columns, rows)):
        best, rest = matrix.argmax(1), matrix.copy()
        rest[np.arange(len(rest)), best] = 0
        features.append(np.where(best[lines] == places, rest.max(1)[lines], matrix.max(1)[lines]))
        features.append(np.log1p(np.maximum(matrix.sum(1)[lines] - own, 0)))
    return [own, *features]


def _drift(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the column that the nearest sure link before it, and after it, would lead to."""
    numbers, sure = np.arange(len(scores)), np.flatnonzero(scores.max(1) > 0.6)
    anchors = np.concatenate([[-1], sure, [len(scores)]])
    shifts = np.concatenate([[-1], scores.argmax(1)[sure], [scores.shape[1]]]) - anchors
    return numbers + shifts[np.searchsorted(sure, numbers)], numbers + shifts[
        np.searchsorted(sure, numbers, "right") + 1
    ]


class WordPairs:
    """Every word of `a` against every word of `b`."""

    def __init__(self, a: Words, b: Words) -> None:
        self.a, self.b, self.lexical = a, b, lexical_features(a, b)
        self.likeness = self.lexical[LEXICAL.likeness][a.terms][:, b.terms]
        self._ours, self._theirs = _surroundings(a), _surroundings(b)

    def _own(self, rows: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
        a, b, ours, theirs = self.a, self.b, self._ours, self._theirs
        return [
            self.lexical[:, a.terms[rows], b.terms[columns]].T,
            ours.traits[rows] + theirs.traits[columns],
            a.rows["upos"][rows] == b.rows["upos"][columns],
            a.rows["xpos"][rows] == b.rows["xpos"][columns],
            ours.relations[rows] == theirs.relations[columns],
            np.abs((rows + 0.5) / len(a) - (columns + 0.5) / len(b)),
        ]

    def _around(self, scores: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
        """How the two words' neighbours in the sentence and in the tree score with each other."""
        a, b, ours, theirs = self.a, self.b, self._ours, self._theirs
        padded = np.zeros((len(a) + 2 * _PAD, len(b) + 2 * _PAD), np.float32)
        padded[_PAD:-_PAD, _PAD:-_PAD] = scores
        padded[_PAD - 1, _PAD - 1] = padded[-_PAD, -_PAD] = 1  # The texts' starts align, and their ends.
        width, i, j = padded.shape[1], rows + _PAD, columns + _PAD
        head, other_head = a.heads[rows] + _PAD, b.heads[columns] + _PAD
        return [
            padded.ravel()[(i * width + j)[:, None] + _OFFSETS @ (width, 1)],
            padded[head, other_head],
            padded[head, j],
            padded[i, other_head],
            padded[ours.grandheads[rows] + _PAD, other_head],
            padded[head, theirs.grandheads[columns] + _PAD],
            np.log1p((ours.children @ scores @ theirs.children.T)[rows, columns]),
            np.log1p((ours.partners @ scores @ theirs.partners)[rows, columns]),
            np.log1p((ours.window @ scores @ theirs.window)[rows, columns]),
            *rivalry(scores, rows, columns),
        ]

    def first_features(self) -> tuple[Cells, np.ndarray]:
        rows, columns = np.nonzero(self.likeness >= _LIKELY)
        features = [*self._own(rows, columns), *self._around(self.likeness**2, rows, columns)]
        return (rows, columns), columns_of(features)

    def second_features(self, probabilities: np.ndarray) -> tuple[Cells, np.ndarray]:
        """The pairs that the first pass left possible, and free words beside, above or below a sure link."""
        a, b, sure = self.a, self.b, probabilities > 0.5
        beside = np.zeros((len(a) + 1, len(b) + 1), bool)
        beside[:-1, :-1] = sure
        beside = beside[a.heads][:, b.heads]
        beside[1:, 1:] |= sure[:-1, :-1]
        beside[:-1, :-1] |= sure[1:, 1:]
        heads = [(a.heads[i], b.heads[j]) for i, j in np.argwhere(sure)]
        for head, other in heads:
            if head >= 0 and other >= 0:
                beside[head, other] = True
        free = np.outer(~sure.any(1), ~sure.any(0))
        rows, columns = np.nonzero((probabilities >= _POSSIBLE) | (beside & free))
        drifts = [expected[rows] - columns for expected in _drift(probabilities)]
        drifts += [expected[columns] - rows for expected in _drift(probabilities.T)]
        features = [
            *self._own(rows, columns),
            *self._around(probabilities, rows, columns),
            *(1 / (1 + np.abs(drift)) for drift in drifts),
            probabilities.max(1).mean().repeat(len(rows)),
            probabilities.max(0).mean().repeat(len(rows)),
        ]
        return (rows, columns), columns_of(features)

    def spread(self, cells: Cells, probabilities: np.ndarray) -> np.ndarray:
        matrix = np.zeros_like(self.likeness)
        matrix[cells] = probabilities
        return matrix

    def probabilities(self, networks: Networks) -> np.ndarray:
        """[word of a, word of b]: the probability of a link."""
        cells, features = self.first_features()
        cells, features = self.second_features(self.spread(cells, networks.first_pass.probability(features)))
        return self.spread(cells, networks.second_pass.probability(features))

    def anchored(self, probabilities: np.ndarray) -> np.ndarray:
        """Favour a content word that each text has just once. In a list, context alone slips a row."""
        same = self.lexical[LEXICAL.form][self.a.terms][:, self.b.terms]
        sole = (same * self.a.content[:, None] > 0) & (same.sum(1, keepdims=True) * same.sum(0) == 1)
        rivals = np.logical_or.outer(sole.any(1), sole.any(0))
        return np.where(
            sole, np.maximum(probabilities, 0.5), np.where(rivals, probabilities / 2, probabilities)
        )


def columns_of(features: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([f[:, None] if f.ndim == 1 else f for f in features], axis=1, dtype=np.float32)
