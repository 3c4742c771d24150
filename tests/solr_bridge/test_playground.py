"""The playground, in Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from thicket import Reranker, limits

from .conftest import ANSWER, DEPTH, DOCUMENTS, QUESTION, buried, ids
from .servers import FAQ, sidecar, wait_until

RAW = {"q": None, "thicket_q": QUESTION, "rows": 5}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed. Install your system's chromium package.")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.set_default_timeout(120_000)
    page.requested, page.faults = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("dialog", lambda dialog: (page.faults.append(dialog.message), dialog.dismiss()))
    yield page
    for context in browser.contexts:
        context.close()
    assert not page.faults


def test_pasted_passages_by_keyboard_alone_with_markup_kept_as_text(page, reranker):
    markup = (
        'The contractor <img src=x onerror="alert(1)"></span><script>alert(2)</script> missed the repair.'
    )
    passages = [markup, *(entry["text"] for entry in FAQ[:6])]
    question = f"<b>{QUESTION}</b>"
    with sidecar(Reranker(encoder="none", blend=0)) as address:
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
        for _ in range(12):  # Past the example's button and the ten results.
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.get_by_text("Showing 7 of 7").wait_for()
        results = reranker.rerank(question, passages)
        assert shown(page, "ours") == [f"Passage {result.index + 1}" for result in results]
        expected = [result.text if len(result.text) <= 200 else result.span.text for result in results]
        assert [text.strip("… ") for text in page.locator("#ours .text").all_text_contents()] == expected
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


def search(page, collection=None, question=QUESTION):
    page.locator("#question").fill(question)
    if collection:
        page.locator("select#collection").select_option(collection)
    page.get_by_role("button", name="Re-rank").click()


def shown(page, column):
    return page.locator(f"#{column} .id").all_text_contents()


def test_a_collection_in_the_orders_that_are_served_with_the_servers_blend(page, solr, new_site):
    site = new_site(solr, reranker=Reranker(encoder="none", blend=0.7))
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(site.address)
    search(page, site.collection)
    page.get_by_text(f"Showing 5 of {DEPTH}").wait_for()
    assert "70% of Solr's score" in page.locator("#ours-title").text_content()
    assert shown(page, "first") == ids(site.search(**RAW, thicket_order="solr"))
    assert shown(page, "ours") == ids(site.search(**RAW))
    last = shown(page, "ours")[4]
    served = site.search(**RAW, thicket_explain="true").json()["thicket"]["results"][last]
    with page.expect_response("**/explain"):
        page.locator("#ours .hit").last.click()
    page.locator("#why").wait_for()
    ranks = f"Solr rank {served['solr_rank']}, Parse Thicket rank 5, of {DEPTH}."
    assert page.locator("#ranks").text_content() == ranks
    assert page.locator("#why-title").text_content() == f"Why {last} scores {served['score']:.3f}"
    numbers = re.findall(r"0\.\d\d+", page.locator("#explanation").inner_text())
    assert any(number == f"{served['score']:.{len(number) - 2}f}" for number in numbers)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_oversized_hits_keep_their_place_and_dropped_words_are_told(page, standalone, new_site):
    question = QUESTION + "".join(f" x{n}" for n in range(450))
    manual = {"id": "manual", "title": question, "text": "contractor " * (limits.PASSAGE_CHARACTERS // 10)}
    collection = standalone.create([*DOCUMENTS, manual])
    site = new_site(standalone, collection, collections=(collection,))
    page.goto(site.address)
    search(page, collection, question)
    page.get_by_text(f"Showing 5 of {DEPTH}").wait_for()
    assert page.locator("#collection option").all_text_contents() == [collection]
    served = site.search(**RAW | {"thicket_q": question})
    assert shown(page, "ours") == ids(served) and ids(served)[0] == shown(page, "first")[0] == "manual"
    dropped = re.search(r"dropped-words=(\d+)", served.headers["X-Thicket"])[1]
    words, oversized = page.locator("#notices li").all_text_contents()
    assert f"the {dropped} shortest words" in words and "1 of over 300,000" in oversized


def test_the_example_then_a_click_during_a_search_then_an_error(page, reranker):
    with sidecar(reranker) as address:
        page.goto(address)
        page.get_by_role("button", name="Try an example").click()
        page.get_by_text("Showing 5 of 6").wait_for()

        held = []
        page.route("**/compare", lambda route: held.append(route), times=1)
        page.locator("#passages").fill("One passage.\n\n" + buried(ANSWER, 100))
        search(page)
        page.locator("#ours .hit").first.click()
        page.locator("#why").wait_for()
        held[0].continue_()
        page.get_by_text("Showing 2 of 2").wait_for()
        assert page.locator("#why").is_hidden()
        assert f"… {ANSWER} …" in page.locator("#ours .text").all_text_contents()

        search(page, question=" ")
        page.get_by_text("The question is empty").wait_for()
        assert page.locator("#orders").is_hidden() and page.locator(".hit").count() == 0


def test_a_solr_that_wants_a_password(page, secured, new_site):
    site = new_site(secured)
    reader = page.context.browser.new_page(http_credentials={"username": "ann", "password": "ann-password"})
    stranger = page.context.browser.new_page(http_credentials={"username": "ann", "password": "wrong"})
    for visitor, outcome in ((reader, f"Showing 5 of {DEPTH}"), (stranger, "wants a user and a password")):
        visitor.set_default_timeout(120_000)
        visitor.goto(site.address)
        visitor.locator("input#collection").fill(site.collection)  # Neither may list the collections.
        search(visitor)
        visitor.get_by_text(outcome).wait_for()
    assert (len(shown(reader, "ours")), shown(stranger, "ours")) == (5, [])


def test_a_shard_that_is_down(page, cloud, new_site):
    site = new_site(cloud, cloud.create(DOCUMENTS))
    state = cloud.ask("admin/collections", action="CLUSTERSTATUS", collection=site.collection)
    (replica,) = state["cluster"]["collections"][site.collection]["shards"]["shard2"]["replicas"]
    cloud.ask(
        "admin/collections",
        action="DELETEREPLICA",
        collection=site.collection,
        shard="shard2",
        replica=replica,
    )
    wait_until(lambda: site.direct().status_code == 503)
    page.goto(site.address)
    search(page, site.collection)
    page.get_by_text("Showing 5 of").wait_for()
    assert "only part of" in page.locator("#notices").text_content()
    assert shown(page, "first") == shown(page, "ours") == ids(site.search(**RAW, shards_tolerant="true"))


def test_the_reference_names_every_parameter_and_fits_a_phone(page, standalone, new_site):
    site = new_site(standalone, collections=(standalone.faq,))
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(f"{site.address}/docs")
    known = re.findall(r"thicket\.[\w-]+", site.search(thicket_unknown=1).json()["error"]["msg"])[1:]
    assert len(known) > 5 and set(known) <= set(page.locator("td code").all_text_contents())
    assert site.url() in page.locator("pre").first.text_content()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
