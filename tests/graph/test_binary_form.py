"""Seeded properties of a thicket's bytes: they round-trip, and damage gives an error or a usable thicket."""

import json
import random
import struct
import tracemalloc
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from thicket import Reranker
from thicket.compression import zstd
from thicket.errors import FormatError
from thicket.graph import (
    AnswerType,
    Arc,
    ArcKind,
    Edge,
    Function,
    Parse,
    Quantity,
    Role,
    Status,
    Thicket,
    Unit,
    labels,
)
from thicket.graph.thicket import Embedding, Layers
from thicket.graph.vectors import CODE_BYTES

FORMS = ["kettle", "leaks", "it", "naïve", "🙂", "n't", "?", "\ud83d", "x" * 300]
ROOT = Path(__file__).parents[2]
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
        "keys": [FORMS.index(lemma) for lemma in lemmas],
        "kinds": chance.choices(range(3), k=size),
        "status": [chance.getrandbits(len(Status)) for _ in lemmas],
        "cues": [chance.getrandbits(32) for _ in lemmas],
        "quantities": [Quantity(word, chance.getrandbits(32), -np.inf, word / 2) for word, _ in pairs[:2]],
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
    }


def random_embedding(parse, seed):
    rng, size = np.random.default_rng(seed), len(parse)
    ends = np.array([words.stop for words in parse.sentences[seed % 3 : -1]] + [size] * bool(size), int)
    codes, weights, attention = rng.integers(0, 256, (size, CODE_BYTES)), *rng.integers(0, 128, (2, size))
    return Embedding(codes, weights, attention, ends, rng.integers(-127, 128, (len(ends), 16)), seed)


def random_thicket(seed):
    parse, parts = random_parts(seed)
    return Thicket.pack(parse, Layers(**parts), random_embedding(parse, seed))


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
    assert [word for part in thicket.parts for word in part] == list(words)
    assert len(tables.word_vectors) == CODE_BYTES * len(words)
    assert all(quantity.word in words for quantity in thicket.quantities)
    assert len(thicket.marks) == len(thicket.status) == len(thicket.to_networkx()) == len(thicket)


def test_everything_packed_comes_back_from_the_bytes():
    for seed in range(200):
        parse, parts = random_parts(seed)
        data, embedding = random_thicket(seed).to_bytes(), random_embedding(parse, seed)
        thicket = Thicket.from_bytes(data, parse.text)
        assert thicket.parse == parse
        assert [arc for arc in thicket.arcs if arc.kind != ArcKind.RHETORIC] == parts["arcs"]
        for view in ("marks", "units", "status", "keys", "quantities"):
            assert list(getattr(thicket, view)) == parts[view]
        assert thicket.answer_type == parts["answer_type"]
        assert Counter(thicket.edges) == Counter(parts["edges"])
        assert thicket.tables.word_vectors.tolist() == embedding.codes.ravel().tolist()
        assert thicket.tables.part_vectors.tolist() == embedding.part_vectors.ravel().tolist()
        assert thicket.encoder == seed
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
    body = zstd.decompress(data[PREFIX:])
    for _ in range(count):
        with suppress(FormatError):
            yield Thicket.from_bytes(data[:PREFIX] + zstd.compress(damaged(body, chance)), thicket.text)


def test_damage_under_a_valid_checksum_gives_an_error_or_a_usable_thicket():
    accepted = [forgery for seed in range(100) for forgery in forgeries(random_thicket(seed), seed, 60)]
    assert 200 < len(accepted) < 4000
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
    data = random_thicket(1).to_bytes()[:PREFIX] + zstd.compress(bytes(20_000_000), 1)
    tracemalloc.start()
    with pytest.raises(FormatError):
        Thicket.from_bytes(data, "a short text")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000


FORMAT_1 = json.loads(Path(__file__).with_name("thicket_format_1.json").read_bytes())  # Written by 0.1.0.


def test_a_thicket_of_format_1_opens_with_its_trees_and_arcs():
    thicket = Thicket.from_bytes(bytes.fromhex(FORMAT_1["bytes"]), FORMAT_1["text"])
    assert list(thicket.parse.heads) == FORMAT_1["heads"]
    assert [list(arc) for arc in thicket.arcs] == FORMAT_1["arcs"]
    assert [list(edge) for edge in thicket.edges] == FORMAT_1["edges"]
    assert_usable(Thicket.from_bytes(thicket.to_bytes(), thicket.text))


def test_a_thicket_of_format_1_is_analysed_again_for_scoring_and_the_user_is_told_once(caplog):
    reranker, old = (
        Reranker(encoder="none"),
        Thicket.from_bytes(bytes.fromhex(FORMAT_1["bytes"]), FORMAT_1["text"]),
    )
    assert reranker.score("Why does it leak?", [old, old]) == reranker.score(
        "Why does it leak?", [old.text] * 2
    )
    assert reranker.score(old, ["It leaks."]) == reranker.score(old.text, ["It leaks."])
    assert caplog.text.count("analysed again") == 1


def test_a_thicket_of_150_words_takes_at_most_12_kilobytes():
    entries = [json.loads(line)["text"] for line in (ROOT / "examples/faq.jsonl").read_text().splitlines()]
    words, reranker = " ".join(entries).split(), Reranker()
    for start in range(0, 900, 150):
        assert len(reranker.analyse(" ".join(words[start : start + 150])).to_bytes()) <= 12_000
