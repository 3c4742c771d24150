import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from thicket import ModelError
from thicket.onnx_models import by_length
from thicket.syntax.compact import CompactParser
from thicket.syntax.conllu import from_conllu, to_conllu
from thicket.syntax.parser import COMPACT_MODELS, load_parser
from thicket.syntax.sentences import LONGEST_SENTENCE

TEXT = "My landlord didn't return the deposit. She says that we broke a window. Can I appeal?"
STAGES = ("tokenize", "pos", "lemma", "depparse")


def test_sentences_contractions_lemmas_and_trees():
    parse = load_parser().parse(TEXT)
    assert len(parse.sentences) == 3
    assert parse.forms[:5] == ("My", "landlord", "did", "n't", "return")
    assert parse.lemmas[2:4] == ("do", "not")
    assert (parse.heads[1], parse.deprels[1], parse.heads[4]) == (4, "nsubj", -1)


@pytest.mark.parametrize(
    "text",
    [
        "my boiler doesnt heat the water",
        "MY BOILER DOESN'T HEAT THE WATER",
        "<p>My <b>boiler</b> doesn’t heat the water 😡</p>",
        "My **boiler** doesn't&nbsp;heat\r\nthe\u200b water",
    ],
)
def test_rough_text_parses_like_clean_text(text):
    parse = load_parser().parse(text)
    assert parse.lemmas == ("my", "boiler", "do", "not", "heat", "the", "water")
    assert [parse.forms[i].lower() for i in (1, 4, 6)] == ["boiler", "heat", "water"]
    assert parse.heads[1] == parse.heads[6] == 4


def test_an_escaped_apostrophe_still_negates():
    assert "not" in load_parser().parse("It doesn&#39;t heat.").lemmas


def test_only_contractions_are_split_between_letters():
    assert load_parser().parse("Anna cannot come.").forms == ("Anna", "can", "not", "come", ".")
    assert load_parser().parse("Its fan WON'T turn").lemmas == ("its", "fan", "will", "not", "turn")


def test_a_comparison_is_not_markup():
    assert {"b", "and", "c"} <= set(load_parser().parse("Check that a <b and c> d holds.").lemmas)


def test_unknown_words_lose_their_inflection():
    assert "zorblet" in load_parser().parse("These zorblets are cheap.").lemmas


def test_a_paragraph_parses_among_many_as_it_does_alone():
    paragraphs = [f"Flat {n} is {'very ' * (n % 7)}cold. Call us." for n in range(70)]
    paragraphs[40] = " ".join([TEXT] * 60)  # Several of the tokenizer's windows.
    whole, alone = load_parser().parse("\n\n".join(paragraphs)), list(map(load_parser().parse, paragraphs))
    for column in ("forms", "lemmas", "xpos", "deprels"):
        assert list(getattr(whole, column)) == [each for parse in alone for each in getattr(parse, column)]


@pytest.mark.parametrize("seed", range(3))
def test_no_sentence_changes_the_parse_of_another_in_its_batch(seed, monkeypatch):
    """Words in random order leave the networks in doubt, so that the least rounding would show."""
    rng, words = random.Random(seed), (TEXT + " Zorblet 42 unreimbursable of to with and if").split()
    text = "\n\n".join(" ".join(rng.choices(words, k=rng.randint(1, 40))) for _ in range(80))
    batched = CompactParser(COMPACT_MODELS).parse(text)
    monkeypatch.setattr("thicket.onnx_models._MOST_STEPS", 0)
    monkeypatch.setattr("thicket.syntax.spellings._MOST_KEPT", 0)
    assert CompactParser(COMPACT_MODELS).parse(text) == batched


def test_batches_hold_every_sequence_once_with_little_padding():
    lengths = random.Random(0).choices(range(1, 61), k=200)
    batches = by_length(lengths)
    assert sorted(place for batch in batches for place in batch) == list(range(200))
    assert all(lengths[batch[0]] == max(lengths[place] for place in batch) for batch in batches)
    assert len(batches) < 25 and sum(lengths[batch[0]] * len(batch) for batch in batches) < 1.2 * sum(lengths)


def test_unpunctuated_text_is_cut_into_sentences_and_read_whole():
    text = " ".join(["the tenant painted a wall"] * 600)
    parse = load_parser().parse(text)
    assert len(parse) == 3000
    assert max(map(len, parse.sentences)) <= LONGEST_SENTENCE


@pytest.mark.parametrize("seed", range(40))
def test_offsets_are_ordered_slices_of_any_text(seed):
    rng = random.Random(seed)
    parts = [*"ab İß.?!\n\t\x00\ud83d😀'’<>&*-", "\n\n", "<b>", "&amp;", "WORD ", "http://x.org/a", " isn't "]
    text = "".join(rng.choices(parts, k=rng.randint(0, 80)))
    parse = load_parser().parse(text)
    bounds = [0, *(place for span in zip(parse.starts, parse.ends, strict=True) for place in span), len(text)]
    assert bounds == sorted(bounds)
    assert all(form.strip() for form in parse.forms)
    assert [sum(parse.heads[word] < 0 for word in words) for words in parse.sentences] == [1] * len(
        parse.sentences
    )


def test_conllu_round_trip():
    parse = load_parser().parse(TEXT)
    assert from_conllu(to_conllu(parse)) == parse


def test_a_folder_runs_through_stanza_and_agrees_with_the_export(monkeypatch):
    parser = load_parser(str(COMPACT_MODELS))
    monkeypatch.setattr("stanza.models.depparse.model.chuliu_edmonds_one_root", None)  # Ours has replaced it.
    assert parser.parse(TEXT) == load_parser().parse(TEXT)
    assert len(parser.parse(" <br> ")) == 0
    assert max(map(len, parser.parse("wall " * 200).sentences)) <= LONGEST_SENTENCE


def test_a_wrong_parser_is_named(tmp_path):
    with pytest.raises(ModelError, match="stanza:PACKAGE"):
        load_parser("nonesuch")
    with pytest.raises(ModelError, match=r"lacks tokenize\.pt"):
        load_parser(str(tmp_path))


def test_a_stanza_package_is_downloaded_and_used(tmp_path):
    from stanza.resources.common import DEFAULT_RESOURCES_VERSION

    site = tmp_path / "site"
    english = {
        "lang_name": "English",
        "packages": dict.fromkeys(("small", "default"), dict.fromkeys(STAGES, "small")),
    }
    for stage in STAGES:
        (site / "en" / stage).mkdir(parents=True)
        model = shutil.copyfile(COMPACT_MODELS / f"{stage}.pt", site / "en" / stage / "small.pt")
        english[stage] = {"small": {"md5": hashlib.md5(model.read_bytes()).hexdigest()}}
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        resources = {"url": url + "/{lang}/{filename}", "en": english}
        (site / f"resources_{DEFAULT_RESOURCES_VERSION}.json").write_text(json.dumps(resources))
        environment = os.environ | {
            "STANZA_RESOURCES_URL": url,
            "STANZA_RESOURCES_DIR": str(tmp_path / "home"),
        }
        command = [
            sys.executable,
            "-m",
            "thicket",
            "parse",
            TEXT,
            "--format",
            "conllu",
            "--parser",
            "stanza:small",
        ]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip() == to_conllu(load_parser().parse(TEXT)).strip()
    assert load_parser(str(tmp_path / "home")).parse(TEXT) == load_parser().parse(TEXT)
