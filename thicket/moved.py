"""Modules that a release documented under another name. Importing that name gives the module itself."""

import sys
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "thicket.discourse.constituent_rules": "thicket.discourse.contexts.constituent_rules",
    "thicket.matching.alignment": "thicket.comparisons.alignment",
    "thicket.matching.generalization": "thicket.explain.generalization",
    "thicket.matching.kernel": "thicket.comparisons.kernel",
    "thicket.matching.phrases": "thicket.comparisons.phrases",
    "thicket.matching.proximity": "thicket.discourse.contexts.proximity",
    "thicket.matching.sentences": "thicket.comparisons.sentences",
    "thicket.render": "thicket.explain.render",
}


class MovedModules(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])
