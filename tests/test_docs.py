import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer.main
from thicket_eval.cli import app as eval_app

from solr_bridge.cli import app as solr_app
from thicket.cli import app as thicket_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"(?<!<!-- not run -->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
COMMANDS = {
    (program, name): {flag for option in command.params for flag in option.opts + option.secondary_opts}
    for program, app in {"thicket": thicket_app, "thicket-solr": solr_app, "thicket-eval": eval_app}.items()
    for name, command in typer.main.get_command(app).commands.items()
}


def named(page):
    return str(page.relative_to(ROOT))


def shell_lines(page):
    return "".join(SHELL.findall(page.read_text())).replace("\\\n", "").splitlines()


def self_contained(page):
    """The commands that need no server, and no file but the examples and what an earlier one wrote."""
    return [
        line
        for line in shell_lines(page)
        if re.match(r"thicket (explain|parse|align|contexts) |thicket(-eval)? .* example[s ]", line)
    ]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.mark.parametrize("page", [page for page in PAGES[1:] if self_contained(page)], ids=named)
def test_the_commands_run(page, checkout):
    for line in self_contained(page):
        done = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_commands_and_their_options_exist(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for line in shell_lines(page) + re.findall(r"`([^`]*)`", prose):
        if command := re.match(r"(thicket(?:-solr|-eval)?) ([a-z]+)", line):
            assert set(FLAG.findall(line)) <= COMMANDS[command.groups()] | {"--help"}, line
        elif module := re.match(r"python -m (\S+)", line):
            found = find_spec(module[1])
            assert found, line
            assert not found.submodule_search_locations or find_spec(f"{module[1]}.__main__"), line


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=named)
def test_the_python_examples_run(page, checkout):
    names = {}
    for example in EXAMPLE.findall(page.read_text()):
        for framework in re.findall(
            r"^(?:from|import) (langchain_core|llama_index|haystack|pyterrier)", example, re.MULTILINE
        ):
            pytest.importorskip(framework, reason=f"{framework} is not installed: see docs/python.md")
        exec(compile(example, str(page), "exec"), names)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=named)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_pages_that_the_code_names_exist():
    sources = [
        path for package in ("thicket", "solr_bridge", "eval") for path in (ROOT / package).rglob("*.py")
    ]
    for source in [*sources, ROOT / "NOTICE"]:
        for page in re.findall(r"docs/[\w/-]+\.md", source.read_text()):
            assert (ROOT / page).exists(), f"{named(source)} names {page}"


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
