"""Thickets whose trees, arcs and units are written out, so that no trained model decides a test."""

from tests.written import written_parse
from thicket import Reranker
from thicket.analysis.embedding import static_embedding
from thicket.analysis.pipeline import layers_of
from thicket.discourse.status import scope_marks
from thicket.graph import AnswerType, Arc, ArcKind, Function, Thicket, Unit
from thicket.graph.thicket import rhetorical_arcs

WHICH_KETTLE = "Which/WDT/2/det kettle/NN/3/nsubj whistles=whistle/VBZ/0/root ?/./3/punct"
KETTLE_BY_TOASTER = (
    "The/DT/2/det kettle/NN/3/nsubj faces=face/VBZ/0/root the/DT/5/det toaster/NN/3/obj ././3/punct"
)
IT_WHISTLES = "It/PRP/2/nsubj whistles=whistle/VBZ/0/root ././2/punct"
KETTLE_WHISTLES = "The/DT/2/det kettle/NN/3/nsubj whistles=whistle/VBZ/0/root ././3/punct"
TO_KETTLE, TO_TOASTER = Arc(ArcKind.COREFERENCE, 6, 1), Arc(ArcKind.COREFERENCE, 6, 4)

MARKUP = '<img src=x onerror="alert(1)"></svg></style>[bold]&amp;'
CONTROLS = "\x1b[31m\x00\x9b\u202e\ud800\uffff"
LONG_PASSAGE = (
    "The Ridgeline tent comes with a groundsheet and ten aluminium pegs. It is fully waterproof, and it "
    "weighs just under two kilos when the poles are left at home. Although the fabric is thin, our testers "
    "slept through three nights of heavy rain without a single leak. Maria Okafor, who led the test, said "
    "that the porch was large enough for two rucksacks, a stove and a wet dog. She asked the maker whether "
    "the zips could be replaced. The maker replied that they are covered for five years. The tent's inner "
    "door does not open from the outside, because its toggle sits behind the mesh. If you camp in winter, "
    "you should buy the heavier poles, which resist strong wind and wet snow far better than the standard "
    "ones that are supplied in the bag. The groundsheet is not sold separately. Delivery takes three "
    "working days."
)


def thicket(*sentences, arcs=(), functions=None):
    """Each sentence is one unit, which elaborates the first."""
    parse = written_parse(*sentences)
    units = [
        Unit(
            words.start,
            words.stop,
            next(word for word in words if parse.heads[word] < 0),
            0 if number else -1,
            "elaboration" if number else "root",
            bool(number),
            functions[number] if functions else Function.STATES,
        )
        for number, words in enumerate(parse.sentences)
    ]
    layers = layers_of(parse, scope_marks(parse), [*arcs, *rhetorical_arcs(units)], units, AnswerType.NONE)
    return Thicket.pack(parse, layers, static_embedding(parse))


def explained(question, passage):
    return Reranker(encoder="none").explain(question, passage)


def buried():
    """The one sentence that matches stands between 400 that do not."""
    rain = [IT_WHISTLES.replace("whistle", "rain")] * 200
    return explained(thicket(WHICH_KETTLE), thicket(*rain, KETTLE_WHISTLES, *rain))


def linked_by_pronoun():
    return explained(thicket(WHICH_KETTLE), thicket(KETTLE_BY_TOASTER, IT_WHISTLES, arcs=[TO_KETTLE]))
