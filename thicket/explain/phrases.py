"""A match cut into phrases that read well."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ..graph import Edge, Parse, Role, Thicket
from ..matching import Kinship, Match, WordPair
from .pieces import Words, connected, inclusion, lexical_relation, said_ends
from .records import Link, Pair, Phrase
from .spans import Span, quoted, with_dependents

MODIFIERS = frozenset({"amod", "compound", "compound:prt", "flat", "nummod"})
_JOINTS = frozenset({Role.CONJUNCT, Role.DISCOURSE})
_NAMES = {Kinship.SAME: "same", Kinship.OPPOSITE: "antonym", Kinship.ANSWER: "answer"}


@dataclass
class Piece:
    """A phrase by word numbers. Each edge's words are the mentions that it uses."""

    pairs: list[WordPair]
    edges: list[tuple[Edge, Edge]] = field(default_factory=list)
    contribution: float = 0.0

    def words(self, side: int) -> set[int]:
        return {(pair.question, pair.passage)[side] for pair in self.pairs}

    def referents(self, side: int) -> Iterator[tuple[int, int]]:
        """Each pronoun or other name, with the word that it stands for."""
        for edge in (edges[side] for edges in self.edges):
            # A discourse edge's head mention is its arc's end, not another name of its head.
            if edge.head_mention != edge.head and edge.role != Role.DISCOURSE:
                yield edge.head_mention, edge.head
            if edge.dependent_mention != edge.dependent:
                yield edge.dependent_mention, edge.dependent


def cut_into_pieces(match: Match) -> list[Piece]:
    """Linked pieces, then single words; of each, the one that earned most first.

    "And" and rhetorical arcs would join most of a match into one unreadable piece, so such an edge between
    two pieces is a piece of its own. A word's contribution goes to the first piece that has it.
    """
    ends = said_ends(match)
    loose = [not _JOINTS.isdisjoint((pair.question.role, pair.passage.role)) for pair in match.edges]
    groups = connected(ends, (number for number in range(len(ends)) if not loose[number]))
    for number in filter(loose.__getitem__, range(len(ends))):
        if home := next((edges for words, edges in groups if set(ends[number]) <= set(words)), None):
            home.append(number)
        else:
            groups.append((sorted(ends[number]), [number]))
    partners = {pair.question: pair for pair in match.words if pair.kinship != Kinship.ANSWER}
    untold: dict[Words, WordPair] = {pair[:2]: pair for pair in partners.values() if pair.kinship}
    pieces = []
    for words, numbers in groups:
        pairs = [
            untold.pop((word, other), partners[word]._replace(passage=other, contribution=0.0))
            for word, other in words
        ]
        piece = Piece(pairs)
        for number in numbers:
            pair, ((head, near), (dependent, far)) = match.edges[number], ends[number]
            near, far = (far, near) if pair.turned else (near, far)
            ours = pair.question._replace(head=head, dependent=dependent)
            piece.edges.append((ours, pair.passage._replace(head=near, dependent=far)))
            piece.contribution += pair.contribution
        pieces.append(piece)
    repeats, keys = defaultdict(list), match.question.keys.tolist()
    for word in untold.values():
        repeats[keys[word.question], word.passage].append(word)
    pieces += map(Piece, repeats.values())
    pieces += [Piece([word]) for word in match.words if word.kinship == Kinship.ANSWER]
    for piece in pieces:
        piece.contribution += sum(word.contribution for word in piece.pairs)
    return sorted(pieces, key=lambda piece: (not piece.edges, -piece.contribution))


def told_pair(match: Match, pair: WordPair, slope: float) -> Pair:
    a, b = match.question.parse, match.passage.parse
    if pair.kinship == Kinship.SIMILAR:
        name = lexical_relation(match.question, pair.question, match.passage, pair.passage) or "similar"
    else:
        name = _NAMES.get(
            pair.kinship, "same" if a.lemmas[pair.question] == b.lemmas[pair.passage] else "faint"
        )
    return Pair(Span.of(a, pair.question), Span.of(b, pair.passage), name, pair.contribution * slope)


def _relation(match: Match, piece: Piece, pairs: tuple[Pair, ...], ours: set[int], theirs: set[int]) -> str:
    """What the passage's words do to the question's. `ours` and `theirs` include the modifiers."""
    a, b, words, names = match.question, match.passage, piece.words(0), {pair.relation for pair in pairs}
    conflicts = {conflict.kind for conflict in match.conflicts if conflict.at in words} - {"attachment"}
    if "polarity" in conflicts or "antonym" in names:
        return "none"
    # The same words on either side of a rhetorical arc are no restatement.
    if conflicts or "sibling" in names or {edge.role for _, edge in piece.edges} == {Role.DISCOURSE}:
        return "intersects"
    stems, others = set(a.keys[list(ours - words)]), set(b.keys[list(theirs - piece.words(1))])
    more, less = others - stems or names & {"hypernym", "answer"}, stems - others or names & {"hyponym"}
    return inclusion(bool(more), bool(less))


def _ends(parse: Parse, edge: Edge) -> tuple[Span, Span]:
    return Span.of(parse, edge.head), Span.of(parse, edge.dependent)


def _quoted_words(text: Thicket, words: set[int], disputes: Iterable[tuple[int, ...]]) -> set[int]:
    """A modifier in dispute is left out, or "two litres" would be said to match "three litres"."""
    return words | with_dependents(text, words, MODIFIERS).difference(*disputes)


def told_phrase(match: Match, piece: Piece, slope: float) -> Phrase:
    a, b = match.question.parse, match.passage.parse
    # A word that the question repeats is quoted once.
    words = piece.words(0) if piece.edges else {piece.pairs[0].question}
    ours = _quoted_words(match.question, words, (conflict.question for conflict in match.conflicts))
    theirs = _quoted_words(match.passage, piece.words(1), (conflict.passage for conflict in match.conflicts))
    question = Span.covering(a, ours.union(dict(piece.referents(0))))
    passage = Span.covering(b, theirs.union(dict(piece.referents(1))))
    matched = with_dependents(match.question, words, ["compound:prt"]).union(dict(piece.referents(0)))
    pairs, text = (
        tuple(told_pair(match, pair, slope) for pair in piece.pairs),
        quoted(Span.covering(a, matched)),
    )
    relation = _relation(match, piece, pairs, ours, theirs)
    if relation == "restates" and quoted(question).lower() == quoted(passage).lower():
        relation = "equals"
    links = tuple(Link(own.role.name.lower(), _ends(a, own), _ends(b, other)) for own, other in piece.edges)
    return Phrase(text, question, passage, relation, pairs, links, piece.contribution * slope)
