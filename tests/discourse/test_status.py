"""Status labels and quantities, on written-out parses."""

import random
from math import inf

import pytest

from tests.written import written_parse
from thicket.discourse.status import find_quantities, nearby_cues, scope_marks, status_labels
from thicket.graph import Arc, ArcKind, Role, Status
from thicket.graph.labels import CUES, DEPRELS
from thicket.syntax.roles import content_edges


def parsed(text):
    """Sentences are parted by bars."""
    return written_parse(*text.split(" | "))


def labels(parse, arcs=()):
    found = status_labels(parse, scope_marks(parse), content_edges(parse), arcs, [], find_quantities(parse))
    return list(map(Status, found))


def cancels(subject):
    return f"{subject}/2/nsubj cancelled=cancel/VBD/0/root orders=order/NNS/2/obj"


def pays(marker):
    return f"{marker}/IN/3/mark you/PRP/3/nsubj pay/VBP/4/advcl call/VB/0/root"


BY_US = "orders=order/NNS/5/nsubj cancelled=cancel/VBN/1/acl by/IN/4/case us=we/PRP/2/obl lapse/VBP/0/root"
NOMINAL = "cancellation/NN/0/root by/IN/3/case us=we/PRP/1/nmod"
OWNED = "{}/PRP$/2/nmod:poss {}/NN/3/nsubj called=call/VBD/0/root"
MOVE = "move/VB/0/root off/IN/3/case paper/NN/1/obl to/IN/5/case monthly/JJ/1/obl"
SWAP = "swap/VB/0/root tea/NN/1/obj for/IN/4/case coffee/NN/1/obl"
IN_PLACE = "use/VB/0/root tea/NN/1/obj in/IN/4/case place/NN/1/obl of/IN/6/case coffee/NN/4/nmod"
APART = "formats=format/NNS/0/root apart/RB/4/advmod from/IN/4/case tape/NN/1/nmod"
NOT = "I/PRP/4/nsubj {}/4/aux not/RB/4/advmod {}/0/root key/NN/4/obj"
STOPPED = "trains=train/NNS/2/nsubj stopped=stop/VBD/0/root"
WITHOUT = "enter/VB/0/root without/IN/3/case ticket/NN/1/obl"
PLANNING = "I/PRP/2/nsubj plan/VBP/0/root to/TO/4/mark pay/VB/2/xcomp"
SOLD_ME = "she/PRP/2/nsubj sold=sell/VBD/0/root me=i/PRP/2/iobj tea/NN/2/obj ?/./2/punct"
BOUGHT = "{}/2/nsubj bought=buy/VBD/0/root my/PRP$/4/nmod:poss tea/NN/2/obj"
DUE_TO = "money/NN/0/root sent=send/VBN/1/acl to/IN/4/case {}/PRP/2/obl"
BECOMES = "loan/NN/2/nsubj becomes=become/VBZ/0/root grant/NN/2/xcomp"
USELESS = "glue/NN/4/nsubj is=be/VBZ/4/cop no/DT/4/det good/NN/0/root"
MISSING = "key/NN/3/nsubj is=be/VBZ/3/cop missing/JJ/0/root"
LOST = "lost=lose/VBN/2/amod key/NN/0/root"
FOLLOWING = "call/VB/0/root following=follow/VBG/1/advcl the/DT/4/det visit/NN/2/obj"
ON_MONDAY = "term/NN/2/nsubj {}/0/root on/IN/4/case Monday=monday/NNP/2/obl"
EVEN_IF = "even/RB/4/advmod if/IN/4/mark you/PRP/4/nsubj pay/VBP/5/advcl call/VB/0/root"
MESSAGE = "error/NN/0/root :/:/1/punct no/DT/4/det file/NN/1/appos"


