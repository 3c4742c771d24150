"""Sentences with nested lists, appositions and relative clauses, composed from a treebank's plain phrases.

Web text has few of them, and the parser errs most there. They mean nothing, but their trees are known.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from thicket.graph import Parse
from thicket.syntax.clause_rules import Tree
from thicket.syntax.conllu import from_conllu

_NOMINAL = {"det", "amod", "compound", "flat", "nummod"}
_PLAIN = _NOMINAL | {"case", "nmod", "obj", "obl", "advmod", "xcomp", "mark"}


class Phrase(NamedTuple):
    form: str
    upos: str
    xpos: str
    deprel: str = "root"
    left: tuple["Phrase", ...] = ()
    right: tuple["Phrase", ...] = ()

    def named(self, deprel: str) -> "Phrase":
        return self._replace(deprel=deprel)

    def after(self, *dependents: "Phrase") -> "Phrase":
        return self._replace(left=(*dependents, *self.left))

    def before(self, *dependents: "Phrase") -> "Phrase":
        return self._replace(right=(*self.right, *dependents))


COMMA, STOP, SEMICOLON = (Phrase(form, "PUNCT", tag, "punct") for form, tag in (",,", "..", ";:"))
AND, OR, BUT = (Phrase(form, "CCONJ", "CC", "cc") for form in ("and", "or", "but"))
AS_WELL_AS = Phrase("as", "ADV", "RB", "cc").before(
    Phrase("well", "ADV", "RB", "fixed"), Phrase("as", "ADP", "IN", "fixed")
)


def _copy(parse: Parse, word: int) -> Phrase:
    children = parse.children[word]
    left, right = (tuple(_copy(parse, c) for c in children if (c > word) == side) for side in (False, True))
    form = parse.forms[word] if parse.upos[word] == "PROPN" else parse.forms[word].lower()
    return Phrase(form, parse.upos[word], parse.xpos[word], parse.deprels[word], left, right)


def _plain_phrases(tree: Tree) -> Iterator[tuple[str, Phrase]]:
    """Names, noun phrases, participial phrases, and verb phrases whole and without their object."""
    parse = tree.parse

    def only(relations: set[str], phrases: Iterable[Phrase]) -> bool:
        return all(
            p.form.isalpha() and p.deprel.partition(":")[0] in relations and only(relations, p.left + p.right)
            for p in phrases
        )

    for word, tag in enumerate(parse.xpos):
        if parse.upos[word] not in ("NOUN", "PROPN", "VERB") or not parse.forms[word].isalpha():
            continue
        phrase = _copy(parse, word)
        if parse.upos[word] != "VERB" and tree.relations[word] in ("obj", "obl", "nsubj", "nmod"):
            noun = phrase._replace(
                left=tuple(p for p in phrase.left if p.deprel != "case"),
                right=tuple(p for p in phrase.right if p.deprel == "flat"),
            )
            article = noun.left[0].form if noun.left else ""
            if only(_NOMINAL, noun.left + noun.right):
                if noun.upos == "PROPN":
                    yield "name", noun
                elif article in ("a", "an", "the"):
                    yield "the" if article == "the" else "a", noun
                elif tag == "NNS":
                    yield "plural", noun
        elif parse.upos[word] == "VERB":
            verb = phrase._replace(left=(), right=tuple(p for p in phrase.right if p.deprel != "punct"))
            if not (verb.right and only(_PLAIN, verb.right) and tree.last[word] - word <= 9):
                continue
            if tag == "VBN" and verb.right[0].deprel.startswith("obl"):
                yield "participle", verb
            elif tag in ("VBD", "VBZ"):
                yield tag, verb
                if verb.right[-1].deprel in ("obj", "obl"):
                    yield f"open {tag}", verb


class Composer:
    def __init__(self, treebank: Iterable[Parse], rng: random.Random) -> None:
        self.rng, self.stock = rng, defaultdict(list)
        for parse in treebank:
            for kind, phrase in _plain_phrases(Tree(parse)):
                self.stock[kind].append(phrase)

    def document(self, sentences: int) -> Parse:
        blocks: list[str] = []
        while len(blocks) < sentences:
            words = list(_in_order(self.sentence()))
            if 8 <= len(words) <= 48:
                blocks.append(_conllu(words))
        return from_conllu("\n\n".join(blocks))

    def sentence(self) -> Phrase:
        first = self.clause(0)
        if self.chance(0.15):
            however = Phrase("however", "ADV", "RB", "advmod")
            glue = self.rng.choice([(COMMA, AND), (AND,), (COMMA, BUT), (SEMICOLON,), (COMMA, however)])
            first = first.before(
                self.clause(2).after(*glue).named("conj" if glue[-1].deprel == "cc" else "parataxis")
            )
        return first.before(STOP)

    def clause(self, depth: int) -> Phrase:
        subject = self.noun(self.rng.choice(["name", "the"]), depth + 1, aside=self.chance(0.3 / (1 + depth)))
        return self.predicates(depth).after(subject.named("nsubj"))

    def predicates(self, depth: int) -> Phrase:
        tense = self.rng.choice(["VBD", "VBZ"])
        if self.chance(0.3 / (1 + depth)):
            return self.listed(
                lambda last: self.predicate(tense, depth + 1, last), self.rng.choice([2, 2, 3, 4])
            )
        if self.chance(0.15):
            copula = Phrase(
                self.rng.choice(["is", "are"] if tense == "VBZ" else ["was", "were"]), "AUX", tense, "cop"
            )
            return self.nouns(depth).after(copula)
        return self.predicate(tense, depth, True)

    def predicate(self, tense: str, depth: int, last: bool) -> Phrase:
        if last and depth < 2 and self.chance(0.1):
            stem = self.rng.choice(["note", "argue", "state", "observe", "conclude", "believe", "propose"])
            said = self.clause(3).after(Phrase("that", "SCONJ", "IN", "mark")).named("ccomp")
            return Phrase(stem + ("d" if tense == "VBD" else "s"), "VERB", tense).before(said)
        if not self.chance(0.9 / (1 + depth)):
            return self.pick(tense)
        verb = self.pick(f"open {tense}")
        *kept, old = verb.right
        new = self.nouns(depth).after(*(p for p in old.left if p.deprel == "case")).named(old.deprel)
        return verb._replace(right=(*kept, new))

    def nouns(self, depth: int) -> Phrase:
        kind, style = self.rng.choice(["name", "name", "the", "the", "plural", "a"]), self.rng.random()
        if depth > 1 or style < 0.3:
            return self.noun(kind, depth, aside=depth < 2 and self.chance(0.8))
        if style < 0.42:
            return self.listed(
                lambda _: self.pick(kind).before(self.pick("participle").named("acl")), self.size()
            )
        if style < 0.57 and not depth:
            return self.listed(lambda last: self.noun("name", 1, aside=not last or self.chance(0.7)), 2)
        kinds = [kind] * 4 + ["the", "plural"] * (kind != "name")
        return self.listed(lambda _: self.noun(self.rng.choice(kinds), 3, aside=False), self.size())

    def noun(self, kind: str, depth: int, *, aside: bool) -> Phrase:
        noun = self.pick(kind)
        if kind != "name" and self.chance(0.3):
            kind = self.rng.choice(["name", "the", "plural"])
            if depth < 3 and not aside and self.chance(0.35):
                inner = self.listed(lambda _: self.pick(kind), 2)
            else:
                inner = self.noun(kind, depth + 2, aside=aside)
            case = Phrase(self.rng.choice(["of", "of", "of", "in", "for", "to"]), "ADP", "IN", "case")
            return noun.before(inner.after(case).named("nmod"))
        return noun.before(self.aside(kind, depth)) if aside else noun

    def aside(self, kind: str, depth: int) -> Phrase:
        """An apposition, or a full or reduced relative clause, for a noun of this kind."""
        style, commas = self.rng.random(), kind == "name" or self.chance(0.4)
        if style < (0.55 if kind == "name" else 0.15):
            if self.chance(0.2):
                members = self.noun("plural", depth + 1, aside=False).after(Phrase("the", "DET", "DT", "det"))
                said = Phrase("one", "NUM", "CD").before(
                    members.after(Phrase("of", "ADP", "IN", "case")).named("nmod")
                )
            else:
                said = self.noun(self.rng.choice(["a", "a", "the"]), depth + 1, aside=self.chance(0.25))
            return said.after(COMMA).before(COMMA).named("appos")
        if style < 0.7 if kind == "name" else style < 0.35:
            said = self.listed(lambda _: self.pick("participle"), 1 + self.chance(0.3)).named("acl")
        else:
            pronoun = self.rng.choice(["who", "which" if commas else "that"])
            subject = Phrase(pronoun, "PRON", "WP" if pronoun == "who" else "WDT", "nsubj")
            said = self.predicates(depth + 2).after(subject).named("acl:relcl")
        return said.after(COMMA).before(COMMA) if commas else said

    def listed(self, item: Callable[[bool], Phrase], size: int) -> Phrase:
        first, *others = (item(number == size - 1) for number in range(size))
        coordinator = self.rng.choice(
            [AND] * 5 + [OR] + [AS_WELL_AS] * (1 + (size == 2)) * (first.upos != "VERB")
        )
        closing = (COMMA, coordinator) if size > 2 and self.chance(0.5) else (coordinator,)
        glues = [(COMMA,)] * (size - 2) + [closing]
        return first.before(
            *(other.after(*glue).named("conj") for other, glue in zip(others, glues, strict=False))
        )

    def size(self) -> int:
        return self.rng.choice([2, 3, 3, 4])

    def pick(self, kind: str) -> Phrase:
        return self.rng.choice(self.stock[kind])

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability


def _in_order(phrase: Phrase, path: tuple[int, ...] = ()) -> Iterator[tuple[Phrase, tuple[int, ...]]]:
    """Each word with its path from the root."""
    for number, dependent in enumerate((*phrase.left, None, *phrase.right)):
        if dependent is None:
            yield phrase, path
        else:
            yield from _in_order(dependent, (*path, number))


def _conllu(words: list[tuple[Phrase, tuple[int, ...]]]) -> str:
    following = [word.upos for word, _ in words[1:]] + [""]
    words = [pair for pair, tag in zip(words, following, strict=True) if not pair[0].upos == tag == "PUNCT"]
    numbers, lines = {path: number for number, (_, path) in enumerate(words, 1)}, []
    for number, (word, path) in enumerate(words, 1):
        form = word.form[0].upper() + word.form[1:] if number == 1 else word.form
        head, deprel = (numbers[path[:-1]], word.deprel) if path else (0, "root")
        misc = "SpaceAfter=No" if number < len(words) and words[number][0].upos == "PUNCT" else "_"
        lines.append(
            "\t".join(map(str, (number, form, form, word.upos, word.xpos, "_", head, deprel, "_", misc)))
        )
    return "\n".join(lines)
