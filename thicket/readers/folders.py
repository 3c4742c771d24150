"""Sources that are more than one file: BEIR folders, folders of text files and ir_datasets names."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .columns import first_of
from .files import Record, read_lines, shown, suffix
from .reading import Reading

IR_DATASETS = "irds:"  # PyTerrier's prefix. Without one, a mistyped path could start a download.
_DATA_FILES = (".jsonl", ".ndjson", ".json", ".tsv", ".csv", ".xml", ".txt", ".run", ".trec", ".qrels")
_TEXT_FILES = (".txt", ".text", ".md", ".rst", ".html", ".htm")
_ABOUT_A_DATA_SET = ("readme", "license", "licence", "notice", "source", "changelog", "citation")
CORPUS_FILES = ("corpus", "collection")
QUESTION_FILES = ("queries", "questions", "topics")
JUDGMENT_FILES = ("qrels", "judgments", "judgements")


def located(path: Path, names: Sequence[str]) -> Path:
    """In a data set's folder, the file with one of the names. Any other path is returned as it is."""
    files = data_files(path) if path.is_dir() else {}
    name = first_of(names, files)
    if name is None:
        return path
    if (path / "qrels").exists():
        return files[name]
    if suffix(files[name]) == ".txt":
        return path
    if first_of(JUDGMENT_FILES, files) or (first_of(CORPUS_FILES, files) and first_of(QUESTION_FILES, files)):
        return files[name]
    if pages := [page for page in text_files(path)[0] if page.stem.lower() not in _ABOUT_A_DATA_SET]:
        raise InputError(
            f"{path} holds both {files[name].name} and text files, such as {shown(pages[0].name)}. "
            f"Name {files[name]} to read it, or move it out of the folder to read the text files."
        )
    return files[name]


def data_files(folder: Path) -> dict[str, Path]:
    """A folder's data files, by their lower-case names without extensions."""
    paths = [path for path in folder.glob("[!.]*") if suffix(path) in _DATA_FILES and path.is_file()]
    paths.sort(key=lambda path: (_DATA_FILES.index(suffix(path)), path.name), reverse=True)
    return {path.name.lower().removesuffix(".gz").removesuffix(suffix(path)): path for path in paths}


def text_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The text files at any depth, and the other files. Hidden ones are in neither list."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    return [p for p in paths if suffix(p) in _TEXT_FILES], [p for p in paths if suffix(p) not in _TEXT_FILES]


def read_text_files(folder: Path, reading: Reading) -> Iterator[Record]:
    """One record a file. Its id is the path inside the folder, without the extension."""
    paths, skipped = text_files(folder)
    kinds = ", ".join(_TEXT_FILES)
    if not paths:
        raise InputError(f"{folder} holds no corpus.jsonl and no text files ({kinds}). Name the file itself.")
    for path in skipped:
        reading.remark("other_files", shown(path.relative_to(folder)))
    for path in paths:
        name = path.relative_to(folder)
        stem = (name.with_suffix("") if name.suffix.lower() == ".gz" else name).with_suffix("")
        text = "".join(line for _, line in read_lines(path))
        yield Record(path, 1, {"id": stem.as_posix(), "file": name.as_posix(), "text": text})


def ir_dataset(source: str) -> Any:
    try:
        import ir_datasets
    except ImportError as error:
        raise InputError(f"{source} needs ir_datasets: pip install 'parse-thicket[datasets]'.") from error
    try:
        return ir_datasets.load(source.removeprefix(IR_DATASETS))
    except KeyError as error:
        raise InputError(f"{source}: ir_datasets has no such name. See ir-datasets.com.") from error


def read_ir_dataset(source: str, part: str) -> Iterator[Record]:
    """`part` is docs, queries, qrels or scoreddocs."""
    dataset = ir_dataset(source)
    if not dataset.has(part):
        raise InputError(f"{source} has no {part}. Name one of its splits, such as {source}/test.")
    try:
        for number, item in enumerate(getattr(dataset, f"{part}_iter")(), 1):
            yield Record(source, number, item._asdict())
    except (OSError, RuntimeError) as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"{source}: ir_datasets could not fetch its {part} ({cause}).") from error
