"""The shipped encoder, and other encoders: a tiny one built here, and a real one from the hub."""

import json
import re

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from thicket import InputError, ModelError, Reranker
from thicket.analysis.embedding import text_parts
from thicket.graph.vectors import unit_length
from thicket.meaning.encoder import load_encoder
from thicket.meaning.encoder_files import fetch_encoder
from thicket.scoring.pairing import starting_weights

WORDS = ["[CLS]", "[SEP]", "[UNK]", "query", "passage", "kettle", "leaks"]


def tiny_encoder(folder, **settings):
    """A piece's state is its one-hot vector, plus that of every later piece in its window."""
    (folder / "onnx").mkdir(parents=True)
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    nodes = [
        helper.make_node("Gather", ["table", "input_ids"], ["own"]),
        helper.make_node("CumSum", ["own", "axis"], ["states"], reverse=1),
    ]
    constants = {"table": np.eye(len(WORDS), dtype=np.float32), "axis": np.array(1)}
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "n"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8),
        folder / "onnx/model.onnx",
    )
    files = {
        "pooling": "1_Pooling/config.json",
        "prompts": "config_sentence_transformers.json",
        "length": "sentence_bert_config.json",
    }
    for name, content in settings.items():
        (folder / files[name]).parent.mkdir(exist_ok=True)
        (folder / files[name]).write_text(json.dumps(content))
    return str(folder)


CLS = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}


@pytest.mark.parametrize(
    ("settings", "question", "counts"),
    [
        ({}, False, [1, 4, 0, 0, 0, 2, 3]),
        ({"pooling": CLS}, False, [1, 1, 0, 0, 0, 1, 1]),
        ({"pooling": {"pooling_mode": "lasttoken"}}, False, [0, 1, 0, 0, 0, 0, 0]),
        (
            {"pooling": CLS, "prompts": {"prompts": {"query": "query ", "document": "passage "}}},
            True,
            [1, 1, 0, 1, 0, 1, 1],
        ),
        (
            {"pooling": CLS, "prompts": {"prompts": {"query": "query ", "document": "passage "}}},
            False,
            [1, 1, 0, 0, 1, 1, 1],
        ),
        ({"pooling": CLS, "length": {"max_seq_length": 3}}, False, [2, 2, 0, 0, 0, 1, 1]),
    ],
)
def test_another_encoder_is_read_with_its_own_pooling_prompts_and_length(
    tmp_path, settings, question, counts
):
    encoding = load_encoder(tiny_encoder(tmp_path, **settings)).encode("kettle leaks", question=question)
    assert unit_length(encoding.vector) == pytest.approx(unit_length(np.array(counts, float)), abs=1e-6)
    assert encoding.spans.tolist() == [[0, 6], [7, 12]]


def test_a_question_gets_its_prompt_even_if_the_same_text_was_a_passage(tmp_path):
    plain = tiny_encoder(tmp_path / "plain", pooling=CLS)
    prompted = tiny_encoder(tmp_path / "prompted", pooling=CLS, prompts={"prompts": {"query": "query "}})
    scores = []
    for encoder in (plain, prompted):
        reranker = Reranker(encoder=encoder, weights=starting_weights(encoder))
        scores += reranker.score(reranker.analyse("kettle leaks"), ["kettle leaks"])
    assert scores[1] < scores[0]


def test_weights_refuse_an_encoder_with_other_files(tmp_path):
    weights = starting_weights(tiny_encoder(tmp_path / "one"))
    with pytest.raises(InputError, match="thicket-eval train"):
        Reranker(encoder=tiny_encoder(tmp_path / "other", pooling=CLS), weights=weights).score(
            "kettle", ["leaks"]
        )


def test_a_hub_encoder_is_pinned_and_its_copy_is_the_same_encoder(tmp_path):
    name = "Xenova/all-MiniLM-L6-v2"
    weights = starting_weights(name)
    assert re.fullmatch(name + "@[0-9a-f]{40}", weights.encoder)
    fetch_encoder(name, tmp_path)
    hub, copy = (Reranker(encoder=encoder, weights=weights) for encoder in (name, tmp_path))
    assert hub.analyser.pipeline.encoder == weights.encoder
    job = "Why is my kettle dripping?", ["Trains leave hourly.", "A worn seal makes it leak."]
    assert hub.score(*job) == copy.score(*job) == sorted(hub.score(*job))


def test_a_missing_encoder_names_the_way_out():
    with pytest.raises(ModelError, match="--encoder none"):
        starting_weights("not a/model name/at all")


def test_the_shipped_text_vector_is_its_base_models_less_a_constant():
    peers = pytest.importorskip("sentence_transformers", reason="needs the peers extra")
    from thicket_eval.training.encoder.network import BASE, REVISION

    texts = [
        "My kettle leaks around the lid.",
        "Trains to the coast leave every hour. " * 20,
        "How do I pay?",
    ]
    theirs = peers.SentenceTransformer(BASE, revision=REVISION, model_kwargs={"dtype": "float32"}).encode(
        texts, normalize_embeddings=True
    )
    encoder = load_encoder("compact")
    ours = np.array([encoder._run(np.array([encoder._tokenizer.encode(text).ids]))[3] for text in texts])
    assert (unit_length(ours[1:] - ours[0]) * unit_length(theirs[1:] - theirs[0])).sum(1).min() > 0.98


@pytest.mark.parametrize(
    "text", ["One two. " * 900, "x" * 9000, "word " * 2000, "語" * 5000, "<p>Two</p>" * 700]
)
def test_parts_are_bounded_and_lose_nothing(text):
    parts = list(text_parts(text))
    assert all(0 < len(part.text) <= 2000 for part in parts)
    assert "".join(part.text for part in parts).replace(" ", "") == re.sub(
        "[Tt]wo", "2", re.sub(" |</?p>", "", text)
    )
