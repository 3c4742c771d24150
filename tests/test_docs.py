import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def named(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=named)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    names = {}
    for example in EXAMPLE.findall(page.read_text()):
        for framework in re.findall(
            r"^(?:from|import) (langchain_core|llama_index|haystack|pyterrier)", example, re.MULTILINE
        ):
            pytest.importorskip(framework, reason=f"{framework} is not installed: see docs/frameworks.md")
        exec(compile(example, str(page), "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_search_gives_what_the_readme_shows():
    readme = PAGES[0].read_text()
    arguments = shlex.split(
        re.search(r"bin/thicket (search .*?)\n```", readme, re.DOTALL)[1].replace("\\\n", "")
    )
    done = subprocess.run(
        [sys.executable, "-m", "thicket", *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    shown = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]
    # Scores may differ in the last digit between processors.
    assert re.sub(r"0\.\d+|\s", "", shown).split("…")[0] in re.sub(r"0\.\d+|\s", "", done.stdout)
