"""Fit the ranker's weights: `python -m thicket_eval.training.ranker DATA CACHE`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from thicket import Weights
from thicket.analysis import Analyser
from thicket.analysis.embedding import with_static_vectors
from thicket.analysis.pipeline import Pipeline
from thicket.analysis.static_conditions import without_encoder
from thicket.cli.console import tell
from thicket.graph.labels import LABELS
from thicket.matching import Compatibility, Measure
from thicket.scoring.features import CONFLICTS, FEATURES
from thicket.scoring.salience import SALIENCE
from thicket.scoring.weights import WEIGHTS_FILES, by_name
from thicket.settings import DEFAULT_ENCODER

from ..benchmarks.suites.contrast import Item
from ..benchmarks.suites.judged import Judged, as_questions
from ..benchmarks.suites.sets import Question, questions
from .data import FORUMS, contrast_items, holds_out_question
from .fitting import Lists, calibrated
from .hard_negatives import hard_negatives
from .word_fitting import Matched, fit_words

# How much each set counts. These, the priors and the penalties were chosen on the dev splits.
SEARCHES = {"stackexchange": 1.0, "se-devops": 1.0, "stackeval": 1.0, "orsharc": 1.0}
_PARAPHRASES = {"paws": 0.7, "moved attributes": 0.3}
IMPORTANCE = {
    "compact": SEARCHES | _PARAPHRASES | {"conditions": 12.0},
    # Here conditions cost ordinary searches less. But a short question has only its words to find the topic
    # by, and the contrast items alone would teach it to ignore them.
    "none": SEARCHES | _PARAPHRASES | {"conditions": 48.0, "titles": 3.0},
}
PENALTIES = {"coefficients": 1e-4, "topic": 1e-2, "condition": 4e-2}
STATUS_PENALTY, CUE_LOSS = 1.2e-4, 0.3
SIMILAR = {"compact": 0.8, "none": 0.55}
_MOVED_ATTRIBUTES = 500


def prior(encoder: str) -> Weights:
    features: dict[str, float] = {
        "text vector": 6,
        "meaning": 6,
        "topic": 2,
        "status": 1,
        "condition": 1,
        "subgraph": 1,
        "answer type": 1,
    }
    # Conflicts are too rare for the held-out sets to price, and seldom on a right passage.
    # One must outweigh the shared words that come with it, and the first stage's lead from them.
    features |= {name: -8 for name, feature in FEATURES.items() if feature.share == CONFLICTS}
    topic = {"idf": 1, "not common": 1.5, "repeats": -0.5, "function word": -2, "courtesy": -4}
    return Weights(
        encoder,
        by_name(features, list(FEATURES)),
        by_name(topic, SALIENCE),
        by_name({"encoder": 0.5, "log idf": 1, "courtesy": -4}, SALIENCE),
        np.zeros((len(LABELS), len(LABELS))),
        SIMILAR[encoder],
        Compatibility(),
    )


def held_out_sets(data: Path, analyser: Analyser) -> list[Judged]:
    """What neither the encoder, the static table nor the status labels' prices have learned from."""

    def held_out(name: str) -> list[Question]:
        listed = questions(data / "ranking", name, "train")
        return [question for question in listed if name == "orsharc" or holds_out_question(question.id)]

    sets = [Judged.of(name, held_out(name), analyser) for name in (*SEARCHES, "paws")]
    forums = (question for judged in sets if judged.name in FORUMS for question in judged.questions)
    titles = [question._replace(text=question.text.partition("\n")[0]) for question in forums]
    return [
        *sets,
        Judged.of("titles", titles, analyser),
        Judged.of("moved attributes", hard_negatives(sets, _MOVED_ATTRIBUTES), analyser),
        Judged.of("conditions", as_questions(contrast_items(data, held_out=True)), analyser),
    ]


