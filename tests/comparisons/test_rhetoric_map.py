import pytest

from tests.written import written_parse
from thicket import Thicket, rhetoric_map
from thicket.analysis.pipeline import thicket_from
from thicket.graph import AnswerType, Unit
from thicket.meaning.words import term

# A nucleus with a chain of two satellites, and a further satellite of its own.
WORDS = "pump", "valve", "gasket", "hose"
UNITS = [
    Unit(0, 1, 0, -1, "root", False),
    Unit(1, 2, 1, 0, "elaboration", True),
    Unit(2, 3, 2, 1, "elaboration", True),
    Unit(3, 4, 3, 0, "explanation", True),
]


@pytest.mark.parametrize(
    ("asked", "placement", "chain_size"),
    [
        ("pump valve gasket", "connected", 3),
        ("pump hose", "connected", 2),
        ("valve gasket", "satellites only", 2),
        ("pump gasket", "unconnected", 1),
        ("ladder", "absent", 0),
    ],
)
def test_where_the_question_falls(asked, placement, chain_size):
    parse = written_parse(*(f"{word}/NN/0/root" for word in WORDS))
    terms = {word: term(word) for word in WORDS}
    passage = Thicket.pack(
        parse,
        terms=terms,
        marks=[0] * 4,
        arcs=[],
        units=UNITS,
        edges=[],
        answer_type=AnswerType.NONE,
        vector=[],
    )
    found = rhetoric_map(
        thicket_from(written_parse(*(f"{word}/NN/0/root" for word in asked.split()))), passage
    )
    assert (found.placement, len(found.chain)) == (placement, chain_size)
