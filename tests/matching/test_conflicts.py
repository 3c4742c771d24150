"""The conflict detector, on written-out parses."""

import random

import pytest

from tests.written import written_parse
from thicket.analysis.pipeline import thicket_from
from thicket.scoring.model import Model
from thicket.scoring.weights import default_weights


def thicket(text):
    """Sentences are parted by bars."""
    return thicket_from(written_parse(*text.split(" | ")))


def conflicts(question, passage):
    question, passage = thicket(question), thicket(passage)
    match = Model(question, default_weights("none")).scored(passage).match
    ours, theirs = question.parse.forms, passage.parse.forms
    return [
        (c.kind, " ".join(ours[w] for w in c.question), " ".join(theirs[w] for w in c.passage))
        for c in match.conflicts
    ]


def noun(word, head, relation):
    tag = "PRP" if word in ("I", "we", "you") else "NNP" if word[0].isupper() else "NN"
    return f"{word}/{tag}/{head}/{relation}"


def clause(subject, verb, thing):
    return f"{noun(subject, 2, 'nsubj')} {verb}/VBD/0/root {noun(thing, 2, 'obj')}"


def denied(subject, verb, thing):
    predicate = f"did=do/VBD/4/aux not/RB/4/advmod {verb}/VB/0/root"
    return f"{noun(subject, 4, 'nsubj')} {predicate} {noun(thing, 4, 'obj')}"


def rule(marker, subject, verb, thing):
    case = f"{noun(subject, 3, 'nsubj')} {verb}/VBP/5/advcl {noun(thing, 3, 'obj')}"
    return f"{marker}/IN/3/mark {case} call/VB/0/root"


def journey(start, end):
    return f"trains=train/NNS/0/root from/IN/3/case {start}/NNP/1/nmod to/IN/5/case {end}/NNP/1/nmod"


def timed(preposition):
    return f"cancel/VB/0/root {preposition}/IN/3/case dispatch/NN/1/obl"


def way(preposition):
    return f"trains=train/NNS/0/root {preposition}/IN/3/case Oslo/NNP/1/nmod"


def duet(subject, other):
    return f"{subject}/NNP/2/nsubj sang=sing/VBD/0/root with/IN/4/case {other}/NNP/2/obl"


def final(year):
    return f"Anna/NNP/2/nsubj won=win/VBD/0/root {year}/CD/4/nummod final/NN/2/obj"


def holds(number):
    return f"kettle/NN/2/nsubj holds=hold/VBZ/0/root {number}/CD/4/nummod litres=litre/NNS/2/obj"


def weighs(number):
    return f"parcel/NN/2/nsubj weighs=weigh/VBZ/0/root {number}/CD/4/nummod kg/NN/2/obj"


def coloured(first, second):
    return f"{first}/JJ/2/amod car/NN/3/nsubj passed=pass/VBD/0/root {second}/JJ/5/amod van/NN/3/obj"


def tea(preposition):
    return f"tea/NN/0/root {preposition}/IN/3/case sugar/NN/1/nmod"


LIMIT = "parcels=parcel/NNS/5/nsubj under/IN/4/case 5/CD/4/nummod kg/NN/1/nmod travel/VBP/0/root"
CANCELLED = clause("I", "cancelled=cancel", "order")
NO_RECEIPT = "I/PRP/4/nsubj ca=can/MD/4/aux n't=not/RB/4/advmod find/VB/0/root receipt/NN/4/obj"


