import shutil
from pathlib import Path

import pytest

from .conftest import PASSAGES, QUESTIONS, write_run, write_texts

MARKUP = "<img src=x onerror=document.title='run'></p><script>document.title='run'</script>"


def test_the_page_shows_plots_and_explained_cases_and_fetches_nothing(command, desk):
    playwright = pytest.importorskip("playwright.sync_api")
    write_texts(desk / "corpus.jsonl", PASSAGES | {MARKUP[:5].strip(): f"Bins {MARKUP}"})
    write_texts(desk / "queries.jsonl", QUESTIONS | {"1": f"{QUESTIONS['1']} {MARKUP}"})
    (desk / "qrels" / "dev.tsv").write_text("1 0 boiler 1\n2 0 pets 1\n3 0 rent 1\n")
    write_run(
        Path("mine.run"), {"1": ["pets", "<img", "boiler"], "2": ["pets", "keys"], "3": ["rent", "pets"]}
    )
    assert command("run desk --run mine.run --html report.html").status == 0
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url := Path("report.html").resolve().as_uri())
        assert requests == [url]
        assert page.locator("img, script").count() == 0
        assert MARKUP in page.locator(".case .quoted").first.inner_text()
        assert page.locator(".differences rect.better").count() == 1
        assert page.locator(".differences rect.worse").count() == 1
        assert page.locator(".latency circle").count() == 1
        win, loss = page.locator(".case").all()
        assert "boiler, grade 1: rank 3 by first-stage" in win.inner_text()
        assert "keys, unjudged: rank 2 by first-stage, rank 1 by thicket" in loss.inner_text()
        assert loss.locator(".thicket-why").count() == 2
        assert "only 3 questions" in page.locator(".advice").inner_text()
        page.set_viewport_size({"width": 360, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for part in page.locator(".figures td:visible, .plots text").all():
            box = part.bounding_box()
            assert box["x"] >= 0 and box["x"] + box["width"] <= 360
            assert box["height"] >= 13
