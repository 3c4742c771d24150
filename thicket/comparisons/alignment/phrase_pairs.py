"""Phrases, the features of phrase pairs, and their relations."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...graph import Parse
from ...graph.labels import UPOS
from .lexicon import LEXICAL, Words
from .network import Networks, assign
from .word_pairs import WordPairs, columns_of, rivalry

RELATIONS = ("equals", "restates", "specifies", "generalizes", "intersects", "none")
PHRASE_THRESHOLD = 0.3  # Of the probability that both the link and its relation are right.
Group = Sequence[int]

_INSIDE = ("det", "amod", "compound", "flat", "fixed", "nummod", "case", "aux", "goeswith")
_COUNTED = [UPOS.index(tag) for tag in ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "ADP", "DET", "PRON")]
_NEGATIONS = ("not", "no", "never", "without")


def chunks(parse: Parse, words: Sequence[int]) -> list[list[int]]:
    """Base phrases: a noun with its preposition and the words before it, or a verb with its auxiliaries."""

    def inside(word: int) -> bool:
        relation, head = parse.deprels[word], parse.heads[word]
        if head < 0:
            return False
        if relation in ("cc", "conj"):  # "a black and white cat"
            return inside(head)
        if relation in ("advmod", "mark"):
            return parse.upos[word] == "PART" or (relation == "advmod" and parse.upos[head] in ("ADJ", "ADV"))
        return relation == "nmod:poss" or relation.partition(":")[0] in _INSIDE

    groups = defaultdict(list)
    for word in words:
        if parse.upos[word] != "PUNCT":
            head = word
            while inside(head):
                head = parse.heads[head]
            groups[head].append(word)
    return list(groups.values())


class _Phrases:
    """Groups of one text's words. `members` lists the groups end to end, and `starts` divides that list."""

    def __init__(self, words: Words, groups: Sequence[Group]) -> None:
        sizes = [len(group) for group in groups]
        self.members, self.starts = np.concatenate(groups), np.cumsum([0, *sizes[:-1]])
        self.terms = words.terms[self.members]
        spoken = [[w for w in group if words.tags[w] != "PUNCT"] or list(group) for group in groups]
        self.texts = [tuple(words.forms[word] for word in group) for group in spoken]
        self.heads = np.array([_head(words, group) for group in spoken])
        self.lasts = np.array([group[-1] for group in spoken])
        self.firsts = np.array([group[0] for group in spoken])
        tags = words.rows["upos"][self.members]
        self.spoken = (tags != UPOS.index("PUNCT")).astype(np.float32)
        self.content = words.content[self.members].astype(np.float32)
        self.weights = (self.content + 0.1 * self.spoken) * (0.2 + words.idf[self.members]) + 1e-3
        self.kinds = (tags == np.array(_COUNTED)[:, None]).astype(np.float32)
        vectors = self.total(words.vectors[self.terms].T * self.weights).T
        self.vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
        self.negated = self.total(np.array([words.lemmas[word] in _NEGATIONS for word in self.members])) > 0
        self.initials = ["".join(words.forms[w][:1] for w in group if words.content[w]) for group in groups]
        self.traits = columns_of(
            [
                np.log1p(self.total(np.vstack([self.spoken, self.content, self.weights, self.kinds]))).T,
                words.rows["upos"][self.heads, None] == _COUNTED,
                words.idf[self.heads],
            ]
        )

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts, axis=-1)

    def best(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts, axis=-1)


def _head(words: Words, group: Group) -> int:
    members = set(group)
    tops = [word for word in group if words.heads[word] not in members]
    return max(tops or group, key=lambda word: (words.content[word], word))


def _coverage(ours: _Phrases, theirs: _Phrases, lexical: np.ndarray) -> np.ndarray:
    """[feature, their phrase, our phrase]: how much of our phrase is in theirs, and what is left over."""
    found = theirs.best(lexical[:, :, theirs.terms])[:, ours.terms].transpose(0, 2, 1)
    missing = 1 - found[[LEXICAL.form, LEXICAL.lemma, LEXICAL.stem]].max(0)
    unlike = 1 - found[LEXICAL.likeness]
    return np.concatenate(
        [
            ours.total(found * ours.weights) / ours.total(ours.weights),
            ours.best(found[LEXICAL.cosine :] * missing * ours.content),
            np.log1p(ours.total(missing * np.vstack([ours.spoken, ours.content, ours.kinds])[:, None])),
            [np.log1p(ours.total(unlike * ours.weights)), ours.best(unlike * ours.content)],
        ]
    )


