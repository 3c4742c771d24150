import pytest

from .examples import PASSAGES, QUESTION, served

pytest.importorskip("pyterrier")

import pandas as pd
import pyterrier as pt

from thicket.integrations.pyterrier import ThicketTransformer

TOPICS = pd.DataFrame({"qid": ["k", "b"], "query": [QUESTION, "Where does bread rise faster?"]})


def results():
    """The two questions' rows alternate, and share index labels."""
    rows = [
        {
            "qid": qid,
            "query": query,
            "docno": f"d{n}",
            "text": text,
            "score": -n,
            "rank": n,
            "note": qid + str(n),
        }
        for n, text in enumerate(PASSAGES)
        for qid, query in TOPICS.values
    ]
    return pd.DataFrame(rows, index=[0, 0, 1, 1, 2, 2])


def test_reorders_each_question_and_keeps_other_columns(reranker):
    given = results()
    ranked = ThicketTransformer(encoder="none", explain=True)(given)
    kettle = ranked[ranked["qid"] == "k"]
    assert kettle[["docno", "rank", "note"]].values.tolist() == [
        ["d2", 0, "k2"],
        ["d1", 1, "k1"],
        ["d0", 2, "k0"],
    ]
    assert kettle["score"].tolist() == served(reranker)[::-1]
    assert ranked[ranked["rank"] == 0]["note"].tolist() == ["k2", "b0"]
    assert [told["passage"] for told in ranked["explanation"]] == ranked["text"].tolist()
    assert given.equals(results())


def test_runs_in_an_experiment():
    first = pt.Transformer.from_df(results().reset_index(drop=True))
    qrels = pd.DataFrame({"qid": ["k", "b"], "docno": ["d2", "d0"], "label": [1, 1]})
    systems = [first, first % 3 >> ThicketTransformer(encoder="none")]
    assert pt.Experiment(systems, TOPICS, qrels, ["P_1"])["P_1"].tolist() == [0.5, 1.0]


def test_blend_another_text_column_and_a_missing_text():
    frame = results().rename(columns={"text": "body"})
    frame.loc[frame["docno"] == "d2", "body"] = None
    ranked = ThicketTransformer(encoder="none", blend=1, text_field="body")(frame[::-1])
    assert ranked["docno"].tolist() == ["d0", "d1", "d2"] * 2


def test_can_be_inspected():
    transformer, columns = ThicketTransformer(encoder="none"), ["qid", "query", "docno", "text"]
    assert pt.inspect.transformer_outputs(transformer, columns) == [*columns, "score", "rank"]
    with pytest.raises(pt.validate.InputValidationError, match="text"):
        transformer(results().drop(columns="text"))


def test_a_grid_search_tunes_the_blend():
    transformer = ThicketTransformer(encoder="none", blend=1)
    pipeline = pt.Transformer.from_df(results().reset_index(drop=True)) >> transformer
    qrels = pd.DataFrame({"qid": ["k", "b"], "docno": ["d2", "d0"], "label": [1, 1]})
    pt.GridSearch(pipeline, {transformer: {"blend": [1, 0]}}, TOPICS, qrels, "P_1")
    assert transformer.blend == 0 and "blend=0" in repr(transformer)


def test_the_question_is_read_as_it_was_written():
    rewritten = results()
    for rewrite in ("bread warm kitchen", "#combine(bread rises)"):
        rewritten = pt.apply.query(lambda _, rewrite=rewrite: rewrite)(rewritten.reset_index(drop=True))
    for query_field, best in ((None, "d2"), ("query", "d0")):
        ranked = ThicketTransformer(encoder="none", query_field=query_field, top_n=1)(rewritten)
        assert ranked[ranked["qid"] == "k"]["docno"].tolist() == [best]
