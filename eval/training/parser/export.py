"""The trained Stanza checkpoints as ONNX graphs over lists of inputs, with their vocabularies."""

import gzip
import json
from pathlib import Path

import onnx
import torch
from stanza.models.common.vocab import VOCAB_PREFIX_SIZE
from stanza.models.depparse.trainer import Trainer as ParserTrainer
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.tokenization.trainer import Trainer as TokenizerTrainer

from thicket.syntax.spellings import letter_ids

from ..onnx_export import export_onnx, map_over_sequences
from .graphs import relation_graph, spelling_graph, tree_graph
from .lemmas import lemma_tables
from .networks import DenseTagger, DenseTokenizer


@torch.no_grad()
def export_models(data: Path, output: Path) -> None:
    tokenizer = TokenizerTrainer(model_file=str(output / "tokenize.pt"), device="cpu")
    tagger = TaggerTrainer(model_file=str(output / "pos.pt"), device="cpu")
    parser = ParserTrainer.load(str(output / "depparse.pt"), None, device="cpu")
    characters = {"characters": torch.ones(1, 5, dtype=torch.long), "features": torch.zeros(1, 5, 3)}
    axes = {name: {1: f"{name}_size"} for name in characters}
    export_onnx(DenseTokenizer(tokenizer.model), characters, axes, output / "tokenize.onnx", [])
    words = tagger.vocab["word"]._id2unit[VOCAB_PREFIX_SIZE:]
    letters = letter_ids([*words, *map(str.title, words)], tagger.vocab["char"]._unit2id)
    spelled = DenseTagger(tagger.model).eval().spelled(torch.from_numpy(letters))
    onnx.save(spelling_graph(tagger.model, spelled), output / "spellings.onnx")
    onnx.save(tree_graph(tagger.model, parser.model, spelled), output / "trees.onnx")
    onnx.save(relation_graph(parser.model), output / "relations.onnx")
    for name in ("tokenize", "spellings", "trees", "relations"):
        map_over_sequences(output / f"{name}.onnx")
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
