"""Communicative actions (Galitsky 2017), and the arcs from a reply to its request."""

import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...graph import Arc, ArcKind, Parse
from ...settings import MODELS
from ..coreference.mentions import PRONOUNS
from .dialogue import dialogue_links

VERB_CLASSES = MODELS / "discourse" / "actions.json"

# The author's verbs and values, and in the last row our own. The second position tells a request (+) from a
# response (-).
VECTORS = {
    verb: tuple("-0+".index(sign) - 1 for sign in signs)
    for signs, verbs in (
        ("+--+-", "agree"),
        ("+--++", "accept concern afraid worry scare"),
        ("0-++-", "explain"),
        ("+0+--", "suggest claim"),
        ("+++++", "attention"),
        ("-0+++", "remind"),
        ("+----", "allow"),
        ("+0---", "try want"),
        ("0+-++", "request"),
        ("0--+-", "understand know believe"),
        ("00++-", "inform notify report"),
        ("0-+++", "confirm"),
        ("0+---", "ask"),
        ("-+--+", "check"),
        ("----+", "ignore wait"),
        ("0+++-", "convince"),
        ("---+-", "disagree"),
        ("-++++", "appeal"),
        ("---++", "deny"),
        ("-+-++", "threaten"),
        ("0-++-", "say tell answer reply respond"),
    )
    for verb in verbs.split()
}
_MENTAL = frozenset("concern afraid worry scare try want understand know believe check wait".split())
_REACH = 3  # Sentences between a request and its reply.


class Action(NamedTuple):
    word: int
    verb: str
    vector: tuple[int, ...]  # Five attributes, each -1, 0 or 1.


@cache
def _prototypes() -> dict[str, str]:
    return json.loads(VERB_CLASSES.read_text(encoding="utf-8"))


def communicative_actions(parse: Parse) -> list[Action]:
    """The listed verbs, and VerbNet's further ones where they have a message or a hearer."""
    actions, prototypes = [], _prototypes()
    for word, lemma in enumerate(parse.lemmas):
        if lemma == "attention":
            head = parse.heads[word]
            if head >= 0 and parse.lemmas[head] in ("bring", "draw", "call"):
                actions.append(Action(head, "bring attention", VECTORS[lemma]))
        elif lemma in VECTORS:
            if parse.upos[word] == "VERB" or lemma == "afraid":
                actions.append(Action(word, lemma, VECTORS[lemma]))
        elif (
            lemma in prototypes
            and parse.upos[word] == "VERB"
            and _communicates(parse, word, prototypes[lemma])
        ):
            actions.append(Action(word, lemma, VECTORS[prototypes[lemma]]))
    return actions


def _communicates(parse: Parse, verb: int, prototype: str) -> bool:
    """Tells "she called to complain about it" from "the fan hums" and "we ordered a desk"."""
    if prototype in ("ask", "deny", "accept", "appeal") or parse.deprels[verb] == "parataxis":
        return True
    for child in parse.children[verb]:
        if parse.deprels[child] in ("ccomp", "xcomp", "iobj"):
            return True
        if parse.deprels[child] == "obl" and any(parse.lemmas[w] == "about" for w in parse.children[child]):
            return True
    return False


def action_arcs(parse: Parse) -> list[Arc]:
    """From a reply to its request: between verbs in reported speech, between sentences in dialogue."""
    links = dict.fromkeys((*_reported(parse), *dialogue_links(parse, VECTORS)))
    return [Arc(ArcKind.ACTION, reply, request) for reply, request in links]


def _reported(parse: Parse) -> Iterator[tuple[int, int]]:
    """A request is answered by the next response from someone else: "I asked for a refund. They refused"."""
    request = None
    for word, verb, vector in communicative_actions(parse):
        if verb in _MENTAL:
            continue
        if request is not None and vector[1] <= 0:
            near = parse.sentence_of[word] - parse.sentence_of[request] <= _REACH
            # What was asked for, as in "asked them to confirm", is no reply.
            embedded = parse.deprels[word] in ("xcomp", "ccomp") and parse.heads[word] == request
            if (
                near
                and not embedded
                and parse.xpos[word] != "VBG"
                and _speaker(parse, word) != _speaker(parse, request)
            ):
                yield word, request
                request = None
        elif vector[1] > 0:
            request = word


def _speaker(parse: Parse, verb: int) -> str:
    """The lemma of who acts. A passive's unnamed agent is someone else; a conjunct shares its subject."""
    for word in (verb, parse.heads[verb]):
        for child in parse.children[word]:
            if parse.deprels[child] == "nsubj":
                return PRONOUNS.get(parse.forms[child].lower(), parse.lemmas[child])
            if parse.deprels[child] == "aux:pass":
                return f"agent of {verb}"
        if parse.deprels[verb] not in ("conj", "xcomp", "advcl"):
            break
    return ""
