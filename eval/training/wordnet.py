"""Build the WordNet extract: `python -m thicket_eval.training.wordnet [FOLDER]`.

FOLDER holds WordNet 3.0's database files, as Debian's wordnet-base installs them.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from thicket.meaning.wordnet import CLASSES, EXTRACT

_FILES = dict(zip(CLASSES, ("noun", "verb", "adj", "adv"), strict=True))
_CLASS_OF = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}
_HYPERNYMS = {"@", "@i"}
# Similar to, derived from, pertains to, see also, verb group, attribute, participle, entails, causes.
_RELATED = {"&", "+", "\\", "^", "$", "=", "<", "*", ">"}
_SENSES = 5  # For each word class. Rarer senses relate too many unrelated words.


def _records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def _lemma(spelling: str) -> str:
    return re.sub(r"\(\w+\)$", "", spelling).lower().replace("_", " ")


def _ragged(name: str, rows: Sequence[Sequence[int]]) -> dict[str, np.ndarray]:
    # Byte planes compress far better than whole integers.
    values = np.array([value for row in rows for value in row], "<i4")
    planes = np.ascontiguousarray(values.view(np.uint8).reshape(-1, 4).T)
    return {name: planes, f"{name}_sizes": np.array([len(row) for row in rows], np.uint8)}


def extract(folder: Path) -> dict[str, np.ndarray]:
    records = {
        (tag, fields[0]): fields
        for tag, name in _FILES.items()
        for fields in _records(folder / f"data.{name}")
    }
    number = {synset: n for n, synset in enumerate(records)}
    members = [[_lemma(w) for w in fields[4 : 4 + 2 * int(fields[3], 16) : 2]] for fields in records.values()]
    senses: dict[str, list[int]] = defaultdict(list)
    for tag, name in _FILES.items():
        for fields in _records(folder / f"index.{name}"):
            senses[_lemma(fields[0])] += [number[tag, at] for at in fields[-int(fields[2]) :][:_SENSES]]
    lemmas = sorted(senses)
    place = {lemma: n for n, lemma in enumerate(lemmas)}
    hypernyms, related, antonyms = [], [], defaultdict(set)
    for own, fields in zip(members, records.values(), strict=True):
        first = 5 + 2 * len(own)
        pointers = [
            (fields[n], number[_CLASS_OF[fields[n + 2]], fields[n + 1]], fields[n + 3])
            for n in range(first, first + 4 * int(fields[first - 1]), 4)
        ]
        hypernyms.append([target for symbol, target, _ in pointers if symbol in _HYPERNYMS])
        related.append(sorted({target for symbol, target, _ in pointers if symbol in _RELATED}))
        for symbol, target, ends in pointers:
            if symbol == "!":
                antonyms[own[int(ends[:2], 16) - 1]].add(place[members[target][int(ends[2:], 16) - 1]])
    return {
        "lemmas": np.frombuffer("\n".join(lemmas).encode(), np.uint8),
        "classes": np.array([CLASSES.index(tag) for tag, _ in records], np.uint8),
        **_ragged("senses", [senses[lemma] for lemma in lemmas]),
        **_ragged("antonyms", [sorted(antonyms[lemma]) for lemma in lemmas]),
        **_ragged("names", [[place[own[0]]] for own in members]),
        **_ragged("hypernyms", hypernyms),
        **_ragged("related", related),
    }


def licence(folder: Path) -> str:
    """The notice that heads each database file, which every copy has to carry."""
    lines = (folder / "data.adv").read_text(encoding="utf-8").splitlines()
    return "".join(re.sub(r"^ +\d+ ", "", line).rstrip() + "\n" for line in lines if line.startswith(" "))


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("folder", type=Path, nargs="?", default=Path("/usr/share/wordnet"))
    folder = command.parse_args().folder
    if not (folder / "data.noun").is_file():
        command.error(f"{folder} has no data.noun; install wordnet-base, or name WordNet's dict folder")
    np.savez_compressed(EXTRACT, allow_pickle=False, **extract(folder))
    EXTRACT.with_suffix(".LICENSE.txt").write_text(licence(folder), encoding="utf-8")
    print(f"{EXTRACT.name}: {EXTRACT.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
