import io
import re

from rich.console import Console

from thicket.explain.render import one_line, printable

from .examples import (
    CONTROLS,
    KETTLE_BY_TOASTER,
    KETTLE_WHISTLES,
    LONG_PASSAGE,
    MARKUP,
    WHICH_KETTLE,
    buried,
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
    assert "\x1b[1;32m“kettle whistles”\x1b[0m" in colours
    assert re.sub(r"\x1b\[[\d;]*m", "", colours) == plain + "\n"
    assert "“kettle whistles” with “kettle … It whistles” (It → kettle, +0." in plain


def test_shares_are_listed_largest_first():
    explanation = linked_by_pronoun()
    listed = [float(share) for share in re.findall(r"[+-]0\.\d{3}", str(explanation).splitlines()[-1])]
    shares = (round(share, 3) for share in explanation.shares.values())
    assert len(listed) > 2 and listed == sorted(filter(None, shares), reverse=True)


def test_markup_and_control_characters_stay_text(reranker):
    text = f"The kettle {MARKUP} whistles {CONTROLS} loudly."
    explanation = reranker.explain(text, text)
    assert MARKUP in re.sub(r"\x1b\[[\d;]*m", "", coloured(explanation))
    assert "␛[31m" in str(explanation)
    assert str(explanation).replace("\n", "").isprintable()


def test_a_long_passage_leads_with_its_best_span_and_says_which_part_was_scored():
    first, second, *_ = str(buried()).splitlines()
    assert first == "Best span  The kettle whistles ."
    assert re.search(r"scores as its best part: here part 2 of 3, sentences \d+ to \d+ of 401", second)


def test_a_passage_of_one_part_has_no_such_note():
    passage = thicket(KETTLE_BY_TOASTER, KETTLE_WHISTLES)
    assert "part" not in str(explained(thicket(WHICH_KETTLE), passage))


def test_many_matches_still_take_a_few_lines_and_the_rest_is_counted(reranker):
    question = LONG_PASSAGE.replace("ten", "nine").replace("tent", "yurt") + " Can I pay by cheque?"
    text = str(reranker.explain(question, LONG_PASSAGE))
    assert 6 <= len(text.splitlines()) <= 12
    assert re.search(r"and \d+ more", text)


def test_stand_ins_keep_offsets():
    assert len(printable(CONTROLS)) == len(CONTROLS)
    assert printable("naïve 🙂\tx\n") == "naïve 🙂\tx\n"
    assert one_line(" a\r\n\tb\x07") == "a b␇"
