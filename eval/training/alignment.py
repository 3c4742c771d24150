"""Train the aligner's classifiers: `python -m thicket_eval.training.alignment DATA`."""

import argparse
import json
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from thicket.comparisons.alignment import RELATIONS
from thicket.comparisons.alignment.network import MODEL_FILE, Network, Networks
from thicket.syntax.parser import load_parser

from ..benchmarks.components.alignment import analyser, phrase_pairs, score_chunks, score_words, word_pairs
from ..benchmarks.components.alignment_corpora import ISTS_SETS, ChunkPair, WordPair, edinburgh, ists

_OPEN_SETS = ("images",)  # The only iSTS text with a stated licence.
_UNLINKED_SHARE = 0.05  # Of the unlinked chunk pairs, shown to the relation classifier as none.
_MIRRORED = {"specifies": "generalizes", "generalizes": "specifies"}

Examples = list[tuple[np.ndarray, np.ndarray]]


def fit(examples: Examples, *, width: int, members: int, epochs: int, decay: float) -> Network:
    """Several networks as one: their hidden layers side by side, and their logits averaged."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    features, labels = (np.concatenate(part) for part in zip(*examples, strict=True))
    mean, scale = features.mean(0), np.maximum(features.std(0), 0.25)
    features = (features - mean) / scale
    fitted = []
    for seed in range(members):
        member = MLPClassifier(
            (width,),
            alpha=decay,
            batch_size=256,
            max_iter=epochs,
            learning_rate_init=0.002,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted.append(member.fit(features, labels))
    hidden = np.hstack([member.coefs_[0] for member in fitted]) / scale[:, None]
    return Network(
        hidden,
        np.concatenate([member.intercepts_[0] for member in fitted]) - mean @ hidden,
        np.vstack([member.coefs_[1] for member in fitted]) / members,
        np.mean([member.intercepts_[1] for member in fitted], axis=0),
    )


def _word_links(pair: WordPair) -> np.ndarray:
    """Gold token links as links between our words. Of a token that we split, like parts pair up."""
    first, second = pair.first, pair.second
    gold = np.zeros((len(first.thicket), len(second.thicket)), bool)
    for token, other in pair.links:
        cells = [(i, j) for i in first.words([token]) for j in second.words([other])]
        same = [(i, j) for i, j in cells if first.thicket.parse.forms[i] == second.thicket.parse.forms[j]]
        for cell in same or cells:
            gold[cell] = True
    return gold


def fit_words(pairs: Sequence[WordPair]) -> tuple[Network, Network]:
    pairs = [*pairs, *(WordPair(b, a, {(j, i) for i, j in links}) for a, b, links in pairs)]
    views, gold = [word_pairs(pair) for pair in pairs], [_word_links(pair) for pair in pairs]
    firsts = [view.first_features() for view in views]
    examples = [(features, links[cells]) for (cells, features), links in zip(firsts, gold, strict=True)]
    first_pass = fit(examples, width=32, members=1, epochs=12, decay=0.02)
    examples = []
    for view, (cells, features), links in zip(views, firsts, gold, strict=True):
        cells, features = view.second_features(view.spread(cells, first_pass.probability(features)))
        examples.append((features, links[cells]))
    return first_pass, fit(examples, width=32, members=4, epochs=12, decay=0.05)


def _mirrored(pair: ChunkPair) -> ChunkPair:
    links = {(j, i): _MIRRORED.get(name, name) for (i, j), name in pair.links.items()}
    return ChunkPair(pair.second, pair.first, pair.other_chunks, pair.chunks, links)


def fit_phrases(pairs: Sequence[ChunkPair], networks: Networks) -> tuple[Network, Network]:
    linking, labelling, random = [], [], np.random.default_rng(0)
    for pair in (*pairs, *map(_mirrored, pairs)):
        words = word_pairs(pair)
        phrases = phrase_pairs(pair, words)
        cells = list(zip(*phrases.all_cells, strict=True))
        own = phrases.features(*phrases.all_cells)
        names = np.array([RELATIONS.index(pair.links.get(cell, "none")) for cell in cells])
        in_context = phrases.features_in_context(words, words.anchored(words.probabilities(networks)), own)
        linking.append((in_context, names != RELATIONS.index("none")))
        shown = np.array([cell in pair.links for cell in cells]) | (
            random.random(len(cells)) < _UNLINKED_SHARE
        )
        shown &= ~phrases.equal(*phrases.all_cells) & (names > 0)
        labelling.append((own[shown], names[shown]))
    return (
        fit(linking, width=32, members=3, epochs=10, decay=0.05),
        fit(labelling, width=32, members=5, epochs=30, decay=0.3),
    )


def train(words: Sequence[WordPair], chunks: Sequence[ChunkPair]) -> Networks:
    first_pass, second_pass = fit_words(words)
    so_far = Networks(first_pass, second_pass, first_pass, first_pass)  # Only the word passes are read.
    return Networks(first_pass, second_pass, *fit_phrases(chunks, so_far))


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds edinburgh/ and ists/, or its parent")
    command.add_argument("--open-only", action="store_true", help="leave out the text with no stated licence")
    command.add_argument("--hold-out", action="store_true", help="score a held-out fifth, and write no model")
    command.add_argument("--output", type=Path, default=MODEL_FILE)
    options = command.parse_args()
    data = options.data / "linguistic" if (options.data / "linguistic").is_dir() else options.data
    analyse, split = cache(analyser(load_parser())), "train" if options.hold_out else "all"
    sets = _OPEN_SETS if options.open_only else ISTS_SETS
    networks = train(list(edinburgh(data, split, analyse)), list(ists(data, split, analyse, sets)))
    if options.hold_out:
        figures = score_words(edinburgh(data, "dev", analyse), networks)
        print(json.dumps(figures | score_chunks(ists(data, "dev", analyse), networks), indent=2))
    else:
        np.savez_compressed(options.output, allow_pickle=False, **networks.to_arrays())


if __name__ == "__main__":
    main()
