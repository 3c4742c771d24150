import pytest

from tests.written import written_parse
from thicket.discourse.entities.marks import entity_marks
from thicket.discourse.questions.reading import read_question
from thicket.discourse.status.scope import scope_marks
from thicket.graph import AnswerType, Function, Mark, Unit


def read(parse):
    """With one unit for each sentence, so that these tests do not depend on the segmenter."""
    roots = [word for word, head in enumerate(parse.heads) if head < 0]
    units = [
        Unit(words.start, words.stop, root, number - 1, "joint" if number else "root", False)
        for number, (words, root) in enumerate(zip(parse.sentences, roots, strict=True))
    ]
    return read_question(parse, units)


def said(parse, function):
    return " ".join(parse.quote(unit.start, unit.end) for unit in read(parse)[0] if unit.function is function)


def marked(parse, marks, mark):
    return [form for form, bits in zip(parse.forms, marks, strict=True) if bits & mark]


@pytest.mark.parametrize(
    "text",
    [
        "Does the warranty cover water damage?",
        "where can i buy one",
        "is there any way to get a refund",
        "I wonder whether the fuse has blown.",
        "any idea how to reset it",
        "please advise",
        "does anyone know a good dentist",
        "I would like to know the price.",
        "Any help would be appreciated.",
        "You sell these in blue?",
    ],
)
def test_questions_and_requests_ask(parse, text):
    assert said(parse(text), Function.ASKS) == text


@pytest.mark.parametrize(
    "text",
    [
        "I know what I want.",
        "What I need is a quiet fan.",
        "When it rains, the roof leaks.",
        "Do not open the lid.",
        "Have a look at the manual.",
        "Should you need help, call us.",
        "The form is at https://example.org/form?id=3 for now.",
        "Thanks to the update, the app crashes.",
        "I replaced the hose, which was cracked.",
    ],
)
def test_statements_only_state(parse, text):
    assert said(parse(text), Function.STATES) == text
    assert read(parse(text))[1:] == ([], AnswerType.NONE)


def test_a_message_falls_into_its_parts(parse):
    message = parse("Hi all, my oven is cold. How do I test the element? Thanks in advance, Maria")
    assert {function: said(message, function) for function in Function} == {
        Function.GREETS: "Hi all,",
        Function.STATES: "my oven is cold.",
        Function.ASKS: "How do I test the element?",
        Function.THANKS: "Thanks in advance,",
        Function.SIGNS: "Maria",
    }


def test_a_run_on_question_is_cut_from_its_constraint(parse):
    message = parse("hi guys i need a cheap router where can i buy one")
    assert said(message, Function.STATES) == "i need a cheap router"
    assert said(message, Function.ASKS) == "where can i buy one"


def test_a_condition_constrains():
    parse = written_parse(
        "Can/MD/3/aux I/PRP/3/nsubj stay/VB/0/root if/IN/6/mark I/PRP/6/nsubj pay/VBP/3/advcl ?/./3/punct"
    )
    units = [Unit(0, 3, 2, -1, "root", False), Unit(3, 7, 5, 0, "contingency", True)]
    assert [unit.function for unit in read_question(parse, units)[0]] == [Function.ASKS, Function.STATES]


@pytest.mark.parametrize(
    ("text", "focus", "answer"),
    [
        ("Which laser printer should I buy?", ["printer"], AnswerType.THING),
        ("What city has the best trams?", ["city"], AnswerType.PLACE),
        ("Who signs the lease?", ["Who"], AnswerType.PERSON),
        ("When does the office open?", ["When"], AnswerType.TIME),
        ("How many keys do I get?", ["keys"], AnswerType.QUANTITY),
        ("why is my wifi so slow", ["why"], AnswerType.REASON),
        ("Can you tell me how to bleed a radiator?", ["how"], AnswerType.MANNER),
        ("What is a mortgage?", ["What"], AnswerType.DEFINITION),
        ("Can I park here when it snows?", [], AnswerType.YES_NO),
    ],
)
def test_asked_slot_and_answer_type(parse, text, focus, answer):
    question = parse(text)
    _, words, kind = read(question)
    assert ([question.forms[word] for word in words], kind) == (focus, answer)


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("The fan doesn't spin.", ["spin"]),
        ("i dont like it", ["like"]),
        ("We never received the parcel.", ["received"]),
        ("There is no sound.", ["sound"]),
        ("I left without a receipt.", ["receipt"]),
        ("I am unable to print.", ["print"]),
        ("It does not print or scan.", ["print", "scan"]),
        ("It is not only slow but also loud.", []),
        ("No, it works.", []),
    ],
)
def test_negation_sits_on_what_it_denies(parse, text, negated):
    words = parse(text)
    assert marked(words, scope_marks(words), Mark.NEGATED) == negated


def test_an_unsplit_contraction_is_negative_and_modal():
    parse = written_parse("i/PRP/3/nsubj cant/MD/3/aux print/VB/0/root")
    assert scope_marks(parse) == [0, 0, Mark.NEGATED | Mark.MODAL]


def test_modality_sits_on_the_predicate(parse):
    words = parse("You must restart it. I have to leave. It works.")
    assert marked(words, scope_marks(words), Mark.MODAL) == ["restart", "leave"]


def test_entity_types(parse):
    words = parse("Alice Moore joined Microsoft in London on 4 March 2019 and bought three desks.")
    marks = entity_marks(words)
    assert marked(words, marks, Mark.PERSON) == ["Alice", "Moore"]
    assert marked(words, marks, Mark.ORGANIZATION) == ["Microsoft"]
    assert marked(words, marks, Mark.PLACE) == ["London"]
    assert marked(words, marks, Mark.TIME) == ["4", "March", "2019"]
    assert marked(words, marks, Mark.QUANTITY) == ["three"]
