import pytest

from thicket.syntax.parser import load_parser


@pytest.fixture(scope="session")
def parse():
    return load_parser().parse