@pytest.mark.parametrize(
    ("text", "word", "has", "lacks"),
    [
        (cancels("I/PRP"), "orders", "BY_I PATIENT PAST DONE", "BY_YOU PENDING"),
        (cancels("you/PRP"), "cancelled", "BY_YOU", "BY_I"),
        (EVEN_IF, "pay", "CONCEDED", "CONDITION"),
        (cancels("tenant/NN"), "cancelled", "BY_CUSTOMER BY_PERSON", "BY_GROUP"),
        (cancels("plumber/NN"), "cancelled", "BY_PERSON", "BY_CUSTOMER"),
        (cancels("company/NN"), "cancelled", "BY_GROUP", "BY_THING"),
        (BY_US, "cancelled", "BY_WE THEME", "BY_THING"),
        (BY_US, "lapse", "BY_THING", "BY_WE THEME"),
        (NOMINAL, "cancellation", "BY_WE THEME", "BY_YOU"),
        (OWNED.format("your", "courier"), "called", "BY_YOU BY_PERSON", "BY_I"),
        (OWNED.format("my", "friend"), "called", "BY_PERSON", "BY_I"),
        (MOVE, "paper", "SOURCE IMPERATIVE", "GOAL"),
        (MOVE, "monthly", "GOAL", "SOURCE"),
        (SWAP, "tea", "SOURCE", "GOAL"),
        (SWAP, "coffee", "GOAL", "SOURCE"),
        (IN_PLACE, "tea", "GOAL", "RULED_OUT"),
        (IN_PLACE, "coffee", "SOURCE RULED_OUT", "GOAL"),
        (APART, "tape", "RULED_OUT", "SOURCE"),
        (NOT.format("can/MD", "find/VB"), "key", "DENIED PROBLEM NEGATIVE", "WANTED"),
        (NOT.format("did=do/VBD", "cut/VB"), "key", "UNDER_NEGATION", "DENIED PROBLEM"),
        (NOT.format("do/VBP", "want/VB"), "key", "RULED_OUT", "WANTED"),
        (NOT.format("have/VBP", "paid=pay/VBN"), "paid", "PERFECT PENDING", "DONE"),
        (NOT.format("have/VBP", "lost=lose/VBN"), "key", "UNDER_NEGATION", "NEGATIVE DENIED"),
        (STOPPED, "trains", "NEGATIVE", "DENIED"),
        (WITHOUT, "ticket", "DENIED NEGATIVE", "WITH"),
        (WITHOUT, "enter", "IMPERATIVE", "NEGATIVE"),
        (pays("Before"), "pay", "BEFORE PENDING", "DONE"),
        (pays("Once"), "pay", "AFTER DONE CONDITION", "PENDING"),
        (pays("If"), "call", "IMPERATIVE", "CONDITION THEME"),
        (PLANNING, "pay", "BY_I FUTURE PENDING", "DONE"),
        (SOLD_ME, "tea", "INWARD", "OUTWARD"),
        (BOUGHT.format("I/PRP"), "tea", "INWARD", "OUTWARD TO_I"),
        (BOUGHT.format("someone/NN"), "tea", "OUTWARD TO_I", "INWARD"),
        (DUE_TO.format("you"), "money", "INWARD", "OUTWARD"),
        (DUE_TO.format("us=we"), "money", "OUTWARD", "INWARD"),
        (cancels("seller/NN"), "orders", "OUTWARD", "INWARD"),
        (BECOMES, "loan", "SOURCE", "GOAL"),
        (BECOMES, "grant", "GOAL", "SOURCE"),
        (USELESS, "glue", "RULED_OUT", "WANTED"),
        (MISSING, "key", "DENIED", "RULED_OUT"),
        (LOST, "key", "DENIED", "RULED_OUT"),
        (FOLLOWING, "visit", "AFTER DONE", "PENDING"),
        (ON_MONDAY.format("starts=start/VBZ"), "starts", "FUTURE PENDING", "DONE"),
        (ON_MONDAY.format("started=start/VBD"), "started", "DONE", "FUTURE PENDING"),
        (MESSAGE, "file", "LITERAL", "DENIED NEGATIVE"),
    ],
)
def test_a_word_has_its_labels(text, word, has, lacks):
    parse = parsed(text)
    names = {label.name for label in labels(parse)[parse.forms.index(word)]}
    assert names & {*has.split(), *lacks.split()} == set(has.split())


BOTH = "I/PRP/2/nsubj bought=buy/VBD/0/root {}/NN/2/obj and/CC/5/cc {}/NN/3/conj"


@pytest.mark.parametrize(
    ("later", "picked"),
    [
        ("the/DT/2/det former/JJ/3/nsubj leaks=leak/VBZ/0/root", "kettle"),
        ("the/DT/2/det latter/JJ/3/nsubj leaks=leak/VBZ/0/root", "guitar"),
        (
            "guitar/NN/2/nsubj works=work/VBZ/0/root | the/DT/2/det other/JJ/3/nsubj leaks/VBZ/0/root",
            "kettle",
        ),
        (
            "kettle/NN/2/nsubj works=work/VBZ/0/root | the/DT/2/det other/JJ/3/nsubj leaks/VBZ/0/root",
            "guitar",
        ),
        ("the/DT/2/det former/JJ/3/nsubj works=work/VBZ/0/root", "guitar"),
        ("the/DT/2/det guitar/NN/3/nsubj broke=break/VBD/0/root", "guitar"),
        ("the/DT/3/det musical/JJ/3/amod one/NN/4/nsubj broke=break/VBD/0/root", "guitar"),
    ],
)
def test_a_description_picks_one_of_two(later, picked):
    parse = parsed(f"{BOTH.format('kettle', 'guitar')} | {later}")
    assert [form for form, own in zip(parse.forms, labels(parse), strict=True) if Status.PICKED in own] == [
        picked
    ]


def test_a_pronoun_picks_a_person_with_what_is_said_of_them():
    parse = parsed(
        "aunt/NN/2/nsubj drives=drive/VBZ/0/root and/CC/5/cc uncle/NN/5/nsubj cooks=cook/VBZ/2/conj"
        " | he/PRP/2/nsubj fell=fall/VBD/0/root"
    )
    chosen = [own & (Status.PICKED | Status.PASSED_OVER) for own in labels(parse)[:5]]
    assert chosen == [Status.PASSED_OVER] * 2 + [0] + [Status.PICKED] * 2


