"""Training of Stanza's tagger and of its biaffine parser, which learns from the tagger's own mistakes."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from stanza.models import parser as stanza_parser
from stanza.models import tagger as stanza_tagger
from stanza.models.common.vocab import EMPTY_ID, ROOT_ID, UNK_ID, VOCAB_PREFIX_SIZE, CharVocab
from stanza.models.depparse.model import GraphParser
from stanza.models.pos.model import Tagger
from stanza.models.pos.tag_columns import tag_columns_from_args, tag_columns_to_config
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.pos.vocab import FeatureVocab, MultiVocab, WordVocab
from torch import Tensor
from torch.nn.functional import cross_entropy

from thicket.syntax.spellings import LONGEST_SPELLING, letter_ids

from .fitting import equal_length_batches, fit, save_checkpoint, seeded_vocabulary
from .networks import DenseParser, DenseTagger, relation_scores
from .treebank import Sentence, read_paragraphs, roughen, training_sentences

COMMON = "--lang en --shorthand en_compact --no_pretrain"
TAGGER = """--hidden_dim 96 --num_layers 2 --char_hidden_dim 64 --char_emb_dim 24 --transformed_dim 48
    --word_emb_dim 48 --deep_biaff_hidden_dim 96 --share_hid --dropout 0.2"""
PARSER = """--hidden_dim 128 --num_layers 3 --no_char --word_emb_dim 48 --tag_emb_dim 40 --no_ufeats
    --deep_biaff_hidden_dim 72 --no_linearization --no_distance --dropout 0.18"""
ROUGH_SHARE = 0.2
WORD_DROPOUT = 0.08
BATCH_WORDS = 700


def _vocabularies(sentences: list[Sentence], words: Any) -> dict[str, Any]:
    return {
        "word": words,
        "char": CharVocab(sentences, "en", cutoff=5),
        "upos": WordVocab(sentences, "en", idx=2),
        "xpos": WordVocab(sentences, "en", idx=3, ignore=["_"]),
        "feats": FeatureVocab([[["_"]]], "en"),
    }


def _ids(vocabulary: Any, batch: list[Sentence], column: str) -> Tensor:
    return torch.tensor([vocabulary.map([getattr(word, column) for word in row]) for row in batch])


def _word_ids(network: Any, batch: list[Sentence]) -> Tensor:
    ids = _ids(network.model.vocab["word"], batch, "form")
    return ids.masked_fill(torch.rand(ids.shape) < WORD_DROPOUT, UNK_ID) if network.training else ids


def _rough(sentences: list[Sentence]) -> list[Sentence]:
    rng = random.Random(random.random())
    return [roughen(s, rng) if rng.random() < ROUGH_SHARE else s for s in sentences]


def _dev(data: Path) -> list[Sentence]:
    return [s for paragraph in read_paragraphs(data / "ud-ewt/dev.conllu") for s in paragraph]


def _tag(tagger: DenseTagger, batch: list[Sentence]) -> tuple[Tensor, Tensor]:
    forms: dict[str, int] = {}
    spelling_of = [[forms.setdefault(w.form[:LONGEST_SPELLING], len(forms)) for w in row] for row in batch]
    spellings = letter_ids(list(forms), tagger.model.vocab["char"]._unit2id)
    return tagger(_word_ids(tagger, batch), torch.tensor(spellings), torch.tensor(spelling_of))


def train_tagger(data: Path, output: Path, epochs: int = 12) -> None:
    sentences, dev = training_sentences(data), _dev(data)
    config = stanza_tagger.parse_args(f"{COMMON} {TAGGER}".split())
    words, embedding = seeded_vocabulary(sentences, config["word_emb_dim"])
    vocab = MultiVocab(_vocabularies(sentences, words))
    tagger = DenseTagger(Tagger(config, vocab, share_hid=True))
    tagger.model.word_emb = embedding
    config["tag_columns"] = tag_columns_to_config(tag_columns_from_args(config))

    def losses() -> Iterator[tuple[float, Tensor]]:
        batches = equal_length_batches(_rough(sentences), len, BATCH_WORDS)
        for i, batch in enumerate(batches):
            summed = [
                cross_entropy(
                    logits.flatten(0, 1),
                    _ids(vocab[column], batch, column).flatten(),
                    ignore_index=EMPTY_ID,
                    reduction="sum",
                )
                for logits, column in zip(_tag(tagger, batch), ("upos", "xpos"), strict=True)
            ]
            yield i / len(batches), (summed[0] + summed[1]) / BATCH_WORDS

    def after_epoch() -> str:
        save_checkpoint(output / "pos.pt", tagger.model, vocab, config)
        hits = [
            (_tag(tagger, batch)[0].argmax(2) == _ids(vocab["upos"], batch, "upos")).flatten()
            for batch in equal_length_batches(dev, len, 2000)
        ]
        return f"UPOS {torch.cat(hits).float().mean():.4f} on gold tokens"

    fit(tagger, losses, after_epoch, epochs=epochs, rate=5e-3)


@torch.no_grad()
def _retagged(tagger: DenseTagger, sentences: list[Sentence]) -> list[Sentence]:
    vocab, result = tagger.model.vocab, []
    for batch in equal_length_batches(sentences, len, 3000):
        upos, xpos = (logits.argmax(2).tolist() for logits in _tag(tagger, batch))
        for row, coarse, fine in zip(batch, upos, xpos, strict=True):
            tags = zip(row, vocab["upos"].unmap(coarse), vocab["xpos"].unmap(fine), strict=True)
            result.append([word._replace(upos=u, xpos=x) for word, u, x in tags])
    return result


def _parse(parser: DenseParser, batch: list[Sentence]) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Arc logits, gold heads, relation logits under the gold heads, and gold relations."""
    vocab = parser.model.vocab
    inputs = [
        _word_ids(parser, batch),
        _ids(vocab["upos"], batch, "upos"),
        _ids(vocab["xpos"], batch, "xpos"),
    ]
    arcs, dependents, governors = parser(*(torch.nn.functional.pad(x, (1, 0), value=ROOT_ID) for x in inputs))
    heads = torch.tensor([[word.head for word in row] for row in batch])
    chosen = governors.gather(1, heads.unsqueeze(2).expand(-1, -1, governors.shape[2]))
    relations = _ids(vocab["deprel"], batch, "deprel") - VOCAB_PREFIX_SIZE
    arcs = arcs.masked_fill(torch.eye(arcs.shape[1], dtype=torch.bool), -1e9)
    return arcs[:, 1:], heads, relation_scores(dependents[:, 1:], chosen), relations


