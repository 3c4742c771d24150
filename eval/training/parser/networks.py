"""Stanza's three networks, called on batches whose rows have one length.

Without padding torch uses its fused LSTM, which trains several times faster on a CPU than Stanza's packed
sequences do. The weights stay in Stanza's own modules.
"""

from typing import Any

import torch
from torch import Tensor, nn


def _highway(stack: Any, x: Tensor) -> Tensor:
    for lstm, gate, highway in zip(stack.lstm, stack.gate, stack.highway, strict=True):
        x = nn.functional.dropout(x, stack.dropout, stack.training)
        x = lstm.lstm(x)[0] + torch.sigmoid(gate(x)) * torch.tanh(highway(x))
    return nn.functional.dropout(x, stack.dropout, stack.training)


def _with_bias(x: Tensor) -> Tensor:
    return torch.cat([x, torch.ones_like(x[..., :1])], -1)


class Dense(nn.Module):
    def __init__(self, stanza_model: Any) -> None:
        super().__init__()
        self.model = stanza_model


class DenseTokenizer(Dense):
    def forward(self, characters: Tensor, features: Tensor) -> Tensor:
        """For each character, the logits of ending a token and of ending a sentence."""
        model = self.model
        x = model.rnn(torch.cat([model.dropout(model.embeddings(characters)), features], 2))[0]
        return torch.cat([model.tok_clf(x), model.sent_clf(x)], 2)


class DenseTagger(Dense):
    def forward(self, words: Tensor, spellings: Tensor, spelling_of: Tensor) -> tuple[Tensor, Tensor]:
        """UPOS and XPOS logits. `spellings` holds each distinct word's characters, padded with 0."""
        model, spelled = self.model, self.spelled(spellings)
        x = torch.cat([model.word_emb(words), nn.functional.embedding(spelling_of, spelled)], 2)
        hidden = torch.relu(model.upos_hid(_highway(model.taggerlstm, x)))
        return model.upos_clf(hidden), model.tag_clf["xpos"](hidden)

    def spelled(self, spellings: Tensor) -> Tensor:
        characters = self.model.charmodel
        states = characters.charlstm.lstm(characters.char_emb(spellings))[0]
        attention = torch.sigmoid(characters.char_attn(states)) * (spellings > 0).unsqueeze(2)
        return self.model.trans_char((states * attention).sum(1))


class DenseParser(Dense):
    def forward(self, words: Tensor, upos: Tensor, xpos: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Arc scores [word, head], and the two factors whose product scores an arc's relations."""
        model = self.model
        embedded = model.word_emb(words)
        # The lemma vocabulary is empty and its embedding zero: parsing does not wait for lemmas.
        x = torch.cat([embedded, torch.zeros_like(embedded), model.upos_emb(upos) + model.xpos_emb(xpos)], 2)
        x = _highway(model.parserlstm, x)
        factors = []
        for scorer in (model.unlabeled, model.deprel):
            dependent, head = (_with_bias(scorer.dropout(torch.relu(w(x)))) for w in (scorer.W1, scorer.W2))
            factors += [dependent @ scorer.scorer.W_bilin.weight.flatten(1), head]
        return factors[0] @ factors[1].transpose(1, 2), factors[2], factors[3]


def relation_scores(dependents: Tensor, heads: Tensor) -> Tensor:
    """Relation logits of each word under the head whose factor stands in its row of `heads`."""
    return (dependents.unflatten(2, (heads.shape[2], -1)) * heads.unsqueeze(3)).sum(2)
