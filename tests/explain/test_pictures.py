from xml.etree import ElementTree

import pytest

from thicket.explain.render import explanation_html, thicket_html, thicket_svg
from thicket.explain.render.picture import traced_svg
from thicket.graph import Arc, ArcKind

from .examples import (
    CONTROLS,
    IT_WHISTLES,
    KETTLE_BY_TOASTER,
    LONG_PASSAGE,
    MARKUP,
    WHICH_KETTLE,
    buried,
    linked_by_pronoun,
    thicket,
)


def groups(svg, *classes):
    return [g for g in ElementTree.fromstring(svg).iter() if set(classes) <= set(g.get("class", "").split())]


def test_every_word_dependency_and_unit_is_drawn(reranker):
    analysed = reranker.analyse(LONG_PASSAGE)
    svg, parse = thicket_svg(analysed), analysed.parse
    assert [word.find("{*}text").text for word in groups(svg, "word")] == list(parse.forms)
    assert len(groups(svg, "dependency")) == sum(name not in ("root", "punct") for name in parse.deprels)
    assert len(groups(svg, "unit")) == len(analysed.units)
    assert sum(line.find("{*}title").text.count("→") for line in groups(svg, "arc")) == len(
        set(analysed.arcs)
    )


def test_each_kind_of_arc_has_its_own_colour():
    arcs = [Arc(kind, 6, 1) for kind in ArcKind if kind != ArcKind.RHETORIC]
    svg = thicket_svg(thicket(KETTLE_BY_TOASTER, IT_WHISTLES, arcs=arcs))
    assert len({groups(svg, "arc", kind.name.lower())[0].get("stroke") for kind in ArcKind}) == len(ArcKind)


def test_the_common_subgraph_is_lit_in_both_texts():
    question, passage = (
        traced_svg(trace, range(len(trace.thicket.parse.sentences)), "")
        for trace in linked_by_pronoun().traces
    )
    assert [word.find("{*}text").text for word in groups(question, "linked")] == ["kettle", "whistles"]
    assert [word.find("{*}text").text for word in groups(passage, "linked")] == ["kettle", "It", "whistles"]
    assert len(groups(question, "dependency", "lit")) == len(groups(passage, "dependency", "lit")) == 1
    assert [line.get("class") for line in groups(passage, "arc", "lit")] == ["arc coreference lit"]


@pytest.mark.parametrize(
    "text",
    ["", " \n", "?", f"A {MARKUP} b {CONTROLS} c.", "x" * 3000, "word " * 500, "It rains. " * 150],
    ids=["empty", "blank", "mark", "markup", "long word", "no stops", "repeats"],
)
def test_any_text_gives_a_well_formed_self_contained_picture_of_bounded_width(reranker, text):
    root = ElementTree.fromstring(thicket_svg(reranker.analyse(text)).encode())
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert tags <= {"svg", "g", "rect", "circle", "path", "text", "tspan", "title"}
    assert int(root.get("width")) < 1400


def test_the_compact_form_has_no_pictures():
    explanation = linked_by_pronoun()
    assert explanation._repr_html_().count("<svg") == 2
    assert "<svg" not in explanation_html(explanation, pictures=False)
    assert thicket_html(thicket(WHICH_KETTLE)).count("<svg") == 1


def test_a_long_passage_says_what_was_not_drawn():
    explanation = buried()
    drawn = len(explanation.traces[1].part) // 3  # But for the one that matches, a sentence has three words.
    assert f"Not drawn: {401 - drawn} sentences" in explanation_html(explanation)


def test_a_word_shows_its_status(reranker):
    svg = thicket_svg(reranker.analyse("I lost my key."))
    (key,) = (word for word in groups(svg, "word") if word.find("{*}text").text == "key")
    assert "patient" in key.find("{*}title").text
    assert key.findall("{*}text")[1].text == "DENIED"
