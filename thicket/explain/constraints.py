"""What a question says that a passage does not."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ..graph import Edge, Function, Parse, Role, Thicket
from .generalization import CommonPhrase, Conflict
from .generalization.content import content
from .records import Constraint, Span

# Ours: words for the act of asking, and fillers, which no answer is expected to repeat.
_FRAMING = frozenset(
    """able advice advise answer anybody anyone anything appreciate ask etc everything example exist get go
    guy happen help hope idea kind know like look lot need other please question recommend say see seek seem
    something sort suggest suggestion sure tell thing think thought try want way wonder""".split()
)
_COMMON_ADVERB = 0.5  # Below this rarity an adverb is filler, as "just" and "really" are.
_LOOSE = (Role.CONJUNCT, Role.CLAUSE, Role.DISCOURSE)
_SAME_NAME = ("compound", "flat")  # "Washing" is part of what the machine is called, not another thing.
# In these the head is said of the dependent; in the others, the reverse.
_OF_HEAD = (Role.SUBJECT, Role.OBJECT, Role.OBLIQUE, Role.NOMINAL)


class Shortfall:
    """`constraints` holds the contradicted ones, then the unlinked, then the missing."""

    def __init__(
        self, question: Thicket, passage: Thicket, common: Sequence[CommonPhrase], rarities: Sequence[float]
    ) -> None:
        self.common, self.ours, self.theirs = common, content(question, True), content(passage, True)
        parse = question.parse
        self.unit_of = {
            word: unit
            for unit in question.units
            if unit.function in (Function.STATES, Function.ASKS)
            for word in range(unit.start, unit.end)
        }
        asked = {
            word
            for word in self.ours.words
            if word in self.unit_of
            and parse.lemmas[word] not in _FRAMING
            and (parse.upos[word] != "ADV" or rarities[word] >= _COMMON_ADVERB)
        }
        conflicts = [
            conflict
            for phrase in common
            for conflict in phrase.conflicts
            if asked.intersection(conflict.first) and (phrase.edges or not self._incidental(conflict))
        ]
        self.disputed = (
            frozenset(word for conflict in conflicts for word in conflict.first),
            frozenset(word for conflict in conflicts for word in conflict.second),
        )
        self.asked = asked - self.disputed[0]  # One complaint about a word is enough.
        # The mapping is one to one, so a word that the question repeats is found by its key.
        self.partners = {self.theirs.keys[word]: word for word in reversed(self.theirs.words)}
        self.partners |= {self.ours.keys[a]: b for phrase in reversed(common) for a, b, _ in phrase.words}
        runs = self._missing_runs()
        self.missing = frozenset(word for run in runs for word in run)
        absent = [
            Constraint("missing", (Span.of(parse, *run),), (), "not in the passage")
            for run in self._novel(runs)
        ]
        self.constraints = tuple(
            dict.fromkeys((*map(self._contradicted, conflicts), *self._unlinked(), *absent))
        )

    def _spans(
        self, words: Iterable[int], others: Iterable[int]
    ) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        return Span.covering(self.ours.parse, words), Span.covering(self.theirs.parse, others)

    def _missing_runs(self) -> list[list[int]]:
        """Runs of words that the passage lacks, cut at anything found, a conjunction or punctuation."""
        parse = self.ours.parse
        runs: list[list[int]] = [[]]
        for word in range(len(parse)):
            lacking = word in self.asked and self.ours.keys[word] not in self.partners
            if runs[-1] and self.unit_of.get(word) is not self.unit_of[runs[-1][0]]:
                runs.append([])
            if lacking:
                runs[-1].append(word)
            elif parse.upos[word] not in ("ADP", "DET", "PART") and parse.xpos[word] not in ("PRP$", "HYPH"):
                runs.append([])
        return [run for run in runs if run]

    def _novel(self, runs: Iterable[list[int]]) -> Iterator[list[int]]:
        told: set[int | str] = set()
        for run in runs:
            keys = {self.ours.keys[word] for word in run}
            if not keys <= told:
                told |= keys
                yield run

    def _incidental(self, conflict: Conflict) -> bool:
        """A lone modifier, as in "heavy rain", does not contradict "it must not be heavy"."""
        relations = self.ours.parse.deprels[conflict.first[0]], self.theirs.parse.deprels[conflict.second[0]]
        return conflict.kind == "polarity" and not {"amod", "compound"}.isdisjoint(relations)

    def _contradicted(self, conflict: Conflict) -> Constraint:
        words, others = conflict.first, conflict.second
        if conflict.kind == "number":
            words, others = _with_units(self.ours.parse, words), _with_units(self.theirs.parse, others)
        asked, given = self._spans(words, others)
        if conflict.kind == "roles":
            note = "the passage swaps the roles"
        elif conflict.kind == "polarity" and self.ours.negated[conflict.first[0]]:
            note = "negated in the question, but not in the passage"
        elif conflict.kind == "polarity" and self.theirs.negated[conflict.second[0]]:
            note = "negated in the passage"
        elif conflict.kind == "polarity":
            note = "the passage says the opposite"
        else:
            note = f"the passage has “{' … '.join(span.text for span in given)}”"
        return Constraint("contradicted", asked, given, note)

    def _unlinked(self) -> Iterator[Constraint]:
        """Edges of the question whose two words the passage has, but does not join."""
        ours, theirs, forms = self.ours.keys, self.theirs.keys, self.theirs.parse.forms
        matched = [pair for phrase in self.common for pair in phrase.edges]
        joined = {_ends(edge, theirs) for edge in self.theirs.edges if edge.role not in _LOOSE}
        joined.update(map(frozenset, pairwise(theirs)))  # Neighbours, in case the parser missed their link.
        settled = {_ends(edge, ours) for edge, other in matched if other.role != Role.DISCOURSE}
        bridged, used = {_ends(edge, ours) for edge, _ in matched}, {other for _, other in matched}
        rivals = {
            (theirs[_property_first(edge)[0]], edge.role): _property_first(edge)
            for edge in reversed(self.theirs.edges)
            if edge not in used and self.theirs.parse.deprels[edge.dependent_mention] not in _SAME_NAME
        }
        for edge in self.ours.edges:
            (said, thing), keys = _property_first(edge), _ends(edge, ours)
            if edge.role in _LOOSE or keys in settled or len(keys) < 2 or not {said, thing} <= self.asked:
                continue
            if not keys <= self.partners.keys() or edge.dependent_mention not in self.unit_of:
                continue
            settled.add(keys)
            others = self.partners[ours[said]], self.partners[ours[thing]]
            if frozenset(theirs[word] for word in others) in joined:
                continue
            if rival := rivals.get((theirs[others[0]], edge.role)):
                note = f"the passage ties “{forms[rival[0]]}” to “{forms[rival[1]]}”"
                yield Constraint("unlinked", *self._spans((said, thing), rival), note)
            elif keys not in bridged:  # A rhetorical arc is enough only where the passage names no rival.
                note = "the passage has both, but does not tie them together"
                yield Constraint("unlinked", *self._spans((said, thing), others), note)


def _ends(edge: Edge, keys: Sequence[int | str]) -> frozenset[int | str]:
    return frozenset((keys[edge.head], keys[edge.dependent]))


def _with_units(parse: Parse, numbers: Sequence[int]) -> tuple[int, ...]:
    return *numbers, *(parse.heads[number] for number in numbers if parse.deprels[number] == "nummod")


def _property_first(edge: Edge) -> tuple[int, int]:
    """What is said, and the thing that it is said of."""
    return (edge.head, edge.dependent) if edge.role in _OF_HEAD else (edge.dependent, edge.head)
