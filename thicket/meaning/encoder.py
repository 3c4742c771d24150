"""A small sentence encoder on onnxruntime, for generalization at the level of paragraphs."""

import shutil
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import ModelError
from ..onnx_models import open_session

_TOKENIZER = "tokenizer.json"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx")  # The first that the model has is used.
_WINDOW = 256  # Word pieces, as the default encoder was configured by its makers.


class Reading(NamedTuple):
    """A contextual vector for each word piece, and the character at which the piece starts."""

    vectors: np.ndarray
    starts: np.ndarray


def _hub_files(name: str, *, offline: bool) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    def fetch(file: str) -> Path:
        return Path(hf_hub_download(name, file, local_files_only=offline))

    tokenizer = fetch(_TOKENIZER)
    try:
        return tokenizer, fetch(_GRAPHS[0])
    except EntryNotFoundError as error:
        if not offline and isinstance(error, FileNotFoundError):  # No answer, as opposed to no such file.
            raise
        return tokenizer, fetch(_GRAPHS[1])


def encoder_files(name: str) -> tuple[Path, Path]:
    """The tokenizer and the graph: from a folder, else from the hub's cache, else downloaded."""
    if (folder := Path(name)).is_dir():
        graphs = [folder / graph for graph in _GRAPHS if (folder / graph).exists()]
        if not graphs or not (folder / _TOKENIZER).exists():
            raise ModelError(f"{folder} needs {_TOKENIZER} and {' or '.join(_GRAPHS)}. Run thicket fetch.")
        return folder / _TOKENIZER, graphs[0]
    try:
        try:
            return _hub_files(name, offline=True)
        except FileNotFoundError:
            return _hub_files(name, offline=False)
    except Exception as error:  # The hub client passes on the errors of whichever HTTP library it uses.
        raise ModelError(
            f"The encoder {name} could not be downloaded ({type(error).__name__}). Check its name and the "
            "network, give a folder, or use --encoder none."
        ) from error


def fetch_encoder(name: str, folder: Path) -> None:
    """Copy the encoder to a folder that `--encoder` takes on a machine with no network."""
    tokenizer, graph = encoder_files(name)
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    shutil.copyfile(tokenizer, folder / _TOKENIZER)
    shutil.copyfile(graph, folder / "onnx" / graph.name)


class Encoder:
    def __init__(self, name: str, device: str = "cpu") -> None:
        from tokenizers import Tokenizer

        tokenizer, graph = encoder_files(name)
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._session = open_session(graph, device)
        self._inputs = [given.name for given in self._session.get_inputs()]

    def read(self, text: str) -> Reading:
        """The whole text, in windows. Each runs alone: under dynamic int8 a vector depends on its batch."""
        encoding = self._tokenizer.encode(text)
        opening, *pieces, closing = encoding.ids
        parts = []
        for window in np.array_split(np.array(pieces, np.int64), -(-len(pieces) // (_WINDOW - 2)) or 1):
            ids = np.concatenate([[opening], window, [closing]])[None]
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            parts.append(self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0, 1:-1])
        return Reading(
            np.concatenate(parts), np.array([start for start, _ in encoding.offsets[1:-1]], np.int64)
        )


load_encoder = lru_cache(maxsize=4)(Encoder)
