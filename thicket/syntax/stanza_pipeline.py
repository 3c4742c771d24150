"""Any Stanza models, published or the user's own, run by Stanza's pipeline with a compiled tree decoder."""

import threading
from pathlib import Path
from typing import Any

import numpy as np
import stanza
from stanza.models.depparse.model import GraphParser
from stanza.pipeline.depparse_processor import DepparseProcessor
from stanza.pipeline.processor import register_processor
from stanza.resources.common import DEFAULT_MODEL_DIR

from ..errors import ModelError
from ..graph import Parse
from .cleaning import Paragraph, clean_paragraphs
from .sentences import Token, Tree, gather, short_sentences
from .spanning_tree import best_heads

_STAGES = ("tokenize", "pos", "lemma", "depparse")
_NO_RESOURCES = Path(__file__).parents[1] / "models/parser/resources.json"


def _decode(relations: Any, _: int, scores: list[np.ndarray], sizes: list[int], **__: Any) -> list[list[Any]]:
    trees = []
    for arcs, labels, size in zip(scores[0], scores[1], sizes, strict=True):
        heads = best_heads(np.ascontiguousarray(arcs[:size, :size])).tolist()
        trees.append([[heads[word], relations.id2unit(labels[word, heads[word]])] for word in range(1, size)])
    return trees


@register_processor("depparse")
class CompiledDepparse(DepparseProcessor):
    """Stanza's stage. Only a pipeline built with `depparse_compiled=True` gets our decoder."""

    def _set_up_model(self, config: dict[str, Any], pipeline: Any, device: Any) -> None:
        super()._set_up_model(config, pipeline, device)
        if config.get("compiled") and isinstance(self._trainer.model, GraphParser):
            self._trainer.model.decode_graph_predictions = _decode


def folder_options(folder: Path) -> dict[str, Any]:
    """For a folder of tokenize.pt, pos.pt, lemma.pt and depparse.pt, or for one in Stanza's layout."""
    if (folder / "resources.json").exists() and (folder / "en").is_dir():
        return {"dir": str(folder), "processors": ",".join(_STAGES), "download_method": None}
    if missing := [f"{stage}.pt" for stage in _STAGES if not (folder / f"{stage}.pt").exists()]:
        raise ModelError(f"{folder} lacks {', '.join(missing)}. Give a folder of Stanza models.")
    stages = [stage for stage in ("tokenize", "mwt", *_STAGES[1:]) if (folder / f"{stage}.pt").exists()]
    options: dict[str, Any] = {f"{stage}_model_path": str(folder / f"{stage}.pt") for stage in stages}
    for extra in ("pretrain", "forward_charlm", "backward_charlm"):
        if (folder / f"{extra}.pt").exists():
            options |= {f"{stage}_{extra}_path": str(folder / f"{extra}.pt") for stage in stages}
    return options | {
        "processors": ",".join(stages),
        "resources_filepath": str(_NO_RESOURCES),
        "allow_unknown_language": True,
        "download_method": None,
    }


def package_options(package: str) -> dict[str, Any]:
    return {
        "dir": DEFAULT_MODEL_DIR,
        "package": package,
        "processors": ",".join(_STAGES),
        "download_method": "reuse_resources",
    }


class StanzaParser:
    def __init__(self, options: dict[str, Any], device: str = "cpu") -> None:
        self._lock = threading.Lock()  # Stanza's pipelines are not safe to share between threads.
        try:
            self._pipeline = stanza.Pipeline(
                "en", device=device, depparse_compiled=True, logging_level="ERROR", **options
            )
        except Exception as error:  # Network, file and torch errors all surface here as they are.
            cause = " ".join(str(error).split())[:200]
            raise ModelError(
                f"Stanza's models could not be loaded ({cause}). Try --parser compact."
            ) from error
        if missing := [stage for stage in _STAGES if stage not in self._pipeline.processors]:
            raise ModelError(f"This Stanza package has no {', '.join(missing)} model. Try stanza:default.")

    def parse(self, text: str) -> Parse:
        paragraphs = list(clean_paragraphs(text))
        if not paragraphs:
            return gather(text, [])
        stages = self._pipeline.processors
        with self._lock:
            documents = self._pipeline.bulk_process(
                [paragraph.text for paragraph in paragraphs],
                processors=[s for s in ("tokenize", "mwt") if s in stages],
            )
            sentences = [
                piece
                for paragraph, document in zip(paragraphs, documents, strict=True)
                for sentence in document.sentences
                for piece in short_sentences([_token(word, paragraph) for word in sentence.words])
            ]
            document = stanza.Document(
                [[{"id": i, "text": token.form} for i, token in enumerate(s, 1)] for s in sentences]
            )
            for stage in _STAGES[1:]:
                document = stages[stage].process(document)
        return gather(text, map(_tree, sentences, document.sentences))


def _token(word: Any, paragraph: Paragraph) -> Token:
    # A word of a multi-word token has offsets only if it spells its part of the token.
    span = word if word.start_char is not None else word.parent
    return Token(word.text, *paragraph.span(span.start_char, span.end_char))


def _tree(tokens: Any, sentence: Any) -> Tree:
    rows = [(w.lemma or w.text, w.upos, w.xpos or "_", w.head, w.deprel) for w in sentence.words]
    return Tree(tokens, *zip(*rows, strict=True))
