"""Every word's `Status`: labels are set where they are said, then carried down trees and across arcs."""

from collections.abc import Sequence
from math import inf

from ...graph import Arc, ArcKind, Edge, Function, Parse, Quantity, Unit
from .bits import BIT, bits
from .clauses import label_clauses, theme_words
from .descriptions import choices
from .directions import label_ends, label_ways
from .idioms import label_idioms
from .literals import literal_words
from .participants import ANY_AGENT, ANY_PATIENT, label_participants
from .polarity import label_polarity

# From a noun to its modifiers.
_PHRASE = bits(
    "AGENT PATIENT SOURCE GOAL OWNER WITH OF_I OF_WE OF_YOU OF_OTHER REFERRED_TO PICKED PASSED_OVER"
)
_PARTIES, _WAYS = ANY_AGENT | ANY_PATIENT, bits("INWARD OUTWARD")
# From a predicate to the words of its own clause.
_CLAUSE = _PARTIES | bits(
    """INWARD OUTWARD UNDER_NEGATION PROBLEM PAST PERFECT ONGOING FUTURE MODAL IMPERATIVE INFINITIVE ALREADY
    NOT_YET SETTLED CONCEDED"""
)
# From a word to all below it.
_SUBTREE = bits("CONDITION BEFORE AFTER WANTED RULED_OUT CONTRASTED")
# From a pronoun or a description to the noun that it stands for.
_CARRIED = bits("AGENT PATIENT SOURCE GOAL UNDER_NEGATION PROBLEM ASKED WANTED RULED_OUT SETTLED")
# Also these, where the noun's own clause has none of the group: "I have a parcel. I have not sent it yet."
_CARRIED_GROUPS = (
    bits("INWARD OUTWARD"),
    bits("DONE PENDING"),
    bits("DENIED"),
    bits("OF_I OF_WE OF_YOU OF_OTHER"),
)
_SHARED_BY_CONJUNCTS = ANY_AGENT | bits("MODAL FUTURE IMPERATIVE INFINITIVE")
_POLARITY = bits("DENIED UNDER_NEGATION NEGATIVE_WORD NEGATIVE PROBLEM")
_HAPPENED, _TO_COME = bits("PAST PERFECT ALREADY"), bits("FUTURE NOT_YET WANTED")
_REACH = 20  # Words from "that" back to what it stands for.
_MODIFIERS = frozenset("amod compound flat nummod appos".split())
_CLAUSES = frozenset("advcl advcl:relcl acl:relcl ccomp parataxis csubj".split())


def status_labels(
    parse: Parse,
    marks: Sequence[int],
    edges: Sequence[Edge],
    arcs: Sequence[Arc],
    units: Sequence[Unit],
    quantities: Sequence[Quantity],
) -> list[int]:
    """`edges` are those of `content_edges`, before any arc is folded in."""
    status = [0] * len(parse)
    label_participants(parse, marks, edges, status)
    label_idioms(parse, status)
    label_ends(parse, status)
    label_ways(parse, status)
    label_clauses(parse, marks, status)
    label_polarity(parse, marks, status)
    _hand_down(parse, status)
    for sentence in parse.sentences:
        for word in theme_words(parse, sentence):
            status[word] |= BIT.THEME
    status = [labels | _progress(labels) for labels in status]
    _label_units(parse, units, status)
    _carry_back(parse, arcs, quantities, status)
    for word, _, low, high in quantities:
        status[word] |= (BIT.ABOVE if high == inf else 0) | (BIT.BELOW if low == -inf else 0)
    for word in literal_words(parse):
        status[word] = status[word] & ~_POLARITY | BIT.LITERAL
    return status