@pytest.mark.parametrize(
    ("question", "passage", "expected"),
    [
        (clause("dog", "bit", "cat"), clause("cat", "bit", "dog"), ("roles", "dog bit", "cat bit")),
        (journey("Oslo", "Bergen"), journey("Bergen", "Oslo"), ("roles", "Oslo Bergen", "Bergen Oslo")),
        (
            clause("courier", "missed=miss", "slot"),
            rule("If", "you", "miss", "slot") + " courier/NN/5/obj",
            ("party", "missed", "miss"),
        ),
        (
            "I/PRP/2/nsubj have/VBP/0/root no/DT/4/det receipt/NN/2/obj | refund/NN/0/root",
            "With/IN/2/case receipt/NN/3/obl claim/VB/0/root refund/NN/3/obj",
            ("polarity", "receipt", "receipt"),
        ),
        (timed("before"), timed("after"), ("time", "dispatch", "dispatch")),
        (way("from"), way("to"), ("roles", "trains Oslo", "trains Oslo")),
        (CANCELLED, rule("If", "we", "cancel", "order"), ("party", "cancelled", "cancel")),
        (
            clause("you", "cancelled=cancel", "order"),
            rule("If", "you", "cancel", "order"),
            ("party", "cancelled", "cancel"),
        ),
        (
            CANCELLED,
            f"Cancelled=cancel/VBN/2/amod orders=order/NNS/0/root | {rule('If', 'we', 'cancel', 'order')}",
            ("party", "cancelled", "cancel"),
        ),
        (CANCELLED, rule("Before", "you", "cancel", "order"), ("time", "cancelled", "cancel")),
        (clause("dog", "bit=bite", "cat"), denied("dog", "bite", "cat"), ("polarity", "bit", "bite")),
        (denied("I", "sign", "lease"), rule("If", "you", "sign", "lease"), ("polarity", "sign", "sign")),
        (clause("guard", "open", "gate"), clause("guard", "close", "gate"), ("polarity", "open", "close")),
        (tea("with"), tea("without"), ("polarity", "sugar", "sugar")),
        (holds("two"), holds("three"), ("number", "two", "three")),
        (
            "I/PRP/3/nsubj am=be/VBP/3/cop 40/CD/0/root | claim/VB/0/root benefit/NN/1/obj",
            "child/NN/4/nsubj under/IN/3/case 8/CD/1/nmod claim/VBP/0/root benefit/NN/4/obj",
            ("threshold", "40", "8"),
        ),
        (weighs("11"), LIMIT, ("threshold", "11", "5")),
        (clause("Mary", "sold", "boat"), clause("John", "sold", "boat"), ("name", "Mary", "John")),
    ],
)
def test_a_conflict_names_its_kind_and_words(question, passage, expected):
    assert conflicts(question, passage) == [expected]


def test_two_words_that_change_places_are_tied_to_something_else():
    assert conflicts(coloured("red", "yellow"), coloured("yellow", "red")) == [
        ("attachment", "red car", "yellow car"),
        ("attachment", "yellow van", "red van"),
    ]


