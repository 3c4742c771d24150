"""Seeded properties of a thicket's bytes: they round-trip, and damage gives an error or a usable thicket."""

import random
import struct
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest
import zstandard

from thicket.errors import FormatError
from thicket.graph import AnswerType, Arc, ArcKind, Edge, Function, Parse, Role, Thicket, Unit, labels
from thicket.graph.tables import PIECE_ROWS
from thicket.graph.thicket import Term

FORMS = ["kettle", "leaks", "it", "naïve", "🙂", "n't", "?", "\ud83d", "x" * 300]
PREFIX = 3  # The magic and the format's number come before the compressed frame.


def random_tree(chance, members):
    order = chance.sample(members, len(members))
    parents = {member: chance.choice(order[:place]) if place else -1 for place, member in enumerate(order)}
    return [parents[member] for member in members]


def random_parts(seed):
    chance = random.Random(seed)
    text, starts, ends, heads, sentences = "", [], [], [], []
    for _ in range(chance.randrange(5)):
        words = range(len(starts), len(starts) + chance.randint(1, 9))
        for _ in words:
            text += " " * chance.randrange(3)
            starts.append(len(text))
            text += chance.choice(FORMS)
            ends.append(len(text))
        heads += random_tree(chance, words)
        sentences.append(words)
    size = len(starts)
    lemmas, upos, xpos, deprels = (
        tuple(chance.choices(values, k=size))
        for values in (FORMS[:7], labels.UPOS, labels.XPOS, labels.DEPRELS)
    )
    parse = Parse(
        text, tuple(starts), tuple(ends), lemmas, upos, xpos, tuple(heads), deprels, tuple(sentences)
    )
    pairs = [chance.sample(range(size), 2) for _ in range(size // 2)]
    kinds = [kind for kind in ArcKind if kind != ArcKind.RHETORIC]
    return parse, {
        "terms": {
            lemma: Term(
                chance.getrandbits(32), tuple(chance.choices(range(PIECE_ROWS), k=chance.randrange(3)))
            )
            for lemma in dict.fromkeys(lemmas)
        },
        "marks": chance.choices(range(256), k=size),
        "arcs": [Arc(chance.choice(kinds), *pair) for pair in pairs],
        "units": [
            Unit(
                words.start,
                words.stop,
                chance.choice(words),
                parent,
                chance.choice(labels.RHETORICAL_RELATIONS),
                chance.random() < 0.5,
                chance.choice(list(Function)),
            )
            for words, parent in zip(sentences, random_tree(chance, range(len(sentences))), strict=True)
        ],
        "edges": [
            Edge(
                *pair,
                chance.choice(list(Role)),
                chance.choice(labels.MARKERS),
                *chance.choices(range(size), k=2),
                chance.choice([None, *ArcKind]),
            )
            for pair in pairs
        ],
        "answer_type": chance.choice(list(AnswerType)),
        "vector": np.array(chance.choices(range(-127, 128), k=chance.choice([0, 16]))),
    }


def random_thicket(seed):
    parse, parts = random_parts(seed)
    return Thicket.pack(parse, **parts)


def damaged(data, chance):
    """A few bytes changed, an extreme number written, or a stretch cut, repeated or dropped."""
    changed, place = bytearray(data), chance.randrange(len(data))
    match chance.randrange(6):
        case 0:
            changed[place] ^= 1 << chance.randrange(8)
        case 1:
            changed[place] = (changed[place] + chance.choice([-2, -1, 1, 2])) % 256
        case 2:
            for place in chance.choices(range(len(data)), k=3):
                changed[place] = chance.randrange(256)
        case 3:
            changed[place : place + 4] = struct.pack("<i", chance.choice([0, -1, 2**31 - 1, -(2**31), 2**15]))
        case 4:
            changed[place:place] = data[place : place + chance.randint(1, 20)]
        case 5:
            del changed[place : chance.choice([None, place + 1])]
    return bytes(changed)


def assert_usable(thicket):
    """Checks, without the product's own check, everything that matching and explaining rely on."""
    parse, words, tables = thicket.parse, range(len(thicket)), thicket.tables
    assert [word for sentence in parse.sentences for word in sentence] == list(words)
    assert [word for unit in thicket.units for word in range(unit.start, unit.end)] == list(words)
    assert all(
        0 <= start <= end <= len(thicket.text) for start, end in zip(parse.starts, parse.ends, strict=True)
    )
    roots = [word for word in words if parse.heads[word] == -1]
    assert sorted(word for root in roots for word in parse.subtree(root)) == list(words)
    assert all(unit.start <= unit.head < unit.end for unit in thicket.units)
    assert all(arc.source in words and arc.target in words for arc in thicket.arcs)
    for edge in thicket.edges:
        assert {edge.head, edge.dependent, edge.head_mention, edge.dependent_mention} <= set(words)
    assert set(tables.words["term"].tolist()) <= set(range(len(tables.terms)))
    assert tables.terms["pieces"].sum() == len(tables.pieces) and (tables.pieces < PIECE_ROWS).all()
    assert len(thicket.marks) == len(thicket.to_networkx()) == len(thicket)


def test_everything_packed_comes_back_from_the_bytes():
    for seed in range(200):
        parse, parts = random_parts(seed)
        data = Thicket.pack(parse, **parts).to_bytes()
        thicket = Thicket.from_bytes(data, parse.text)
        assert thicket.parse == parse
        assert [arc for arc in thicket.arcs if arc.kind != ArcKind.RHETORIC] == parts["arcs"]
        for view in ("marks", "units", "edges"):
            assert list(getattr(thicket, view)) == parts[view]
        assert thicket.answer_type == parts["answer_type"]
        assert thicket.tables.vector.tolist() == parts["vector"].tolist()
        assert thicket.to_bytes() == data
        assert not any(table.flags.writeable for table in thicket.tables)
        assert_usable(thicket)


def test_bytes_of_another_text_or_format_are_refused():
    thicket = random_thicket(1)
    data = thicket.to_bytes()
    with pytest.raises(FormatError, match="another text"):
        Thicket.from_bytes(data, thicket.text[:-1] + "!")
    with pytest.raises(FormatError, match="format"):
        Thicket.from_bytes(data[:2] + b"\xff" + data[PREFIX:], thicket.text)
    for length in range(len(data)):
        with pytest.raises(FormatError):
            Thicket.from_bytes(data[:length], thicket.text)


def test_damaged_bytes_give_an_error_or_the_same_thicket():
    for seed in range(100):
        thicket, chance = random_thicket(seed), random.Random(seed)
        data = thicket.to_bytes()
        for _ in range(50):
            with suppress(FormatError):
                assert Thicket.from_bytes(damaged(data, chance), thicket.text).to_bytes() == data


def forgeries(thicket, seed, count):
    """What `from_bytes` accepts of `count` bodies that were damaged before they were compressed."""
    data, chance = thicket.to_bytes(), random.Random(seed)
    body = zstandard.decompress(data[PREFIX:])
    for _ in range(count):
        with suppress(FormatError):
            yield Thicket.from_bytes(data[:PREFIX] + zstandard.compress(damaged(body, chance)), thicket.text)


def test_damage_under_a_valid_checksum_gives_an_error_or_a_usable_thicket():
    accepted = [forgery for seed in range(100) for forgery in forgeries(random_thicket(seed), seed, 60)]
    assert 200 < len(accepted) < 3000
    for forgery in accepted:
        assert_usable(forgery)


def test_whatever_is_accepted_can_be_scored_and_explained(reranker):
    question = reranker.analyse("I bought a kettle last week. Why does its lid leak?")
    passage = reranker.analyse(
        "The kettle has a rubber seal. It leaks when that wears out, so replace the lid."
    )
    accepted = list(forgeries(passage, 0, 1500))
    assert len(accepted) > 100
    for result in reranker.rerank(question, accepted):
        assert 0 <= result.score <= 1
        assert result.explanation.to_dict()["score"] == pytest.approx(result.score, abs=1e-3)


def test_a_stream_that_inflates_hugely_is_refused_in_little_memory():
    data = random_thicket(1).to_bytes()[:PREFIX] + zstandard.compress(bytes(20_000_000), 1)
    tracemalloc.start()
    with pytest.raises(FormatError):
        Thicket.from_bytes(data, "a short text")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000
