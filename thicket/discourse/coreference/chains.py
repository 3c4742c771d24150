"""Mentions into chains, by a small mention-ranking network (docs/models/analysis.md)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from networkx.utils import UnionFind

from ...graph import Parse
from ...settings import MODELS
from ...syntax.linear import model_arrays
from ..entities.models import lines
from .candidates import Candidate, antecedent_candidates, differ
from .features import PAIR_FEATURES, PAIR_VALUES, Features
from .mentions import Kind, Mention

NO_ANTECEDENT = (PAIR_VALUES - 1,) * PAIR_FEATURES  # The pair features of a mention with itself.
_OFFSETS = np.arange(PAIR_FEATURES) * PAIR_VALUES
_BLOCK = 128  # Mentions scored at once, which bounds memory.
# Ours, chosen on the development sets.
_NEGLIGIBLE, _PRONOUN_CONFIDENCE, _NOUN_CONFIDENCE = 0.02, 0.4, 0.32


class Choice(NamedTuple):
    """A mention, its candidates, and their pair features after those of having no antecedent."""

    number: int
    candidates: list[Candidate]
    pairs: list[tuple[int, ...]]


@dataclass(eq=False, slots=True)
class Chain:
    """The numbers of one entity's mentions, and what they have said of it."""

    members: list[int]
    gender: str  # The singular pronoun that has been used for it.
    descriptions: dict[str, Mention]  # The most detailed phrase for each noun.


class _Chains:
    """Disjoint sets of mentions, each with its `Chain`. At first every mention is alone."""

    def __init__(self, mentions: Sequence[Mention]) -> None:
        self._sets, self._by_root = UnionFind(), list[Chain]()
        for number, mention in enumerate(mentions):
            gender = mention.key if mention.kind == Kind.PRONOUN and not mention.plural else ""
            self._by_root.append(
                Chain([number], gender, {mention.key: mention} if mention.kind >= Kind.NAME else {})
            )

    def __getitem__(self, number: int) -> Chain:
        return self._by_root[self._sets[number]]

    def merge(self, chain: Chain, other: Chain) -> None:
        if len(other.members) > len(chain.members):
            chain, other = other, chain
        self._sets.union(chain.members[0], other.members[0])
        self._by_root[self._sets[chain.members[0]]] = chain
        chain.members += other.members
        chain.gender = chain.gender or other.gender
        for key, mention in other.descriptions.items():
            chain.descriptions[key] = max(chain.descriptions.get(key, mention), mention, key=_detail)


class Resolution(NamedTuple):
    chains: list[Chain]  # Each mention's.
    kinds: dict[int, int]  # From "a new one" to the mention whose noun it borrows.


def choices(parse: Parse, mentions: Sequence[Mention], features: Features) -> Iterator[Choice]:
    for number, candidates in antecedent_candidates(parse, mentions):
        pairs = [
            features.of_pair(number, other, match, rank) for rank, (other, match) in enumerate(candidates)
        ]
        yield Choice(number, candidates, [NO_ANTECEDENT, *pairs])


class _Ranker:
    def __init__(self) -> None:
        arrays = model_arrays(MODELS / "discourse" / "coreference.npz")
        self._rows = {feature: row for row, feature in enumerate(lines(arrays.pop("features")), 1)}
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def shares(self, block: list[Choice], features: Features) -> list[float]:
        """For each choice in turn, the probability of no antecedent and then of each candidate."""
        weights, row = self._weights, self._rows.get
        slots: dict[int, int] = {}
        earlier = [
            slots.setdefault(other, len(slots))
            for choice in block
            for other, _ in ((choice.number, 0), *choice.candidates)
        ]
        rows = np.array([[row(feature, 0) for feature in features.of_mention(number)] for number in slots])
        sizes = np.array([len(choice.pairs) for choice in block])
        firsts = sizes.cumsum() - sizes
        hidden = weights["antecedent"][rows].sum(axis=1)[earlier]
        hidden[firsts] = 0
        hidden += (
            weights["anaphor"][rows[[slots[choice.number] for choice in block]]]
            .sum(axis=1)
            .repeat(sizes, axis=0)
        )
        pairs = np.array([pair for choice in block for pair in choice.pairs]) + _OFFSETS
        hidden += weights["pair"][pairs.T].sum(axis=0)
        # Not `@`: BLAS would wake threads that then spin on the cores which other texts need.
        hidden = np.einsum("pi,ih->ph", np.maximum(hidden, 0), weights["hidden"]) + weights["bias"]
        scores = np.einsum("ph,h->p", np.maximum(hidden, 0), weights["output"])
        return np.exp(scores - np.logaddexp.reduceat(scores, firsts).repeat(sizes)).tolist()


