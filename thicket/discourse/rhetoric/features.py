"""What the attachment and relation models are told about a pair of discourse units."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...syntax.clause_rules import Tree
from ...syntax.span_features import FINITE

_TOPICAL = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM"})
SENTENCE, PARAGRAPH, TEXT = LEVELS = "s", "p", "t"


class Profile(NamedTuple):
    """A unit in brief."""

    words: range
    head: int
    governor: int  # The unit that holds the word which its head depends on, or -1.
    sentence: int
    paragraph: int
    first: str
    opening: str  # Its first two words.
    last: str
    lemma: str
    tag: str
    deprel: str
    subject: str
    tense: str
    size: str
    sentence_first: str
    sentence_last: str
    topics: frozenset[str]  # Of its whole sentence.


def profiles(tree: Tree, spans: Sequence[range]) -> list[Profile]:
    parse, lemmas, found = tree.parse, tree.parse.lemmas, []
    unit_of = [number for number, span in enumerate(spans) for _ in span] + [-1]
    paragraph, topics = 0, frozenset[str]()
    for span in spans:
        number = parse.sentence_of[span.start]
        sentence, head = parse.sentences[number], tree.head_of(span.start, span.stop)
        if span.start == sentence.start:
            topics = frozenset(lemmas[word] for word in sentence if parse.upos[word] in _TOPICAL)
            if span.start:
                paragraph += parse.text.count("\n", parse.ends[span.start - 1], parse.starts[span.start]) > 1
        subject = next((word for word in parse.children[head] if tree.relations[word] == "nsubj"), None)
        found.append(
            Profile(
                words=span,
                head=head,
                governor=unit_of[parse.heads[head]],
                sentence=number,
                paragraph=paragraph,
                first=lemmas[span.start],
                opening=" ".join(lemmas[span.start : min(span.start + 2, span.stop)]),
                last=_ending(tree, span),
                lemma=lemmas[head],
                tag=parse.xpos[head],
                deprel=parse.deprels[head],
                subject="" if subject is None else _pronoun_or_tag(tree, subject),
                tense=next((tag for tag in parse.xpos[span.start : span.stop] if tag in FINITE), ""),
                size=str(len(span).bit_length()),
                sentence_first=lemmas[sentence.start],
                sentence_last=_ending(tree, sentence),
                topics=topics,
            )
        )
    return found


def _ending(tree: Tree, words: range) -> str:
    last = words[-1]
    return tree.parse.lemmas[last] if tree.parse.upos[last] == "PUNCT" else tree.parse.upos[last]


def _pronoun_or_tag(tree: Tree, word: int) -> str:
    return tree.parse.lemmas[word] if tree.parse.upos[word] == "PRON" else tree.parse.xpos[word]


def leaving_features(units: Sequence[Profile], group: Sequence[int], place: int, level: str) -> list[str]:
    """For a unit's having no parent in its group."""
    unit, at = units[group[place]], f"out {level}"
    rank = f"{min(place, 3)} {min(len(group) - place, 3)}"
    return [
        f"{at} rank {rank}",
        f"{at} root {unit.governor < 0} {rank}",
        f"{at} deprel {unit.deprel} {unit.tense}",
        f"{at} first {unit.first}",
        f"{at} opening {unit.opening}",
        f"{at} lemma {unit.lemma}",
        f"{at} tag {unit.tag} {unit.size}",
        f"{at} last {unit.last} {place == 0}",
        f"{at} subject {unit.subject}",
    ]


