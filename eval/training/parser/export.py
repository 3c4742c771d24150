"""The trained Stanza checkpoints as int8 ONNX graphs over a list of sentences, with their vocabularies."""

import gzip
import json
from pathlib import Path

import torch
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from stanza.models.depparse.trainer import Trainer as ParserTrainer
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.tokenization.trainer import Trainer as TokenizerTrainer
from torch import Tensor, nn

from ..onnx_export import export_onnx, map_over_sequences
from .lemmas import lemma_tables
from .networks import DenseParser, DenseTagger, DenseTokenizer


class SentenceTagger(nn.Module):
    def __init__(self, tagger: DenseTagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, words: Tensor, spellings: Tensor) -> tuple[Tensor, ...]:
        return tuple(x.argmax(2) for x in self.tagger(words, spellings, torch.arange(words.shape[1])[None]))


class SentenceParser(nn.Module):
    def __init__(self, parser: DenseParser) -> None:
        super().__init__()
        self.parser = parser

    def forward(self, words: Tensor, upos: Tensor, xpos: Tensor) -> tuple[Tensor, Tensor]:
        """Arc scores and each arc's best relation, both [word, head]."""
        arcs, dependents, heads = (x[0] for x in self.parser(words, upos, xpos))
        size, _, relations = self.parser.model.deprel.scorer.W_bilin.weight.shape
        return arcs, (heads @ dependents.reshape(-1, size, relations)).argmax(2)


def _export(network: nn.Module, inputs: dict[str, Tensor], path: Path, *, int8: bool = True) -> None:
    axes = {
        name: {0: "words", 1: "letters"} if name == "spellings" else {1: f"{name}_size"} for name in inputs
    }
    export_onnx(network, inputs, axes, path, ["LSTM", "MatMul", "Gather"] if int8 else [])
    map_over_sequences(path)


def export_models(data: Path, output: Path) -> None:
    tokenizer = TokenizerTrainer(model_file=str(output / "tokenize.pt"), device="cpu")
    tagger = TaggerTrainer(model_file=str(output / "pos.pt"), device="cpu")
    parser = ParserTrainer.load(str(output / "depparse.pt"), None, device="cpu")
    row = torch.ones(1, 5, dtype=torch.long)
    characters = {"characters": row, "features": torch.zeros(1, 5, 3)}
    _export(DenseTokenizer(tokenizer.model), characters, output / "tokenize.onnx", int8=False)
    spelled = {"words": row, "spellings": torch.ones(5, 7, dtype=torch.long)}
    _export(SentenceTagger(DenseTagger(tagger.model)), spelled, output / "pos.onnx")
    tagged = {"words": row, "upos": row + 1, "xpos": row + 2}
    _export(SentenceParser(DenseParser(parser.model)), tagged, output / "depparse.onnx")
    lexicon = {
        "characters": tokenizer.vocab._id2unit,
        "letters": tagger.vocab["char"]._id2unit,
        "words": tagger.vocab["word"]._id2unit,
        "upos": tagger.vocab["upos"]._id2unit,
        "xpos": tagger.vocab["xpos"]._id2unit,
        "deprels": parser.vocab["deprel"]._id2unit[VOCAB_PREFIX_SIZE:],
        **lemma_tables(data, output),
    }
    (output / "lexicon.json.gz").write_bytes(gzip.compress(json.dumps(lexicon).encode(), mtime=0))
