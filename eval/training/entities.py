"""Build the noun lexicon and the name classifiers: `python -m thicket_eval.training.entities DATA_FOLDER`."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from thicket.discourse.coreference.mentions import PRONOUNS
from thicket.discourse.entities.marks import find_names
from thicket.discourse.entities.models import NAME_TYPES, Example, gender_example, name_example, name_head
from thicket.settings import MODELS
from thicket.syntax.parser import Parser, load_parser

from ..benchmarks.components.reference_gold import Typed, gap, gum_entities, tagged_names
from .noun_classes import noun_lexicon

_TYPE_OF = {"location": "place", "corporation": "organization", "group": "organization"}
_VECTOR_SCALE = 4.0  # Lightens the penalty on the vector against the string features.


def packed(strings: Sequence[str]) -> np.ndarray:
    """The inverse of `entities.models.lines`."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def _name_examples(data: Path, parser: Parser, lexicon: dict[str, str]) -> Iterator[tuple[Example, int]]:
    people = (Typed(case.text, dict.fromkeys(case.names, "person")) for case in gap(data, "train"))
    tweets = tagged_names(data / "wnut17" / "train.conll", 0)
    seen: Counter[tuple[str, ...]] = Counter()
    for texts, complete, most in (
        (gum_entities(data, "train"), False, None),
        (tweets, True, None),
        (people, False, 500),
    ):
        for text, entities in list(texts)[:most]:
            parse = parser.parse(text)
            kinds = {at: kind for (start, end), kind in entities.items() for at in range(start, end)}
            for name in find_names(parse):
                head = name_head(parse, name)
                kind = kinds.get(parse.starts[head]) or kinds.get(parse.starts[name[-1]])
                example = name_example(parse, name, lexicon)
                seen[example.lemmas] += 1
                # A few names fill whole documents; the model must do well on the unseen ones.
                if (kind or complete) and seen[example.lemmas] <= 4:
                    kind = _TYPE_OF.get(kind or "", kind)
                    yield example, NAME_TYPES.index(kind) if kind in NAME_TYPES else 0


def _gender_examples(data: Path) -> Iterator[tuple[Example, int]]:
    for text, (start, end), names in gap(data, "train"):
        for (first, last), refers in names.items():
            if refers or " " in text[first:last]:  # The other candidate mostly shares the gender.
                yield (
                    gender_example(text[first:last].split()[0].lower()),
                    PRONOUNS[text[start:end].lower()] == "she",
                )


def _fit(name: str, labelled: Iterator[tuple[Example, int]], strength: float) -> dict[str, np.ndarray]:
    examples, labels = zip(*labelled, strict=True)
    counter = CountVectorizer(analyzer=lambda example: example.features, min_df=2)
    vectors = np.array([example.vector() for example in examples]) * _VECTOR_SCALE
    model = LogisticRegression(C=strength, max_iter=300)
    model.fit(sparse.hstack([counter.fit_transform(examples), vectors]), labels)
    weights = np.vstack([model.coef_.T, model.intercept_])
    weights[-1 - vectors.shape[1] : -1] *= _VECTOR_SCALE
    return {
        f"{name}_features": packed(counter.get_feature_names_out()),
        f"{name}_weights": weights.astype(np.float16),
    }


def build(data: Path, wordnet: Path, parser: Parser) -> None:
    lexicon = noun_lexicon(wordnet)
    classes, numbers = np.unique(list(lexicon.values()), return_inverse=True)
    arrays = {
        "nouns": packed(list(lexicon)),
        "classes": packed(classes.tolist()),
        "noun_classes": numbers.astype(np.uint8),
    }
    arrays |= _fit("name", _name_examples(data, parser, lexicon), 0.4)
    arrays |= _fit("gender", _gender_examples(data), 0.5)
    np.savez_compressed(MODELS / "discourse" / "entities.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder that holds linguistic/")
    arguments.add_argument(
        "--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="WordNet 3.0's files"
    )
    options = arguments.parse_args()
    build(options.data / "linguistic", options.wordnet, load_parser())