@pytest.mark.parametrize(("size", "picked"), [("smaller", "fee"), ("larger", "tip")])
def test_a_comparative_picks_by_quantity(size, picked):
    parse = parsed(
        "5/CD/2/nummod fee/NN/0/root and/CC/5/cc 9/CD/5/nummod tip/NN/2/conj"
        f" | the/DT/3/det {size}/JJR/3/amod one/NN/4/nsubj bounced=bounce/VBD/0/root"
    )
    assert Status.PICKED in labels(parse)[parse.forms.index(picked)]


def test_a_noun_takes_the_labels_of_its_pronoun():
    parse = parsed(f"{BOTH.format('kettle', 'guitar')} | avoid/VB/0/root it/PRP/1/obj")
    found = labels(parse, [Arc(ArcKind.COREFERENCE, 6, 2)])
    assert (Status.RULED_OUT in found[2], Status.RULED_OUT in found[4]) == (True, False)


NOUNS = "child driver car guest visitor row".split()


def quantity(text):
    """From words that all depend on the first. Those with a digit, and those in capitals, are numbers."""
    tags = [
        f"{word.lower()}/{'CD' if word.isupper() or word[0].isdigit() else 'NN' if word in NOUNS else 'IN'}"
        for word in text.split()
    ]
    (found,) = find_quantities(parsed(" ".join(f"{tag}/{min(n, 1)}/dep" for n, tag in enumerate(tags))))
    return found


@pytest.mark.parametrize(
    ("value", "threshold", "met"),
    [
        ("5 kg", "up to 5 kg", True),
        ("5 kg", "under 5 kg", False),
        ("5 kg", "over 5 kg", False),
        ("5 kg", "5 kg or more", True),
        ("6 kg", "no more than 5 kg", False),
        ("900 grams", "less than 1 kilo", True),
        ("THREE week", "within 14 day", False),
        ("a week", "the past 14 day", True),
        ("TWENTY - FIVE day", "between 24 and 26 day", True),
        ("2.4 MILLION row", "more than ONE MILLION row", True),
        ("£ 40", "at least 35 pound", True),
        ("child be 17", "driver younger than 18", True),
        ("child 10 month old", "child under TWO", True),
        ("car 14 year old", "more than 10 year", True),
        ("60 visitor", "up to 200 guest", True),
    ],
)
def test_a_quantity_meets_a_threshold_in_its_unit(value, threshold, met):
    value, threshold = quantity(value), quantity(threshold)
    assert value.unit == threshold.unit != 0
    assert (threshold.low <= value.low == value.high <= threshold.high) == met


def test_an_age_is_no_period():
    assert quantity("child 3 year old").unit != quantity("for 3 year").unit


def test_a_threshold_is_open_at_one_end():
    assert quantity("over 0 kg").low > 0
    assert quantity("over 5 kg").high == inf


def test_cues_stay_within_their_sentence():
    cues = nearby_cues(parsed("not/RB/2/advmod now/RB/0/root | later/RB/0/root"))
    assert cues[1:] == [1 << CUES.index("not"), 0]


def test_a_pasted_message_gives_no_cues():
    assert not any(nearby_cues(parsed(MESSAGE)))


def test_an_object_that_was_attached_to_an_adverb_is_the_verbs():
    def objects(determiner):
        parse = parsed(f"end/VB/0/root {determiner}/DT/3/det term/NN/4/obl:unmarked early/RB/1/advmod")
        return [(edge.head, edge.dependent) for edge in content_edges(parse) if edge.role == Role.OBJECT]

    assert (objects("the"), objects("a")) == ([(0, 2)], [])


WORDS = """I you we not no without instead of than other the one a week 5 two hundred year old to from and but
before once if will next lose want swap for free - £ between age child the first unpaid error : ," apart by"""
TAGS = "NN NNP VB VBD VBN VBG MD JJ RB PRP PRP$ WDT DT IN CC CD TO .".split()


@pytest.mark.parametrize("seed", range(10))
def test_any_tree_gets_labels_that_depend_on_its_own_sentence_alone(seed):
    rng = random.Random(seed)

    def sentence():
        size = rng.randint(1, 12)
        order = rng.sample(range(size), size)
        heads = {word: rng.choice(order[:n]) + 1 if n else 0 for n, word in enumerate(order)}
        return " ".join(
            f"{rng.choice(WORDS.split())}/{rng.choice(TAGS)}/{heads[word]}/"
            + (rng.choice(DEPRELS[2:]) if heads[word] else "root")
            for word in range(size)
        )

    local = Status(Status.CONDITION * 2 - 1) & ~(Status.INWARD | Status.OUTWARD)
    for _ in range(150):
        text = f"{sentence()} ././1/punct"
        alone, second = parsed(text), parsed(f"Hello/UH/0/root ././1/punct | {text}")
        assert [own & local for own in labels(alone)] == [own & local for own in labels(second)[2:]]
        assert all(found.low <= found.high for found in find_quantities(alone))
