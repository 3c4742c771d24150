"""The README's picture of the playground.

Run: python -m tests.solr_bridge.screenshot docs/playground.png q05"""

import shutil
import sys
from io import BytesIO

from PIL import Image
from playwright.sync_api import sync_playwright

from thicket import Reranker
from thicket.readers import read_queries

from .servers import FAQ, ROOT, sidecar

WIDTH = 1100

if __name__ == "__main__":
    path, question_id = sys.argv[1:]
    with sidecar(Reranker()) as address, sync_playwright() as driver:
        # Grey edges on the letters compress far better than coloured ones.
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})
        page.set_default_timeout(300_000)
        page.goto(address)
        page.get_by_label("Question").fill(read_queries(ROOT / "examples/questions.csv")[question_id])
        page.locator("#passages").fill("\n\n".join(entry["text"] for entry in FAQ))
        page.get_by_role("button", name="Re-rank").click()
        page.locator("#ours .hit").first.click()
        page.locator("#why").wait_for()
        page.evaluate("scrollTo(0, 0); document.getElementById('passages').scrollTop = 0")
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": page.locator(".tw-figures").bounding_box()["y"]}
        picture = Image.open(BytesIO(page.screenshot(full_page=True, clip=clip)))
        picture.quantize(128, Image.Quantize.FASTOCTREE).save(path, optimize=True)
