"""What the mention ranker sees of a mention, and of a mention with a candidate antecedent."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from ...graph import Parse
from .candidates import Match
from .mentions import Kind, Mention

PAIR_FEATURES = 11
PAIR_VALUES = 16  # Each pair feature is a number below this.
_FAR = 256
_BUCKETS = [n if n < 5 else min((n * n).bit_length(), 14) for n in range(_FAR + 1)]
_HIGHEST = 6
_BRANCHES = {
    relation: number
    for number, relation in enumerate(
        "nsubj obj obl nmod nmod:poss conj advcl ccomp xcomp acl acl:relcl parataxis appos".split(), 2
    )
}
_CLAUSES = frozenset("ccomp xcomp csubj advcl".split())


class Features:
    def __init__(self, parse: Parse, mentions: Sequence[Mention]) -> None:
        self._parse, self._mentions = parse, mentions
        self._climbed = -1
        self._above: dict[int, tuple[int, int]] = {}
        self._totals = Counter(mention.key for mention in mentions)
        seen: dict[str, int] = {}
        self._repeats, self._places = [], []
        place, sentence = 0, -1
        for mention in mentions:
            self._repeats.append(seen.get(mention.key, 0))
            seen[mention.key] = self._repeats[-1] + 1
            here = parse.sentence_of[mention.head]
            place, sentence = place + 1 if here == sentence else 0, here
            self._places.append(place)
        starts = [parse.starts[sentence.start] for sentence in parse.sentences]
        self._paragraphs = list(accumulate("\n" in parse.text[max(start - 2, 0) : start] for start in starts))
        self._questions = list(accumulate((parse.forms[s[-1]] == "?" for s in parse.sentences), initial=0))
        self._quoted, inside = [], False
        for tag in parse.xpos:
            inside = tag == "``" or (inside and tag != "''")
            self._quoted.append(inside)

    def of_mention(self, number: int) -> tuple[str, ...]:
        parse, mention = self._parse, self._mentions[number]
        head, kind = mention.head, int(mention.kind)
        governor, relation = parse.heads[head], parse.deprels[head]
        case, predicate, after = "", False, ""
        for child in parse.children[head]:
            below = parse.deprels[child]
            if below == "case":
                case = parse.lemmas[child]
            elif below == "cop":
                predicate = True
            elif child > head and below != "punct":
                after = after or below
        if mention.renames >= 0:  # An apposition plays the part of the phrase that it renames.
            governor, relation = parse.heads[governor], parse.deprels[governor]
        clause = parse.deprels[governor] if governor >= 0 else ""
        if mention.kind <= Kind.DEMONSTRATIVE:
            form = parse.forms[head].lower()
            beside = parse.children[governor] if governor >= 0 else []
            # A clause after the predicate is what an expletive "it" stands in for.
            heavy = next((c for c in beside if c > governor and parse.deprels[c] in _CLAUSES), -1)
            opener = parse.lemmas[parse.children[heavy][0]] if heavy >= 0 and parse.children[heavy] else ""
            extraposed = parse.deprels[heavy] if heavy >= 0 else ""
            words = (
                f"governor's tag {parse.xpos[governor] if governor >= 0 else ''}",
                f"frame {parse.upos[governor] if governor >= 0 else ''} {extraposed}",
                f"opener {opener}",
                f"after {parse.lemmas[head - 1] if head else ''}",
            )
        else:
            form = mention.determiner
            repeats = self._repeats[number]
            words = (
                f"head {mention.key if mention.kind != Kind.NAME else ''}",
                f"shape {min(len(mention.words), 3)} {after}",
                f"seen {min(repeats, 4)} {kind}",
                f"to come {min(self._totals[mention.key] - repeats - 1, 4)} {kind}",
            )
        return (
            f"form {kind} {form}",
            f"nature {mention.nature} {mention.kind == Kind.NAME}",
            f"agreement {mention.plural} {mention.gender} {mention.renames >= 0}",
            f"relation {relation} {predicate}",
            f"clause {relation[:4]} {clause}",
            f"case {case}",
            f"before {parse.xpos[mention.start - 1] if mention.start else ''}",
            f"next {parse.xpos[mention.end] if mention.end < len(parse) else ''}",
            f"governs {relation[:4]} {parse.lemmas[governor] if governor >= 0 else ''}",
            f"place {min(self._places[number], 6)} {self._quoted[head]}",
            *words,
        )

    def of_pair(self, number: int, earlier: int, match: Match, rank: int) -> tuple[int, ...]:
        parse, mention, other = self._parse, self._mentions[number], self._mentions[earlier]
        head, antecedent = mention.head, other.head
        sentence, other_sentence = parse.sentence_of[head], parse.sentence_of[antecedent]
        governor, other_governor = parse.heads[head], parse.heads[antecedent]
        if sentence == other_sentence:
            rise, fall, branch = self._path(head, antecedent)
            setting = 4 + rise
        else:
            fall = branch = 0
            setting = (self._paragraphs[sentence] != self._paragraphs[other_sentence]) + 2 * (
                self._questions[sentence] != self._questions[other_sentence]
            )
        if match in (Match.AGREES, Match.FOLLOWS):
            wording = (
                0 if not (mention.gender and other.gender) else 1 if mention.gender == other.gender else 2
            )
        else:
            wording = 3 + (mention.words == other.words) + 2 * (len(mention.words) > len(other.words))
            wording += 4 * (mention.owner == other.owner) if mention.owner or other.owner else 8
        return (
            _BUCKETS[min(sentence - other_sentence, _FAR)],
            _BUCKETS[min(abs(number - earlier), _FAR)],
            _BUCKETS[min(abs(head - antecedent) // 2, _FAR)],
            rank if match != Match.FOLLOWS else 0,
            match + 7 * (mention.plural != other.plural),
            setting,
            fall + 7 * (head < other.end and antecedent < head),
            branch,
            wording,
            (parse.deprels[head] == parse.deprels[antecedent])
            + 2 * (parse.lemmas[governor] == parse.lemmas[other_governor])
            + 4 * (self._quoted[head] != self._quoted[antecedent]),
            (mention.complement == other.complement)
            + 2 * (mention.nature == other.nature)
            + 4 * (mention.kind == other.kind),
        )

    def _path(self, head: int, antecedent: int) -> tuple[int, int, int]:
        """Steps up from each word to where they meet, and the branch that holds the anaphor."""
        heads = self._parse.heads
        if self._climbed != head:
            self._climbed, self._above = head, {}
            word = head
            while heads[word] >= 0 and len(self._above) < _HIGHEST:
                self._above[heads[word]] = len(self._above) + 1, _BRANCHES.get(self._parse.deprels[word], 1)
                word = heads[word]
        for steps in range(_HIGHEST):
            if antecedent in self._above:
                return steps, *self._above[antecedent]
            if (antecedent := heads[antecedent]) < 0:
                break
        return _HIGHEST, 0, 0
