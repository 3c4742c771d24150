import io
import re

from rich.console import Console

from thicket.explain.render import one_line, printable

from .examples import (
    CONTROLS,
    IT_WHISTLES,
    KETTLE_BY_TOASTER,
    KETTLE_WHISTLES,
    MARKUP,
    WHICH_KETTLE,
    explained,
    linked_by_pronoun,
    thicket,
)


def coloured(explanation):
    stream = io.StringIO()
    Console(file=stream, force_terminal=True, color_system="standard", no_color=False).print(
        explanation, soft_wrap=True
    )
    return stream.getvalue()


def test_plain_text_says_all_that_the_colours_do():
    explanation = linked_by_pronoun()
    plain, colours = str(explanation), coloured(explanation)
    assert "\x1b[1;32mkettle\x1b[0m" in colours
    assert re.sub(r"\x1b\[[\d;]*m", "", colours) == plain + "\n"
    assert "It [→ kettle] whistles" in plain
    assert "It → kettle (coreference, in the passage) carries kettle … whistles" in plain


def test_shares_are_listed_largest_first_and_the_vector_is_described():
    text = str(linked_by_pronoun())
    assert re.findall(r"[+-]0\.\d{3}", text) == ["+0.500", "+0.250", "+0.125", "-0.125"]
    assert re.search(r"paragraph vector.*\n.*no phrase explains", text)


def test_markup_and_control_characters_stay_text(reranker):
    text = f"The kettle {MARKUP} whistles {CONTROLS} loudly."
    explanation = reranker.explain(text, text)
    assert MARKUP in re.sub(r"\x1b\[[\d;]*m", "", coloured(explanation))
    assert "␛[31m" in str(explanation)
    assert str(explanation).replace("\n", "").isprintable()


def test_a_long_passage_shows_its_matches_and_counts_the_rest():
    passage = thicket(*[IT_WHISTLES.replace("whistle", "rain")] * 150, KETTLE_WHISTLES)
    text = str(explained(thicket(WHICH_KETTLE), passage))
    assert "[150 sentences with no match] The kettle whistles ." in text
    assert "rains" not in text


def test_a_short_passage_is_shown_whole():
    passage = thicket(KETTLE_BY_TOASTER, "Bread/NN/2/nsubj rises/VBZ/0/root")
    assert passage.text in str(explained(thicket(WHICH_KETTLE), passage))


def test_stand_ins_keep_offsets():
    assert len(printable(CONTROLS)) == len(CONTROLS)
    assert printable("naïve 🙂\tx\n") == "naïve 🙂\tx\n"
    assert one_line(" a\r\n\tb\x07") == "a b␇"