def train_parser(data: Path, output: Path, epochs: int = 16) -> None:
    sentences = training_sentences(data)
    tagger = DenseTagger(TaggerTrainer(model_file=str(output / "pos.pt"), device="cpu").model)
    dev = _retagged(tagger.eval(), _dev(data))
    # With dropout on, the tagger errs on its own training text about as often as it does on new text.
    versions = [_retagged(tagger.train(), _rough(sentences)) for _ in range(3)]
    config = stanza_parser.parse_args(f"{COMMON} {PARSER}".split())
    words, embedding = seeded_vocabulary(sentences, config["word_emb_dim"])
    more = {"lemma": WordVocab([], "en"), "deprel": WordVocab(sentences, "en", idx=5)}
    vocab = MultiVocab(_vocabularies(sentences, words) | more)
    parser = DenseParser(GraphParser(config, vocab))
    parser.model.word_emb = embedding
    for name, value in parser.model.named_parameters():
        if "W_bilin" in name or name.startswith("lemma_emb"):
            torch.nn.init.zeros_(value)

    def losses() -> Iterator[tuple[float, Tensor]]:
        versions.append(versions.pop(0))
        batches = equal_length_batches([s for s in versions[0] if len(s) <= 70], len, BATCH_WORDS)
        for i, batch in enumerate(batches):
            arcs, heads, logits, relations = (x.flatten(0, 1) for x in _parse(parser, batch))
            loss = cross_entropy(arcs, heads) + cross_entropy(logits, relations)
            yield i / len(batches), loss * len(heads) / BATCH_WORDS

    def after_epoch() -> str:
        save_checkpoint(output / "depparse.pt", parser.model, vocab, config, model_type="graph")
        parsed = (_parse(parser, batch) for batch in equal_length_batches(dev, len, 2000))
        hits = [((a.argmax(2) == h) & (logits.argmax(2) == r)).flatten() for a, h, logits, r in parsed]
        return f"LAS {torch.cat(hits).float().mean():.4f} on gold tokens"

    fit(parser, losses, after_epoch, epochs=epochs, rate=3e-3)