def _hand_down(parse: Parse, status: list[int]) -> None:
    for word, head in enumerate(parse.heads):
        # "Orders cancelled by us": a noun has the parties of the clause that says which are meant.
        if head >= 0 and parse.deprels[word].startswith("acl") and not status[head] & _PARTIES:
            status[head] |= status[word] & (_PARTIES | _WAYS)
    words = [word for word, head in enumerate(parse.heads) if head < 0]
    clause_of, negations = list(range(len(parse))), [0] * len(parse)
    for head in words:
        words += parse.children[head]
        negations[clause_of[head]] ^= status[head] & BIT.NEGATIVE
        for word in parse.children[head]:
            relation = parse.deprels[word]
            if relation == "conj" and (parse.upos[word] == "VERB" or status[word] & ANY_AGENT):
                shared = _SUBTREE | (0 if status[word] & ANY_AGENT else _SHARED_BY_CONJUNCTS)
            elif relation in _CLAUSES:
                shared = _SUBTREE
            else:
                shared = _SUBTREE | _CLAUSE | (_PHRASE if relation in _MODIFIERS else 0)
                shared &= ~_WAYS if status[word] & _WAYS else shared
                shared &= ~_PARTIES if status[word] & _PARTIES and relation != "xcomp" else shared
                shared &= ~ANY_AGENT if status[word] & ANY_AGENT else shared
                # "Without a key" denies the key, and not the clause.
                apart = relation == "acl" or (relation in ("obl", "nmod") and status[word] & BIT.DENIED)
                clause_of[word] = word if apart else clause_of[head]
            status[word] |= status[head] & shared
    for word, clause in enumerate(clause_of):
        status[word] = status[word] & ~BIT.NEGATIVE | negations[clause]


def _progress(labels: int) -> int:
    """Whether the clause's event has happened, at the time that is spoken of."""
    if labels & BIT.BEFORE:
        return BIT.PENDING
    if labels & BIT.AFTER:
        return BIT.DONE
    # In "next week's rota went out", the tense is the surer sign.
    if labels & _HAPPENED and not labels & BIT.INFINITIVE and (labels & BIT.PAST or not labels & BIT.FUTURE):
        return BIT.PENDING if labels & BIT.UNDER_NEGATION else BIT.DONE
    return BIT.PENDING if labels & _TO_COME else 0


def _label_units(parse: Parse, units: Sequence[Unit], status: list[int]) -> None:
    said = [parse.sentence_of[unit.start] for unit in units if unit.function <= Function.ASKS] or [0]
    for unit in units:
        sentence = parse.sentence_of[unit.start]
        labels = {Function.STATES: 0, Function.ASKS: BIT.ASKED}.get(unit.function, BIT.COURTESY)
        labels |= (BIT.OPENING if sentence == said[0] else 0) | (BIT.CLOSING if sentence == said[-1] else 0)
        for word in range(unit.start, unit.end):
            status[word] |= labels


def _carry_back(parse: Parse, arcs: Sequence[Arc], quantities: Sequence[Quantity], status: list[int]) -> None:
    def give(noun: int, labels: int) -> None:
        for word in (noun, *(child for child in parse.children[noun] if parse.deprels[child] in _MODIFIERS)):
            status[word] |= labels

    antecedents = {arc.source: arc.target for arc in arcs if arc.kind == ArcKind.COREFERENCE}
    for word, lemma in enumerate(parse.lemmas):  # "They offered cash, but I don't want that."
        if lemma in ("that", "it") and status[word] & BIT.RULED_OUT and parse.upos[word] == "PRON":
            earlier = range(word - 1, max(word - _REACH, -1), -1)
            things = (w for w in earlier if parse.upos[w] == "NOUN" and parse.deprels[w] in ("obj", "nsubj"))
            antecedents.setdefault(word, next(things, word))
    for source, target in sorted(antecedents.items(), reverse=True):
        if parse.upos[target] != "PRON":
            lacking = sum(group for group in _CARRIED_GROUPS if not status[target] & group)
            give(target, BIT.REFERRED_TO | status[source] & (_CARRIED | lacking))
    for pointer, picked, passed_over in list(choices(parse, status, quantities)):
        for word in picked:
            status[word] |= BIT.PICKED | (0 if pointer is None else status[pointer] & _CARRIED)
        for word in passed_over:
            status[word] |= BIT.PASSED_OVER
