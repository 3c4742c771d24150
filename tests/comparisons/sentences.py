"""Written-out parses that the tests share."""

from tests.written import written_parse
from thicket.analysis.pipeline import thicket_from


def thicket(*sentences):
    return thicket_from(written_parse(*sentences))


def clause(subject, verb, thing, *, negated=False):
    """ "The dog chased the cat", or "The dog did not chase the cat". A capital makes a name."""

    def noun(word, head, relation):
        return f"{word}/{'NNP' if word[0].isupper() else 'NN'}/{head}/{relation}"

    if negated:
        return (
            f"{noun(subject, 4, 'nsubj')} did=do/VBD/4/aux not/RB/4/advmod {verb}/VB/0/root "
            f"the/DT/6/det {noun(thing, 4, 'obj')} ././4/punct"
        )
    return f"{noun(subject, 2, 'nsubj')} {verb}/VBD/0/root the/DT/4/det {noun(thing, 2, 'obj')} ././2/punct"


def counted(number, noun="cats=cat"):
    return f"{number}/CD/2/nummod {noun}/NNS/0/root"


def journey(start, end):
    return f"trains=train/NNS/0/root from/IN/3/case {start}/NNP/1/nmod to/IN/5/case {end}/NNP/1/nmod"


ACTIVE = clause("dog", "chased=chase", "cat")
SWAPPED = clause("cat", "chased=chase", "dog")
DENIED = clause("dog", "chase", "cat", negated=True)
PASSIVE = (
    "The/DT/2/det cat/NN/4/nsubj:pass was=be/VBD/4/aux:pass chased=chase/VBN/0/root by/IN/7/case "
    "the/DT/7/det dog/NN/4/obl:agent ././4/punct"
)
UNRELATED = clause("bank", "printed=print", "invoice")
KETTLE_LEAKS = "The/DT/2/det kettle/NN/3/nsubj leaks=leak/VBZ/0/root ././3/punct"
KETTLE_THEN_IT = (
    "I/PRP/2/nsubj bought=buy/VBD/0/root a/DT/4/det kettle/NN/2/obj ././2/punct",
    "It/PRP/2/nsubj leaks=leak/VBZ/0/root ././2/punct",
)
KETTLE_THEN_ROOF = (KETTLE_THEN_IT[0], "The/DT/2/det roof/NN/3/nsubj leaks=leak/VBZ/0/root ././3/punct")
