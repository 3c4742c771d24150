"""Training of Stanza's tokenizer, which here also splits contractions."""

import random
from collections.abc import Iterator
from pathlib import Path

import torch
from stanza.models import tokenizer as stanza_tokenizer
from stanza.models.tokenization.model import Tokenizer
from stanza.models.tokenization.vocab import Vocab
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from thicket.syntax.characters import FEATURES, character_features

from .fitting import fit, save_checkpoint
from .networks import DenseTokenizer
from .treebank import Sentence, read_paragraphs, roughen

SETTINGS = """--lang en --shorthand en_compact --emb_dim 24 --hidden_dim 48 --rnn_layers 2 --no-hierarchical
    --no_use_mwt --dropout 0.1"""
WINDOW, BATCH = 160, 24


def _characters(paragraphs: list[list[Sentence]], rough_share: float) -> tuple[str, Tensor]:
    """Running text, and for each character 1 if it ends a token and 2 if it ends a sentence too."""
    rng = random.Random(random.random())
    text, labels = [], []
    for paragraph in rng.sample(paragraphs, len(paragraphs)):
        rough, glued = rng.random() < rough_share, rng.random() < 0.15
        for sentence in paragraph:
            words = roughen(sentence, rng) if rough else sentence
            for i, word in enumerate(words, 1):
                space = word.space_after or (i == len(words) and sentence is paragraph[-1])
                space = space and not (rough and glued and word.form in ".,?")
                text.append(word.form + " " * space)
                labels += [0] * (len(word.form) - 1) + [1 + (i == len(words))] + [0] * space
    return "".join(text), torch.tensor(labels)


def train_tokenizer(data: Path, output: Path, epochs: int = 14) -> None:
    # ATIS has no punctuation and no paragraphs, so it has nothing to teach here.
    paragraphs = [p for name in ("ud-ewt", "gum/open") for p in read_paragraphs(data / name / "train.conllu")]
    vocab = Vocab([_characters(paragraphs, 0)[0]], "en")
    config = stanza_tokenizer.parse_args(SETTINGS.split())
    config |= {"feat_funcs": list(FEATURES), "feat_dim": len(FEATURES), "vocab_size": len(vocab)}
    sizes = config["emb_dim"], config["hidden_dim"]
    tokenizer = DenseTokenizer(Tokenizer(config, len(vocab), *sizes, config["dropout"], 0.0))

    def windows(source: list[list[Sentence]], rough_share: float) -> list[Tensor]:
        text, labels = _characters(source, rough_share)
        columns = torch.tensor(vocab.map(text)), torch.from_numpy(character_features(text)), labels
        return [x[: len(x) // WINDOW * WINDOW].unflatten(0, (-1, WINDOW)) for x in columns]

    def losses() -> Iterator[tuple[float, Tensor]]:
        characters, features, labels = windows(paragraphs, 0.12)
        characters = characters.masked_fill(torch.rand(characters.shape) < 0.01, vocab.unit2id("<UNK>"))
        batches = torch.randperm(len(labels)).split(BATCH)
        for i, rows in enumerate(batches):
            logits, gold = tokenizer(characters[rows], features[rows]), labels[rows]
            token = binary_cross_entropy_with_logits(logits[..., 0], (gold > 0).float())
            sentence = binary_cross_entropy_with_logits(logits[..., 1][gold > 0], gold[gold > 0] - 1.0)
            yield i / len(batches), 5 * token + sentence

    characters, features, labels = windows(read_paragraphs(data / "ud-ewt/dev.conllu"), 0)

    def after_epoch() -> str:
        save_checkpoint(output / "tokenize.pt", tokenizer.model, vocab, config, lexicon=None)
        ends = (tokenizer(characters, features) > 0).cumprod(2).bool()
        pairs = [(ends[..., level], labels > level) for level in (0, 1)]
        return "boundary F1 " + ", ".join(f"{2 * (a & b).sum() / (a.sum() + b.sum()):.4f}" for a, b in pairs)

    fit(tokenizer, losses, after_epoch, epochs=epochs, rate=8e-3)