_ranker = cache(_Ranker)


def resolve(parse: Parse, mentions: Sequence[Mention]) -> Resolution:
    """Left to right, each mention joins the chain whose members together are its likeliest antecedent."""
    chains, kinds = _Chains(mentions), {}
    for number, mention in enumerate(mentions):
        if mention.renames >= 0:
            chains.merge(chains[mention.renames], chains[number])
    features = Features(parse, mentions)
    pending = choices(parse, mentions, features)
    while block := list(islice(pending, _BLOCK)):
        shares = iter(_ranker().shares(block, features))
        for number, candidates, _ in block:
            alone, mention = next(shares), mentions[number]
            weighed = [(other, next(shares)) for other, _ in candidates]
            if mention.kind == Kind.ONE and (mention.determiner != "this" or mention.words):
                # "A new one" is a new thing, but it always borrows a noun.
                nouns = [(share, other) for other, share in weighed if mentions[other].kind == Kind.NOMINAL]
                if nouns and 2 * max(nouns)[0] > sum(share for share, _ in nouns):
                    kinds[number] = max(nouns)[1]
                continue
            votes: dict[Chain, float] = {}
            for other, share in weighed:
                votes[chains[other]] = votes.get(chains[other], 0.0) + share
            fitting = [c for c in votes if votes[c] > _NEGLIGIBLE and _fits(parse, mentions, mention, c)]
            best = max(fitting, key=votes.__getitem__, default=chains[number])
            confidence = _NOUN_CONFIDENCE if mention.kind >= Kind.NAME else _PRONOUN_CONFIDENCE
            if best is not chains[number] and votes[best] >= confidence * (
                alone + sum(votes[c] for c in fitting)
            ):
                chains.merge(best, chains[number])
    return Resolution([chains[number] for number in range(len(mentions))], kinds)


def _fits(parse: Parse, mentions: Sequence[Mention], mention: Mention, chain: Chain) -> bool:
    if mention.kind != Kind.PRONOUN:
        # The chain of "the old pump ... the pump" must not take in "the new pump".
        known = chain.descriptions.get(mention.key)
        return known is None or not differ(mention, known)
    if parse.deprels[mention.head] in ("obj", "iobj") and "sel" not in parse.forms[mention.head].lower():
        # In "they lost them", an object that meant its own subject would be reflexive.
        verb = _controller(parse, parse.heads[mention.head])
        for member in chain.members[-2:]:
            other = mentions[member].head
            if parse.heads[other] == verb and parse.deprels[other] == "nsubj":
                return False
    return mention.plural or chain.gender in ("", mention.key)


def _controller(parse: Parse, verb: int) -> int:
    """The verb whose subject is this one's: "promised" in "they promised to fill them"."""
    while parse.deprels[verb] == "xcomp" and parse.upos[verb] == "VERB":
        if any(parse.deprels[child] in ("obj", "iobj") for child in parse.children[parse.heads[verb]]):
            break  # In "they asked us to call them", the object is who calls.
        verb = parse.heads[verb]
    return verb


def _detail(mention: Mention) -> int:
    return len(mention.words) + bool(mention.owner) + bool(mention.complement)
