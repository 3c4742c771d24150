"""Where an encoder's files are, and what they say of how to use it."""

import json
import shutil
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import ModelError
from ..settings import DEFAULT_ENCODER, MODELS
from .words import CONDITIONS_FILE, TOKENIZER_FILE, VECTORS_FILE

COMPACT_GRAPH = "encoder.onnx.zst"
_TOKENIZER = "tokenizer.json"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx")  # The first that the model has is used.
# The settings, where sentence-transformers keeps them.
_POOLING, _PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_LENGTHS = {"sentence_bert_config.json": "max_seq_length", "tokenizer_config.json": "model_max_length"}
_SETTINGS = _POOLING, _PROMPTS, *_LENGTHS
_LONGEST = 512  # A part of a text seldom has more pieces, and attention's memory grows with their square.


class EncoderFiles(NamedTuple):
    name: str  # For a hub model, NAME@REVISION.
    paths: dict[str, Path]

    @property
    def graph(self) -> Path:
        return next(path for name, path in self.paths.items() if ".onnx" in name)

    def pooling(self) -> str:
        settings = self._settings(_POOLING)
        flagged = [
            key.split("_")[2] for key, on in settings.items() if key.startswith("pooling_mode_") and on
        ]
        mode = settings.get("pooling_mode") or " and ".join(flagged) or "mean"
        if mode not in ("cls", "mean", "max", "lasttoken"):
            raise ModelError(
                f"{self.name} pools by {mode}. Choose one that pools by cls, mean, max or last token."
            )
        return mode

    def prompts(self) -> tuple[str, str]:
        """A passage's, and a question's."""
        prompts = self._settings(_PROMPTS).get("prompts") or {}
        return prompts.get("document") or prompts.get("passage") or "", prompts.get("query") or ""

    def length(self) -> int:
        return int(
            min(_LONGEST, *(self._settings(file).get(key) or _LONGEST for file, key in _LENGTHS.items()))
        )

    def _settings(self, file: str) -> dict[str, Any]:
        try:
            return dict(json.loads(self.paths[file].read_bytes())) if file in self.paths else {}
        except (ValueError, TypeError) as error:
            raise ModelError(f"{self.paths[file]} is not a JSON object. Fetch the encoder again.") from error


def is_compact(name: str) -> bool:
    """The shipped encoder, or a folder with a copy of it."""
    return name == DEFAULT_ENCODER or (Path(name) / COMPACT_GRAPH).is_file()


def encoder_files(name: str) -> EncoderFiles:
    """From the package, a folder or the hub's cache, else downloaded."""
    folder = MODELS if name == DEFAULT_ENCODER else Path(name)
    if is_compact(name):
        return EncoderFiles(DEFAULT_ENCODER, {COMPACT_GRAPH: folder / COMPACT_GRAPH})
    if not folder.is_dir():
        folder = _snapshot(name)
        name = f"{name.partition('@')[0]}@{folder.name}"
    graphs = [graph for graph in _GRAPHS if (folder / graph).exists()]
    if not graphs or not (folder / _TOKENIZER).exists():
        raise ModelError(f"{name} needs {_TOKENIZER} and {' or '.join(_GRAPHS)}. Export it to ONNX first.")
    files = _TOKENIZER, graphs[0], *_SETTINGS
    return EncoderFiles(name, {file: folder / file for file in files if (folder / file).exists()})


@lru_cache(maxsize=8)
def _snapshot(name: str) -> Path:
    """The folder of one revision. Once a model is in the cache, the hub is not asked for a newer one."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import EntryNotFoundError

    repository, _, revision = name.partition("@")

    def has(file: str, revision: str | None) -> Path | None:
        # The cache also remembers that a revision lacks a file.
        known = try_to_load_from_cache(repository, file, revision=revision)
        try:
            known = known or hf_hub_download(repository, file, revision=revision)
        except EntryNotFoundError as error:
            # No answer, as opposed to no such file. A mirror says the latter with a bare 404.
            status = getattr(getattr(error.__cause__, "response", None), "status_code", None)
            if isinstance(error, FileNotFoundError) and status != 404:
                raise
        return Path(known) if isinstance(known, str) else None

    try:
        if not (found := has(_TOKENIZER, revision or None)):
            raise FileNotFoundError(_TOKENIZER)
        for choices in (_GRAPHS, *([file] for file in _SETTINGS)):
            any(has(file, found.parent.name) for file in choices)
    except Exception as error:  # The hub client passes on the errors of whichever HTTP library it uses.
        raise ModelError(
            f"The encoder {name} could not be downloaded ({type(error).__name__}). Check its name and the "
            f"network, give a folder, or use --encoder {DEFAULT_ENCODER} or --encoder none."
        ) from error
    return found.parent


@lru_cache(maxsize=8)
def encoder_checksum(name: str) -> int:
    """Equal for encoders whose vectors can be compared."""
    checksum = 0
    static = VECTORS_FILE, TOKENIZER_FILE, CONDITIONS_FILE
    for path in static if name == "none" else encoder_files(name).paths.values():
        try:
            checksum = zlib.crc32(path.read_bytes(), checksum)
        except OSError as error:
            raise ModelError(f"{path} cannot be read: {error.strerror}. Install it again.") from error
    return checksum


def fetch_encoder(name: str, folder: Path) -> None:
    """Copy the encoder to a folder that `--encoder` takes on a machine with no network."""
    for file, path in encoder_files(name).paths.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / file)
