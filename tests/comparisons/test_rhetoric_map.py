import pytest

from tests.written import written_parse
from thicket import Thicket, rhetoric_map
from thicket.analysis.embedding import static_embedding
from thicket.analysis.pipeline import layers_of, thicket_from
from thicket.graph import AnswerType, Unit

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
    passage = Thicket.pack(
        parse, layers_of(parse, [0] * 4, [], UNITS, AnswerType.NONE), static_embedding(parse)
    )
    found = rhetoric_map(
        thicket_from(written_parse(*(f"{word}/NN/0/root" for word in asked.split()))), passage
    )
    assert (found.placement, len(found.chain)) == (placement, chain_size)