AGREEING = {
    "the asker is the reader": (CANCELLED, rule("If", "you", "cancel", "order")),
    "a rule for each party": (
        CANCELLED,
        f"{rule('If', 'we', 'cancel', 'order')} | {rule('If', 'you', 'cancel', 'order')}",
    ),
    "another order of events": (CANCELLED, rule("After", "you", "cancel", "order")),
    "another object": (clause("dog", "bit=bite", "cat"), denied("dog", "bite", "postman")),
    "not open is closed": (denied("guard", "open", "gate"), clause("guard", "close", "gate")),
    "the writer's own case": (clause("I", "sign", "lease"), denied("I", "sign", "lease")),
    "a narrower denial": (
        clause("printer", "print", "labels"),
        denied("printer", "print", "labels") + " in/IN/7/case colour/NN/4/obl",
    ),
    "said both ways": (tea("with"), f"{tea('without')} | {tea('with')}"),
    "both ways served": (
        journey("Oslo", "Bergen"),
        f"{journey('Bergen', 'Oslo')} | {journey('Oslo', 'Bergen')}",
    ),
    "two who act together": (duet("Mary", "John"), duet("John", "Mary")),
    "a year is no count": (final(2014), final(2018)),
    "a party who may be the reader": (
        clause("husband", "cancelled=cancel", "order"),
        rule("If", "you", "cancel", "order"),
    ),
    "a numeral": (holds("two"), holds("2")),
    "within the limit": (weighs("3"), LIMIT),
    "another modifier": (coloured("rusty", "yellow"), coloured("stolen", "yellow")),
    "adjectives that can both hold": (coloured("rusty", "yellow"), coloured("yellow", "rusty")),
    "two sums of one unit": (f"{holds('two')} | {holds('five')}", holds("three")),
    "the same words, parsed otherwise": (
        "cases=case/NNS/0/root in/IN/5/case Rhine/NNP/5/compound -/HYPH/5/punct Westphalia/NNP/1/nmod",
        "cases=case/NNS/0/root in/IN/3/case Rhine/NNP/1/nmod -/HYPH/5/punct Westphalia/NNP/3/compound",
    ),
    "a deed dated by another event": (
        clause("I", "made=make", "will"),
        "will/NN/4/nsubj made=make/VBN/1/acl before/RB/2/advmod lapses=lapse/VBZ/0/root",
    ),
    "a period of something else": (
        "course/NN/2/nsubj takes=take/VBZ/0/root 35/CD/4/nummod weeks=week/NNS/2/obj",
        "If/IN/3/mark refund/NN/3/nsubj takes=take/VBZ/7/advcl under/IN/6/case 6/CD/6/nummod "
        "weeks=week/NNS/3/obl call/VB/0/root",
    ),
    "the same verb of another object": (
        denied("girls", "like", "dresses"),
        clause("girls", "like", "parties") + " in/IN/5/case dresses/NN/3/nmod",
    ),
    "one shared word in a personal post": (
        "school/NN/3/nsubj is=be/VBZ/3/cop good/JJ/0/root",
        f"{CANCELLED} | school/NN/3/nsubj is=be/VBZ/3/cop bad/JJ/0/root",
    ),
    "common nouns that change places": (
        f"{clause('studio', 'keeps', 'sound')} and/CC/5/cc records/VBD/2/conj quality/NN/5/obj",
        f"{clause('studio', 'keeps', 'quality')} and/CC/5/cc records/VBD/2/conj sound/NN/5/obj",
    ),
    "two who marry": (clause("Mary", "marry", "John"), clause("John", "marry", "Mary")),
    "a name that the rest may explain": (
        clause("Mary", "sold", "boat"),
        clause("John", "sold", "boat") + " for/IN/5/case wife/NN/2/obl",
    ),
    "a denial until later": (
        clause("guard", "open", "gate"),
        denied("guard", "open", "gate") + " until/IN/7/case noon/NN/4/obl",
    ),
    "a round number": (
        holds("90"),
        "kettle/NN/2/nsubj holds=hold/VBZ/0/root over/RB/4/advmod 90/CD/5/nummod litres=litre/NNS/2/obj",
    ),
    "two things of long ago": (
        "I/PRP/2/nsubj read/VBD/0/root 7/CD/4/nummod years=year/NNS/5/obl:npmod ago/RB/2/advmod",
        "built=build/VBN/0/root over/RB/3/advmod 400/CD/4/nummod years=year/NNS/5/obl:npmod ago/RB/1/advmod",
    ),
    "another event": (clause("Mary", "sold", "boat"), clause("John", "sold", "house")),
    "opposite nouns": (clause("show", "fills", "day"), clause("show", "fills", "night")),
    "someone else's age": (
        "I/PRP/3/nsubj am=be/VBP/3/cop 40/CD/0/root | claim/VB/0/root benefit/NN/1/obj",
        "claim/VB/0/root benefit/NN/1/obj for/IN/4/case child/NN/1/obl under/IN/6/case 8/CD/4/nmod",
    ),
    "initials": (
        "New/NNP/2/compound York/NNP/3/nsubj sold/VBD/0/root land/NN/3/obj",
        clause("NY", "sold", "land"),
    ),
    "both lack it": (NO_RECEIPT, "return/VB/0/root without/IN/3/case receipt/NN/1/obl"),
    "a problem and its remedy": (
        NO_RECEIPT,
        "To/TO/2/mark find/VB/4/advcl receipt/NN/2/obj call/VB/0/root",
    ),
}


@pytest.mark.parametrize("case", AGREEING)
def test_a_mere_difference_is_no_conflict(case):
    assert conflicts(*AGREEING[case]) == []


def test_a_conflict_lowers_the_score():
    question, passage, weights = thicket(holds("two")), thicket(holds("three")), default_weights("none")
    (conflict,) = Model(question, weights).scored(passage).match.conflicts
    assert conflict.contribution < 0


@pytest.mark.parametrize("seed", range(20))
def test_a_passage_that_repeats_the_question_has_no_conflict_whatever_else_it_says(seed):
    rng = random.Random(seed)

    def sentence():
        parties = rng.sample(["dog", "cat", "Mary", "John", "guard"], 2)
        return rng.choice(
            [
                rng.choice([clause, denied])(parties[0], rng.choice(["see", "follow"]), parties[1]),
                journey(*rng.sample(["Oslo", "Bergen", "Leeds"], 2)),
                holds(rng.randint(2, 4)),
                coloured(*rng.sample(["red", "yellow", "stolen"], 2)),
                tea(rng.choice(["with", "without"])),
            ]
        )

    question = sentence()
    passage = rng.sample([question, *(sentence() for _ in range(5))], 6)
    assert conflicts(question, " | ".join(passage)) == []