def lists_of(sets: Sequence[Judged], importance: dict[str, float]) -> Lists:
    each = np.array([importance.get(s.name, 0) / len(s.questions) for s in sets for _ in s.questions])
    return Lists.of([question.grades for judged in sets for question in judged.questions], each / each.sum())


def matched(sets: Sequence[Judged], weights: Weights) -> Matched:
    return Matched.of([pair for judged in sets for pair in judged.pairs()], weights)


def fit_status(items: Sequence[Item], judged: Judged) -> Weights:
    """Which label may meet which, learned under the static vectors, which know nothing of conditions."""
    start, cues = prior("none"), []
    for item in items:
        for text, cue in zip(item.questions, item.cues, strict=True):
            parse, place = judged.thickets[text].parse, text.find(cue)
            cues.append((np.array(parse.ends) > place) & (np.array(parse.starts) < place + len(cue)))
    pairs, is_cue = matched([judged], start), torch.from_numpy(np.concatenate(cues))
    has_cue = torch.tensor([words.any() for words in cues])

    def cue_loss(fields: dict[str, torch.Tensor]) -> torch.Tensor:
        weights = pairs.word_weights(fields["condition"]) * is_cue
        return (
            -CUE_LOSS
            * (torch.zeros(len(cues)).index_add(0, pairs.question_of, weights)[has_cue] + 1e-6).log().mean()
        )

    # A free coefficient would grow until the prices escaped their penalty.
    ridge = np.array([100 if feature.measure == Measure.STATUS else 1e-3 for feature in FEATURES.values()])
    penalties: dict[str, float | np.ndarray] = {
        "coefficients": ridge,
        "condition": 1e-3,
        "status": STATUS_PENALTY,
    }
    fitted = fit_words(
        pairs, lists_of([judged], {judged.name: 1}), start, start, penalties, steps=100, further_loss=cue_loss
    )
    return replace(start, condition=fitted.condition, status=fitted.status)


def fit_score(sets: Sequence[Judged], encoder: str, labelled: Weights) -> Weights:
    """All but the status labels' prices. Searches alone say what a score means as a probability."""
    start = replace(prior(encoder), condition=labelled.condition, status=labelled.status)
    lists = lists_of(sets, IMPORTANCE[encoder])
    fitted = fit_words(matched(sets, start), lists, start, start, dict(PENALTIES), steps=120)
    features = np.concatenate([rows for judged in sets for rows in judged.features(fitted)])
    return replace(fitted, coefficients=calibrated(fitted.coefficients, features, lists_of(sets, SEARCHES)))


def training_sets(data: Path, cache: Path) -> tuple[list[Item], Judged, list[Judged]]:
    """The items for the status labels' prices, those items analysed, and the held-out sets."""
    plain, default = (Analyser(Pipeline(encoder=name), cache / name) for name in ("none", DEFAULT_ENCODER))
    items = contrast_items(data, held_out=False)
    analysed = Judged.of("conditions", as_questions(items), plain).changed(with_static_vectors)
    return items, analysed, held_out_sets(data, default)


def recipe_options(description: str) -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(description=description)
    command.add_argument("data", type=Path, help="folder that holds ranking/ and contrast/")
    command.add_argument("cache", type=Path, help="folder that keeps analyses between runs")
    return command


def main() -> None:
    command = recipe_options(__doc__)
    command.add_argument(
        "--output", type=Path, default=WEIGHTS_FILES["none"].parent, help="folder for the two files"
    )
    options = command.parse_args()
    items, analysed, sets = training_sets(options.data, options.cache)
    labelled = fit_status(items, analysed)
    options.output.mkdir(parents=True, exist_ok=True)
    for encoder, shipped in WEIGHTS_FILES.items():
        own = [judged.changed(without_encoder) for judged in sets] if encoder == "none" else sets
        weights = fit_score(own, encoder, labelled)
        (path := options.output / shipped.name).write_text(weights.to_json(), encoding="utf-8")
        tell(f"Wrote {path}.")


if __name__ == "__main__":
    main()
