"""Takes the README's picture of the playground. Run: python -m tests.solr.screenshot docs/playground.png"""

import shutil
import sys

from playwright.sync_api import sync_playwright

from thicket import Reranker
from thicket.readers import read_queries

from .servers import FAQ, ROOT, sidecar

WIDTH, HEIGHT = 1000, 900

if __name__ == "__main__":
    with sidecar(Reranker()) as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.set_default_timeout(300_000)
        page.goto(address)
        page.get_by_label("Question").fill(read_queries(ROOT / "examples/questions.csv")["q03"])
        page.locator("#passages").fill("\n\n".join(entry["text"] for entry in FAQ))
        page.evaluate("document.getElementById('passages').scrollTop = 0")
        page.get_by_role("button", name="Re-rank").click()
        page.locator("#ours .hit").first.click()
        # Down to where the drawings of the two thickets begin.
        page.locator("#why").wait_for()
        page.evaluate("scrollTo(0, 0)")
        bottom = page.locator("#why svg").first.bounding_box()["y"]
        page.screenshot(
            path=sys.argv[1], full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom}
        )