class PhrasePairs:
    """Groups of `a`'s words against groups of `b`'s. `lexical` is their `lexical_features`."""

    def __init__(
        self, a: Words, groups: Sequence[Group], b: Words, others: Sequence[Group], lexical: np.ndarray
    ) -> None:
        self.a, self.b, self.lexical = a, b, lexical
        self.ours, self.theirs = _Phrases(a, groups), _Phrases(b, others)
        self.shape = len(groups), len(others)
        self.all_cells = np.divmod(np.arange(len(groups) * len(others)), len(others))

    def equal(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return np.array(
            [self.ours.texts[i] == self.theirs.texts[j] for i, j in zip(rows, columns, strict=True)]
        )

    def features(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """What the two phrases show by themselves."""
        a, b, ours, theirs, lexical = self.a, self.b, self.ours, self.theirs, self.lexical
        abbreviated = [
            (len(ours.initials[i]) > 1 and ours.initials[i] in theirs.texts[j])
            or (len(theirs.initials[j]) > 1 and theirs.initials[j] in ours.texts[i])
            for i, j in zip(rows, columns, strict=True)
        ]
        return columns_of(
            [
                _coverage(ours, theirs, lexical)[:, columns, rows].T,
                _coverage(theirs, ours, lexical.transpose(0, 2, 1))[:, rows, columns].T,
                lexical[:, a.terms[ours.heads[rows]], b.terms[theirs.heads[columns]]].T,
                lexical[LEXICAL.likeness, a.terms[ours.firsts[rows]], b.terms[theirs.firsts[columns]]],
                lexical[LEXICAL.likeness, a.terms[ours.lasts[rows]], b.terms[theirs.lasts[columns]]],
                (ours.vectors @ theirs.vectors.T)[rows, columns],
                ours.traits[rows],
                theirs.traits[columns],
                ours.negated[rows] != theirs.negated[columns],
                np.array(abbreviated),
                self.equal(rows, columns),
            ]
        )

    def _covered(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each pair of phrases, the mean best score of the first one's words, and of the second one's."""
        ours, theirs = self.ours, self.theirs
        scores = scores[ours.members][:, theirs.members]
        forth = (ours.total(theirs.best(scores).T * ours.weights) / ours.total(ours.weights)).T
        return forth, theirs.total(ours.best(scores.T).T * theirs.weights) / theirs.total(theirs.weights)

    def features_in_context(self, words: WordPairs, probabilities: np.ndarray, own: np.ndarray) -> np.ndarray:
        """For all cells: `own` features, and how the phrases, their neighbours and their rivals align."""
        (rows, columns), ours, theirs = self.all_cells, self.ours, self.theirs
        features = [own]
        for scores in (probabilities, words.likeness):
            forth, back = self._covered(scores)
            both = (forth + back) / 2
            padded = np.pad(both, 1)
            features += [forth.ravel(), back.ravel(), *rivalry(both, rows, columns)]
            features += [padded[rows + i, columns + j] for i, j in ((0, 0), (2, 2), (0, 2), (2, 0))]
        heads, other_heads = ours.heads[rows], theirs.heads[columns]
        return columns_of(
            [
                *features,
                *rivalry(np.maximum(ours.vectors @ theirs.vectors.T, 0), rows, columns),
                np.pad(words.likeness, (0, 1))[self.a.heads[heads], self.b.heads[other_heads]],
                self.a.rows["deprel"][heads] == self.b.rows["deprel"][other_heads],
                np.abs((rows + 0.5) / self.shape[0] - (columns + 0.5) / self.shape[1]),
                (rows == 0) & (columns == 0),
                (rows == self.shape[0] - 1) & (columns == self.shape[1] - 1),
                np.full((len(rows), 2), 1 / np.array(self.shape)),
            ]
        )

    def relations(
        self, networks: Networks, rows: np.ndarray, columns: np.ndarray, own: np.ndarray
    ) -> np.ndarray:
        """[cell, relation]: probabilities. The same words are always equal, and no others are."""
        equal = self.equal(rows, columns)[:, None]
        return np.hstack([equal, networks.relations.distribution(own) * ~equal])

    def links(
        self,
        networks: Networks,
        words: WordPairs,
        probabilities: np.ndarray,
        threshold: float = PHRASE_THRESHOLD,
    ) -> list[tuple[int, int, str, float]]:
        """The one-to-one (group, other group, relation, confidence) links."""
        own = self.features(*self.all_cells)
        linked = networks.phrases.probability(self.features_in_context(words, probabilities, own)).reshape(
            self.shape
        )
        # The classifier has only seen single sentences, and doubts too much among a long text's many rivals.
        linked = np.maximum(linked, np.minimum(*self._covered(probabilities)) ** 2)
        names, sureness = most_likely(self.relations(networks, *self.all_cells, own))
        names, confidence = names.reshape(self.shape), linked * sureness.reshape(self.shape)
        return [
            (i, j, RELATIONS[names[i, j]], float(confidence[i, j])) for i, j in assign(confidence, threshold)
        ]


def most_likely(relations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For pairs taken to be linked, so never none: the number of each one's relation, and its probability."""
    linked = relations[:, :-1]
    return linked.argmax(1), linked.max(1) / np.maximum(linked.sum(1), 1e-9)
