"""Whatever the parser makes of a text, the layers give something that a thicket can hold."""

import random

import pytest

from thicket.analysis.pipeline import thicket_from
from thicket.discourse.questions.reading import read_question
from thicket.graph import ArcKind, Parse, Thicket, Unit
from thicket.graph.labels import DEPRELS

WORDS = """it/PRON/PRP they/PRON/PRP she/PRON/PRP i/PRON/PRP you/PRON/PRP this/DET/DT the/DET/DT one/NUM/CD
2019/NUM/CD pump/NOUN/NN battery/NOUN/NN device/NOUN/NN Ann/PROPN/NNP WHO/PROPN/NNP of/ADP/IN new/ADJ/JJ
what/PRON/WP how/ADV/WRB can/AUX/MD is/AUX/VBZ not/PART/RB no/DET/DT dont/AUX/VBP to/PART/TO ask/VERB/VB
say/VERB/VB have/VERB/VB hi/INTJ/UH thanks/NOUN/NN regards/NOUN/NNS please/INTJ/UH help/VERB/VB and/CCONJ/CC
?/PUNCT/. ,/PUNCT/, -/PUNCT/HYPH""".split()


def random_parse(rng):
    text, rows, sentences = "", [], []
    for _ in range(rng.randint(1, 5)):
        words = range(len(rows), len(rows) + rng.randint(1, 9))
        order = rng.sample(words, len(words))
        heads = {word: rng.choice(order[:place]) if place else -1 for place, word in enumerate(order)}
        for word in words:
            form, upos, xpos = rng.choice(WORDS).split("/")
            relation = (
                rng.choice(DEPRELS[2:] + ("nsubj", "obj", "conj", "appos") * 5)
                if heads[word] >= 0
                else "root"
            )
            rows.append((len(text), len(text) + len(form), form.lower(), upos, xpos, heads[word], relation))
            text += form + " "
        sentences.append(words)
    return Parse(text, *zip(*rows, strict=True), tuple(sentences))


def test_random_trees_give_sound_thickets_whose_arcs_point_back():
    rng, kinds = random.Random(4), set()
    for _ in range(400):
        parse = random_parse(rng)
        thicket = Thicket.from_bytes(thicket_from(parse).to_bytes(), parse.text)
        for arc in thicket.arcs:
            kinds.add(arc.kind)
            assert arc.kind is ArcKind.RHETORIC or arc.target < arc.source
    assert kinds == set(ArcKind)


def test_cut_units_still_form_one_tree(parse):
    message = parse("hi guys i need a cheap router where can i buy one thanks")
    units, _, _ = read_question(message, [Unit(0, len(message), message.heads.index(-1), -1, "root", False)])
    assert [unit.start for unit in units[1:]] == [unit.end for unit in units[:-1]]
    assert [unit.parent for unit in units].count(-1) == 1 < len(units)


@pytest.mark.parametrize("text", ["", "?", "it", "thanks", "how"])
def test_next_to_no_text_has_no_arcs(parse, text):
    assert thicket_from(parse(text)).arcs == ()
