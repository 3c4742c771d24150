import shutil
from itertools import combinations

import pytest

from thicket.explain.render import explanation_html, explanation_page, printable, thicket_svg

from .examples import CONTROLS, LONG_PASSAGE, MARKUP, buried, linked_by_pronoun

playwright = pytest.importorskip("playwright.sync_api")
BOXES = "nodes => nodes.map(node => ({text: node.textContent, ...node.getBoundingClientRect().toJSON()}))"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1280, "height": 800}) as opened:
        yield opened


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
    return across > 1 and down > 2


def test_no_text_in_a_150_word_picture_is_covered_or_cut_off(page, reranker):
    page.set_content(thicket_svg(reranker.analyse(LONG_PASSAGE)))
    (frame,) = page.eval_on_selector_all("svg", BOXES)
    boxes = [box for box in page.eval_on_selector_all("text", BOXES) if box["text"]]
    assert len(boxes) > 400
    assert [(a["text"], b["text"]) for a, b in combinations(boxes, 2) if overlap(a, b)] == []
    assert all(frame["left"] <= box["left"] and box["right"] <= frame["right"] for box in boxes)
    assert all(frame["top"] <= box["top"] and box["bottom"] <= frame["bottom"] for box in boxes)
    assert frame["width"] <= 1200


def test_markup_stays_text_and_nothing_is_fetched(page, reranker):
    text = f"The {MARKUP} kettle {CONTROLS} leaks. It costs $5 or $6."
    requests = []
    page.on("request", requests.append)
    page.set_content(explanation_page(reranker.explain(text, text)))
    assert page.locator(".tw-question").text_content() == printable(text)
    assert page.locator(".tw-passage").text_content() == printable(text)
    assert page.locator("img, script").count() == 0
    assert page.locator("svg").count() == 2
    assert requests == []


def test_a_phone_needs_no_sideways_scrolling(page, reranker):
    page.set_viewport_size({"width": 375, "height": 700})
    page.set_content(explanation_page(reranker.explain(f"Is the tent waterproof? {'x' * 200}", LONG_PASSAGE)))
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_long_text_folds_and_opens_without_a_script(browser):
    explanation = buried()
    with browser.new_page(java_script_enabled=False, viewport={"width": 375, "height": 700}) as page:
        page.set_content(explanation_page(explanation))
        passage = page.locator(".tw-passage")
        assert "The kettle whistles" in passage.inner_text() and passage.inner_text().count("rains") < 200
        for fold in passage.locator("summary").all():
            fold.click()
        assert passage.inner_text().count("rains") == 400
        assert "no match" not in page.content()


def test_pointing_at_a_phrase_outlines_it_in_both_texts_of_that_fragment_only(page):
    page.set_content(explanation_html(linked_by_pronoun(), pictures=False) * 2)
    page.locator(".tw-question mark").first.hover()
    outlined = page.eval_on_selector_all(
        "mark",
        "marks => marks.filter(m => getComputedStyle(m).outlineStyle == 'solid').map(m => m.textContent)",
    )
    assert outlined == ["kettle", "whistles", "kettle", "It", "whistles"]
