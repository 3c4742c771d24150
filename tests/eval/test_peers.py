import re
import sys

import pytest
from thicket_eval.peers import BiEncoderPeer, CrossEncoderPeer

from thicket import ModelError

from .conftest import PASSAGES, QUESTIONS

QUESTION, TEXTS = QUESTIONS["1"], [*PASSAGES.values(), "Keys."]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """An untrained BERT of a few thousand weights."""
    pytest.importorskip("sentence_transformers")
    import transformers

    folder = tmp_path_factory.mktemp("models") / "tiny"
    folder.mkdir()
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(re.findall(r"\w+", str(TEXTS).lower()))),
    ]
    (folder / "vocab.txt").write_text("\n".join(words))
    transformers.set_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(words), num_labels=1, initializer_range=0.5, **sizes)
    transformers.BertForSequenceClassification(config).save_pretrained(folder)
    transformers.BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("kind", [CrossEncoderPeer, BiEncoderPeer])
def test_scores_come_back_in_the_callers_order(tiny, kind):
    scores, alone = kind(tiny, batch_size=2).score(QUESTION, TEXTS), kind(tiny)
    assert scores == pytest.approx([alone.score(QUESTION, [text])[0] for text in TEXTS], abs=1e-4)
    assert len({round(score, 4) for score in scores}) == len(TEXTS)
    assert alone.score(QUESTION, []) == []


def test_a_bi_encoder_remembers_its_passages(tiny, monkeypatch):
    peer = BiEncoderPeer(tiny)
    first = peer.score(TEXTS[0], TEXTS)
    monkeypatch.setattr(peer.model, "encode_document", None)
    assert peer.score(TEXTS[0], TEXTS) == first
    assert first[0] == pytest.approx(1, abs=1e-5)


def test_peers_join_an_evaluation(tiny, command, desk):
    report = command("run desk --json --output out --cross-encoder", tiny, "--bi-encoder", tiny).json
    assert list(report["systems"]) == ["bm25", "thicket", "cross:tiny", "bi:tiny"]
    assert (desk.parent / "out" / "runs" / "cross-tiny.run").is_file()


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ModelError, match=r"parse-thicket\[peers\]") as raised:
        CrossEncoderPeer("any")
    assert isinstance(raised.value.__cause__, ImportError)
