import pytest

from tests.written import written_parse
from thicket.discourse.coreference.arcs import reference_arcs
from thicket.discourse.coreference.candidates import antecedent_candidates
from thicket.discourse.coreference.mentions import PRONOUNS, find_mentions
from thicket.discourse.entities.marks import entity_marks
from thicket.graph import Arc, ArcKind


def arcs_of(parse):
    return reference_arcs(parse, entity_marks(parse))


def links(parse, *kinds):
    """Pairs of words, without those of "I" and "you"."""
    return [
        (parse.forms[arc.source], parse.forms[arc.target])
        for arc in arcs_of(parse)
        if (not kinds or arc.kind in kinds)
        and PRONOUNS.get(parse.forms[arc.source].lower()) not in ("i", "we", "you")
    ]


def pump(adjective, verb):
    return f"The/DT/3/det {adjective}/JJ/3/amod pump/NN/4/nsubj {verb}/VBZ/0/root ././4/punct"


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("I bought a humidifier in May. It rattles at night.", ("It", "humidifier")),
        ("i have a doorbell with a camera. it stopped working", ("it", "doorbell")),
        ("I bought a dishwasher. It is quiet.", ("It", "dishwasher")),
        ("We ordered new blinds. They arrived bent.", ("They", "blinds")),
        ("I own a freezer. I cannot close its door.", ("its", "freezer")),
        ("I tried a cheap adapter. This one gets hot.", ("one", "adapter")),
        ("My laptop will not start. The device is new.", ("device", "laptop")),
        ("My tablet froze. I pressed the button, but the device is dead.", ("device", "tablet")),
        ("I told the landlord about the leaks. They promised to fix them.", ("them", "leaks")),
        ("I wrote to the bank. They never answered.", ("They", "bank")),
        ("I phoned the bakery. They never answered.", ("They", "bakery")),
        ("Alice Moore met Peter Hall in June. She thanked him.", ("She", "Alice")),
        ("Alice Moore met Peter Hall in June. She thanked him.", ("him", "Peter")),
    ],
)
def test_anaphor_points_to_its_antecedent(parse, text, link):
    assert link in links(parse(text), ArcKind.COREFERENCE)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("I use a laptop at work. That laptop is slow.", ("laptop", "laptop")),
        ("The National Health Service wrote to me. The NHS wants my address.", ("NHS", "Service")),
        ("I met Alice Moore today. Alice signs the forms.", ("Alice", "Alice")),
    ],
)
def test_repeated_noun_name_or_acronym_is_the_same_entity(parse, text, link):
    assert links(parse(text), ArcKind.SAME_ENTITY) == [link]


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("I have a laptop. The battery is swollen.", ("battery", "laptop")),
        ("I own an oven. The thermostat is broken.", ("thermostat", "oven")),
        ("I have a kettle. Where can I buy a new one?", ("one", "kettle")),
        ("Printers are cheap. A laser printer lasts longer.", ("printer", "Printers")),
    ],
)
def test_part_or_kind_is_a_sub_entity_and_not_the_whole(parse, text, link):
    assert links(parse(text)) == links(parse(text), ArcKind.SUB_ENTITY) == [link]


@pytest.mark.parametrize(
    "text",
    [
        "I parked the car outside. It is raining.",
        "I left the tent outside. It is windy.",
        "I have a ticket. Is it possible to travel on Sunday?",
        "I want to sell my car. How long does it take to find a buyer?",
        "We bought a heater. It seems that nobody is home.",
        "The old printer works. The new printer jams.",
        "My phone is fine. Your phone is broken.",
        "The door of the car is red. The door of the house is blue.",
        "I have a printer. I need another printer.",
        "Mary Smith called. John Smith answered.",
    ],
)
def test_expletives_and_different_things_stay_unlinked(parse, text):
    assert links(parse(text), ArcKind.COREFERENCE, ArcKind.SAME_ENTITY) == []


def test_a_plain_mention_does_not_bridge_two_different_things():
    plain = "The/DT/2/det pump/NN/3/nsubj leaks/VBZ/0/root ././3/punct"
    parse = written_parse(pump("old", "hums"), plain, pump("blue", "works"))
    assert arcs_of(parse) == [Arc(ArcKind.SAME_ENTITY, 6, 2)]


def test_every_pronoun_of_a_chain_points_to_the_noun():
    pronoun = "It/PRP/2/nsubj leaks/VBZ/0/root ././2/punct"
    assert [arc.target for arc in arcs_of(written_parse(pump("old", "hums"), pronoun, pronoun))] == [2, 2]


def test_an_object_is_not_its_own_subject():
    parse = written_parse(
        "Dogs=dog/NNS/2/nsubj bark/VBP/0/root ././2/punct",
        "They/PRP/2/nsubj bite/VBP/0/root them/PRP/2/obj ././2/punct",
    )
    assert links(parse) == [("They", "Dogs")]


@pytest.mark.parametrize("sentence", [pump("old", "hums"), "It/PRP/2/nsubj hits/VBZ/0/root it/PRP/2/obj"])
def test_candidates_are_bounded_in_a_repetitive_text(sentence):
    parse = written_parse(*[sentence] * 400)
    sizes = [
        len(found) for _, found in antecedent_candidates(parse, find_mentions(parse, entity_marks(parse)))
    ]
    assert len(sizes) >= 399
    assert max(sizes) <= 15
