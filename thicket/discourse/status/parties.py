"""What kind of party a word names: the writer, the reader, a customer, another person, a group or a thing."""

from enum import IntEnum
from functools import cache, lru_cache

from ...graph import Parse
from ...meaning.wordnet import entry
from ..entities.models import noun_classes


class Party(IntEnum):
    I = 0  # noqa: E741 - The pronoun.
    WE = 1
    YOU = 2
    CUSTOMER = 3
    PERSON = 4
    GROUP = 5
    THING = 6


_PRONOUNS = {
    form: party
    for party, forms in {
        Party.I: "i me my mine myself im ive",
        Party.WE: "we us our ours ourselves",
        Party.YOU: "you your yours yourself u",
        Party.PERSON: """he him his she her hers they them their theirs someone somebody nobody anyone anybody
        everyone who""",
    }.items()
    for form in forms.split()
}
# WordNet's kinds of person that a service serves. Each counts with its hyponyms.
_CUSTOMERS = """consumer customer user holder owner member applicant claimant participant traveler visitor
resident enrollee patient employee guest tenant borrower donor client"""
_MAIN_SENSES = 2


@cache
def _senses(words: str, count: int) -> frozenset[int]:
    return frozenset(sense for word in words.split() for sense in entry(word, "NOUN").senses[:count])


@lru_cache(maxsize=20_000)
def _noun_party(lemma: str) -> Party:
    found, kind = entry(lemma, "NOUN"), noun_classes().get(lemma, "").lower()
    kinds = found.ancestors.union(found.main)
    if kind.startswith("person") or lemma in ("people", "mum"):  # WordNet has a group, and a flower.
        served = found.parents.union(found.senses[:_MAIN_SENSES]) & _senses(_CUSTOMERS, 1)
        return Party.CUSTOMER if served else Party.PERSON
    return Party.GROUP if kinds & _senses("organization personnel", 1) else Party.THING


def party_of(parse: Parse, word: int) -> Party:
    if parse.upos[word] == "PRON":
        return _PRONOUNS.get(parse.forms[word].lower(), Party.THING)
    return _noun_party(parse.lemmas[word])


def is_person(parse: Parse, word: int) -> bool:
    return party_of(parse, word) <= Party.PERSON
