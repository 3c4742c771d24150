"""The playground, in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from .conftest import DEPTH, QUESTION, ids
from .servers import FAQ, sidecar


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed. Install your system's chromium package.")
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(120_000)
        page.requested, page.faults = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("pageerror", lambda error: page.faults.append(error))
        page.on("dialog", lambda dialog: (page.faults.append(dialog.message), dialog.dismiss()))
        yield page
        assert not page.faults


def test_pasted_passages_by_keyboard_alone_with_markup_kept_as_text(page, reranker):
    markup = (
        'The contractor <img src=x onerror="alert(1)"></span><script>alert(2)</script> missed the repair.'
    )
    passages = [markup, *(entry["text"] for entry in FAQ[:6])]
    question = f"<b>{QUESTION}</b>"
    with sidecar(reranker) as address:
        page.goto(address)
        page.locator("#question:focus").wait_for()
        page.keyboard.insert_text(question)
        page.keyboard.press("Tab")
        page.keyboard.press("Control+Enter")
        page.get_by_text("There are no passages").wait_for()
        page.keyboard.insert_text("\n\n".join(passages))
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.get_by_text("Showing 5 of 7").wait_for()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.get_by_text("Showing 7 of 7").wait_for()
        expected = [result.text for result in reranker.rerank(question, passages)]
        assert page.locator("#ours .text").all_text_contents() == expected
        assert sorted(page.locator("#first .text").all_text_contents()) == sorted(passages)

        for _ in range(14):
            if markup in page.evaluate("document.activeElement.textContent"):
                break
            page.keyboard.press("Shift+Tab")
        page.keyboard.press("Enter")
        page.locator("#why-title:focus").wait_for()
        assert "<script>alert(2)</script>" in page.locator("#explanation").text_content()
        assert page.locator("#explanation svg").count() >= 2
        assert page.locator("img, #why script, #orders script").count() == 0
        page.keyboard.press("Escape")
        assert page.locator("#why").is_hidden()
        assert markup in page.evaluate("document.activeElement.textContent")
        assert all(url.startswith(address) for url in page.requested)


def test_a_solr_collection_in_both_orders(page, standalone, new_site):
    site = new_site(standalone)
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(site.address)
    page.get_by_label("Question").fill(QUESTION)
    page.get_by_label("Collection", exact=True).fill("nowhere")
    page.get_by_role("button", name="Re-rank").click()
    page.get_by_text("Check the collection's name").wait_for()
    page.get_by_label("Collection", exact=True).fill(site.collection)
    page.keyboard.press("Enter")
    page.get_by_text(f"Showing 5 of {DEPTH}").wait_for()
    raw = {"q": None, "thicket_q": QUESTION, "rows": 5}
    assert page.locator("#first .id").all_text_contents() == ids(site.search(**raw, thicket_order="solr"))
    assert page.locator("#ours .id").all_text_contents() == ids(site.search(**raw))
    page.locator("#ours .hit").first.click()
    page.locator("#why").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
