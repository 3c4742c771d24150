from functools import cache

import pytest

from thicket.analysis.pipeline import thicket_from
from thicket.syntax.parser import load_parser


@pytest.fixture(scope="session")
def analyse():
    return cache(lambda text: thicket_from(load_parser().parse(text)))