def attachment_features(
    units: Sequence[Profile], group: Sequence[int], place: int, other: int, level: str
) -> list[str]:
    """For the unit at `place` in a group attaching to the one at `other`."""
    child, parent, distance = units[group[place]], units[group[other]], other - place
    side, step, reach = _positions(level, distance, other == 0)
    features = [
        reach,
        f"first {step} {child.first}",
        f"its first {step} {parent.first}",
        f"opening {side} {child.opening}",
        f"lemma {side} {child.lemma}",
        f"its lemma {side} {parent.lemma}",
        f"sizes {side} {child.size} {parent.size}",
        f"tenses {side} {child.tense} {parent.tense}",
        _alike(step, child.first == parent.first, child.lemma == parent.lemma, child.tag == parent.tag),
    ]
    if level == SENTENCE:
        tie = _tie(units, group[place], group[other])
        return [
            *features,
            f"tie {step} {tie}",
            f"tie deprel {side} {tie} {child.deprel}",
            f"tie deprels {side} {tie} {child.deprel} {parent.deprel}",
            f"tie first {side} {tie} {child.first}",
            f"tie tags {side} {tie} {child.tag} {parent.tag}",
            f"firsts {side} {child.first} {parent.first}",
            f"lasts {step} {child.last} {parent.last}",
            f"before {step} {units[group[place] - 1].first if place else ''}",
            f"before deprel {step} {tie} {units[group[place] - 1].deprel if place else ''}",
        ]
    return [
        *features,
        f"shared {step} {_shared(child, parent)}",
        f"sentence {step} {child.sentence_first}",
        f"its sentence {step} {parent.sentence_first}",
        f"stops {step} {child.sentence_last} {parent.sentence_last}",
        f"subjects {side} {child.subject} {parent.subject}",
        f"subject {step} {child.subject} {child.subject == parent.subject}",
        f"tags {side} {child.tag} {parent.tag}",
        f"apart {side} {min(abs(child.sentence - parent.sentence), 9)} {child.paragraph == parent.paragraph}",
    ]


# Numbers and truth values are slow to format, and these two have few combinations of them.
@cache
def _positions(level: str, distance: int, to_first: bool) -> tuple[str, str, str]:
    side, step = f"{level}{distance > 0:d}", f"{level}{max(-3, min(distance, 2))}"
    return side, step, f"distance {level}{distance} {to_first}"


@cache
def _alike(step: str, first: bool, lemma: bool, tag: bool) -> str:
    return f"alike {step} {first} {lemma} {tag}"


def relation_features(tree: Tree, units: Sequence[Profile], number: int, parent_number: int) -> list[str]:
    child, parent = units[number], units[parent_number]
    inside = child.sentence == parent.sentence
    level = SENTENCE if inside else PARAGRAPH if child.paragraph == parent.paragraph else TEXT
    side, near = f"{level}{parent_number > number:d}", f"{inside:d}{parent_number > number:d}"
    tie = _tie(units, number, parent_number) if inside else f"shared {_shared(child, parent)}"
    return [
        f"distance {side} {min(abs(number - parent_number), 4)}",
        f"tie {side} {tie}",
        f"deprel {near} {child.deprel} {tie}",
        f"deprels {near} {child.deprel} {parent.deprel}",
        f"first {child.first}",
        f"first {near} {child.first}",
        f"first deprel {child.first} {child.deprel}",
        f"opening {child.opening}",
        f"sentence {near} {child.sentence_first}",
        f"its first {near} {parent.first}",
        f"lemma {child.lemma}",
        f"its lemma {inside} {parent.lemma}",
        f"tag {near} {child.tag} {child.tense}",
        f"tags {inside} {child.tag} {parent.tag}",
        f"tenses {near} {child.tense} {parent.tense}",
        f"subject {near} {child.subject}",
        f"subjects {inside} {child.subject == parent.subject} {parent.subject}",
        f"size {side} {child.size}",
        f"its size {near} {parent.size}",
        f"last {side} {child.last}",
        f"its last {near} {parent.last}",
        f"stops {near} {child.sentence_last} {parent.sentence_last}",
        f"alike {inside} {child.first == parent.first} {child.lemma == parent.lemma}",
        *dict.fromkeys(f"word {lemma}" for lemma in tree.parse.lemmas[child.words.start : child.words.stop]),
    ]


def _tie(units: Sequence[Profile], child: int, parent: int) -> str:
    """How the dependency tree relates two units of a sentence."""
    above, its_above = units[child].governor, units[parent].governor
    if above == parent:
        return "governor"
    if its_above == child:
        return "dependent"
    if above == its_above:
        return "sibling"
    return "grandparent" if above >= 0 and units[above].governor == parent else "none"


def _shared(child: Profile, parent: Profile) -> int:
    return min(len(child.topics & parent.topics), 4)
