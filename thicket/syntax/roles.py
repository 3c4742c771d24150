"""Dependencies between content words, normalised so that different wordings of one fact meet.

A passive becomes active; "the car is red" becomes "red car"; "the door of the car", "the car's door", "car
door" and "the car has a door" become one edge; conjuncts, relative clauses and infinitives get the arguments
that they share.
"""

from collections.abc import Iterator

from ..graph import Edge, Parse, Role
from ..graph.labels import MARKERS

_CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X"})
_FUNCTIONAL_LEMMAS = frozenset({"be", "have", "do", "not", "never"})
_MODIFIERS = {
    "obj": Role.OBJECT,
    "iobj": Role.OBLIQUE,
    "obl": Role.OBLIQUE,
    "amod": Role.ATTRIBUTE,
    "compound": Role.NOMINAL,
    "flat": Role.NOMINAL,
    "nmod": Role.NOMINAL,
    "appos": Role.IDENTITY,
    "nummod": Role.NUMBER,
    "advmod": Role.ADVERB,
    "acl": Role.CLAUSE,
    "advcl": Role.CLAUSE,
    "ccomp": Role.CLAUSE,
    "xcomp": Role.CLAUSE,
    "parataxis": Role.CLAUSE,
}
_LIKE_MARKERS = {"off": "from", "onto": "to", "towards": "to", "toward": "to", "until": "before"}
_MOST_SUBJECTS = 6  # Keeps a list of subjects with a list of predicates from growing with the square.

Link = tuple[int, int, Role, str]


def is_content(parse: Parse, word: int) -> bool:
    return (
        parse.upos[word] in _CONTENT
        and parse.xpos[word] != "WRB"
        and parse.lemmas[word] not in _FUNCTIONAL_LEMMAS
    )


class _Normaliser:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.relations = [name.partition(":")[0] for name in parse.deprels]
        self.dependents = {(head, self.relations[word]): word for word, head in enumerate(parse.heads)}

    def marker(self, word: int) -> str:
        if self.relations[word] == "iobj":
            return "to"
        case = self.dependents.get((word, "case"))
        lemma = "" if case is None else self.parse.lemmas[case]
        return lemma if lemma in MARKERS else _LIKE_MARKERS.get(lemma, "")

    def first_conjunct(self, word: int) -> int:
        while self.relations[word] == "conj":
            word = self.parse.heads[word]
        return word

    def referent(self, word: int) -> int:
        """For a relative pronoun, the noun that its clause describes."""
        parse = self.parse
        if parse.xpos[word] in ("WDT", "WP", "WP$"):
            clause = parse.heads[word]
            if clause >= 0 and parse.xpos[word] == "WP$":
                clause = parse.heads[clause]
            if clause >= 0 and parse.deprels[clause := self.first_conjunct(clause)] == "acl:relcl":
                return parse.heads[clause]
        return word

    def subjects(self, predicate: int) -> list[int]:
        parse, relation, head = self.parse, self.relations[predicate], self.parse.heads[predicate]
        subject = self.dependents.get((predicate, "nsubj"), self.dependents.get((predicate, "csubj")))
        if subject is not None:
            conjuncts = [word for word in parse.children[subject] if self.relations[word] == "conj"]
            return [self.referent(subject), *conjuncts][:_MOST_SUBJECTS]
        if relation == "xcomp" and (head, "obj") in self.dependents:
            return [self.dependents[head, "obj"]]
        if relation == "xcomp" and (head, "iobj") in self.dependents and parse.lemmas[head] != "promise":
            return [self.dependents[head, "iobj"]]
        if relation in ("conj", "xcomp"):
            return self.subjects(head)
        if relation in ("acl", "amod") and parse.xpos[predicate] in ("VBN", "VBG"):
            return [head]
        return []

    def passive(self, verb: int) -> bool:
        parse = self.parse
        if any(parse.deprels[word].endswith(":pass") for word in parse.children[verb]):
            return True
        if parse.xpos[verb] != "VBN" or (verb, "aux") in self.dependents or (verb, "obj") in self.dependents:
            return False
        return self.relations[verb] != "conj" or self.passive(parse.heads[verb])

    def is_stranded_object(self, word: int) -> bool:
        """ "The lease" in "ends the lease early", which parsers read like "two days" in "two days early"."""
        parse, adverb = self.parse, self.parse.heads[word]
        if self.relations[word] != "obl" or self.relations[adverb] != "advmod" or word > adverb:
            return False
        verb, determiner = parse.heads[adverb], self.dependents.get((word, "det"))
        return (
            0 <= verb < word
            and parse.upos[verb] == "VERB"
            and (verb, "obj") not in self.dependents
            and (word, "case") not in self.dependents
            and determiner is not None
            and parse.lemmas[determiner] not in ("a", "an")
        )

    def predications(self, word: int) -> Iterator[Link]:
        """The links between a predicate and its subjects."""
        upos = self.parse.upos[word]
        for subject in self.subjects(word):
            if self.parse.lemmas[word] == "have" and (word, "obj") in self.dependents:
                yield self.referent(self.dependents[word, "obj"]), subject, Role.NOMINAL, ""
            elif upos == "VERB":
                yield word, subject, Role.OBJECT if self.passive(word) else Role.SUBJECT, ""
            elif (word, "case") in self.dependents:
                yield subject, word, Role.NOMINAL, self.marker(word)
            else:
                yield subject, word, Role.ATTRIBUTE if upos in ("ADJ", "ADV") else Role.IDENTITY, ""

    def modifications(self, word: int) -> Iterator[Link]:
        """The links between a word and what it depends on."""
        parse, first = self.parse, self.first_conjunct(word)
        if first != word:
            yield parse.heads[word], word, Role.CONJUNCT, ""
        head, role = parse.heads[first], _MODIFIERS.get(self.relations[first])
        if role is None or parse.deprels[first] == "compound:prt":
            return
        if self.is_stranded_object(first):
            head, role = parse.heads[head], Role.OBJECT
        if role == Role.ATTRIBUTE and parse.upos[word] == "VERB":
            return  # "a broken pipe" is told as a predication.
        marker = self.marker(word) or self.marker(first) if role in (Role.OBLIQUE, Role.NOMINAL) else ""
        if marker == "by" and role == Role.OBLIQUE and self.passive(head):
            role, marker = Role.SUBJECT, ""
        if parse.deprels[first] == "acl:relcl" and parse.upos[word] == "VERB":
            gapped = (word, "obj") not in self.dependents and head not in self.subjects(word)
            if gapped and not self.passive(word):
                yield word, head, Role.OBJECT, ""
        elif not (self.relations[first] == "acl" and head in self.subjects(word)):
            yield head, self.referent(word), role, marker


def content_edges(parse: Parse) -> list[Edge]:
    """Each edge joins content words or pronouns; `discourse.paths` resolves the pronouns."""
    normaliser = _Normaliser(parse)
    kept = [is_content(parse, word) or upos == "PRON" for word, upos in enumerate(parse.upos)]
    links: list[Link] = []
    for word, lemma in enumerate(parse.lemmas):
        if kept[word] or lemma == "have":
            links += normaliser.predications(word)
            links += normaliser.modifications(word)
    return [
        Edge(head, dependent, role, marker, head, dependent)
        for head, dependent, role, marker in dict.fromkeys(links)
        if head != dependent and kept[head] and kept[dependent]
    ]
