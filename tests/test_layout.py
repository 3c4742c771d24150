"""Imports point one way. Late imports count, and so do those for type checking."""

import ast
import doctest
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import networkx as nx
import pytest

from thicket.moved import MOVED

ROOT = Path(__file__).parents[1]
LAYERS = [
    *(
        f"thicket.{name}"
        for name in """graph readers meaning syntax discourse analysis matching scoring explain comparisons
        retrieval reranker retriever integrations cli""".split()
    ),
    "solr_bridge",
    "thicket_eval",
]
FILES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for package, folder in {
        "thicket": "thicket",
        "solr_bridge": "solr_bridge",
        "thicket_eval": "eval",
    }.items()
    for path in (ROOT / folder).rglob("*.py")
}


def imported_by(module):
    path = FILES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from (
                name if (name := f"{source}.{alias.name}") in FILES else source for alias in node.names
            )
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    return nx.DiGraph((module, other) for module in FILES for other in imported_by(module) if other in FILES)


def test_there_is_no_import_cycle(imports):
    assert [sorted(part) for part in nx.strongly_connected_components(imports) if len(part) > 1] == []


def test_no_layer_imports_a_later_one(imports):
    layer = {
        module: n for n, name in enumerate(LAYERS) for module in FILES if f"{module}.".startswith(f"{name}.")
    }
    assert [(a, b) for a, b in imports.edges if a in layer and b in layer and layer[a] < layer[b]] == []


@pytest.mark.parametrize("name", MOVED)
def test_a_released_module_name_gives_the_module(name):
    assert import_module(name) is import_module(MOVED[name])


@pytest.mark.parametrize(
    "name", [name for name, path in FILES.items() if ">>> " in path.read_text(encoding="utf-8")]
)
def test_the_examples_in_docstrings_hold(name):
    module = import_module(name)
    runner = doctest.DocTestRunner()
    # The finder passes over compiled functions, which are not plain ones.
    for member in vars(module).values():
        function = getattr(member, "py_func", member)
        if getattr(function, "__module__", None) == name:
            for test in doctest.DocTestFinder().find(function, name, globs=dict(vars(module))):
                runner.run(test)
    assert runner.tries and not runner.failures
