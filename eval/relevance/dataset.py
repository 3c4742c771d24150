"""Where a data set's corpus, questions, judgments and candidates are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from thicket.errors import InputError
from thicket.readers.columns import first_of
from thicket.readers.folders import CORPUS_FILES, IR_DATASETS, JUDGMENT_FILES, QUESTION_FILES, data_files

EXAMPLE = Path(__file__).parent.parent / "example"


@dataclass(frozen=True)
class Dataset:
    name: str
    corpus: str | None
    queries: str
    qrels: str
    candidates: str | None = None  # A fixed list to re-order, whose own order means nothing.


def find_dataset(
    name: str | None,
    split: str | None,
    usual_splits: Sequence[str],
    *,
    corpus: str | None = None,
    queries: str | None = None,
    qrels: str | None = None,
) -> Dataset:
    """`name` is a folder, `example` or an ir_datasets name. Files that are named override its own."""
    if name is None:
        if qrels is None:
            raise InputError(
                "Give a data set's folder, --qrels or --clicks, or else start from diff. Try: example."
            )
        _refuse_split(split, "--qrels names one file")
        return Dataset(Path(qrels).name, corpus, queries or qrels, qrels)
    if name.startswith(IR_DATASETS):
        source = f"{name}/{split}" if split else name
        return Dataset(source, corpus or source, queries or source, qrels or source)
    folder = EXAMPLE if name == "example" and not Path(name).is_dir() else Path(name)
    if not folder.is_dir():
        raise InputError(
            f"{name} is not a folder. Give a BEIR folder, example or {IR_DATASETS}NAME, "
            "or name the files with --corpus, --queries and --qrels."
        )
    files = data_files(folder)
    if splits := data_files(folder / "qrels"):
        split = _split(name, split, usual_splits, list(splits), qrels)
        qrels = qrels or str(splits[split or ""])
    else:
        _refuse_split(split, f"{name} has no qrels folder")
        qrels = qrels or _file(files, JUDGMENT_FILES)
    if qrels is None:
        raise InputError(f"{name} holds no qrels/SPLIT.tsv or judgments.csv. Name the file with --qrels.")
    candidates = data_files(folder / "candidates").get(split or "")
    return Dataset(
        " ".join(filter(None, (folder.resolve().name, "(model-labelled)" if folder == EXAMPLE else split))),
        corpus or _file(files, CORPUS_FILES),
        queries or _file(files, QUESTION_FILES) or qrels,
        qrels,
        str(candidates) if candidates else None,
    )


def _file(files: dict[str, Path], names: Sequence[str]) -> str | None:
    name = first_of(names, files)
    return str(files[name]) if name else None


def _split(
    name: str, asked: str | None, usual: Sequence[str], splits: list[str], qrels: str | None
) -> str | None:
    if qrels and not asked:
        return None
    split = asked.lower() if asked else splits[0] if len(splits) == 1 else first_of(usual, splits)
    if split not in splits:
        missing = asked or " or ".join(usual)
        raise InputError(f"{name} has no {missing} split. Give --split one of: {', '.join(sorted(splits))}.")
    return split


def _refuse_split(split: str | None, reason: str) -> None:
    if split:
        raise InputError(f"There are no splits, since {reason}. Leave out --split.")
