"""The phrases that can refer to something, and what each says about its referent."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from ...graph import Mark, Parse
from ...meaning import wordnet
from ...syntax.clause_rules import Tree
from ..entities.marks import find_names
from ..entities.models import name_gender, name_head, noun_classes


class Kind(IntEnum):
    PRONOUN = 0  # Third person.
    SPEAKER = 1  # First or second person.
    DEMONSTRATIVE = 2  # A bare "this" or "those".
    ONE = 3  # "this one", "a new one"
    NAME = 4
    NOMINAL = 5
    LIST = 6  # "Ann and Bob", whose head is also the head of "Ann".


@dataclass(slots=True)
class Mention:
    """Words `start` to `end` exclusive."""

    head: int
    start: int
    end: int
    kind: Kind
    key: str  # The head's lemma, a name's last word, or a pronoun's nominative.
    plural: bool
    nature: str  # A noun's class or a name's type.
    gender: str = ""  # "he" or "she"
    determiner: str = ""
    owner: str = ""  # The key of a possessor.
    words: tuple[str, ...] = ()  # All of a name; the modifiers before a noun.
    complement: str = ""  # The noun of a prepositional phrase after the head.
    renames: int = -1  # The number of the mention that this one stands in apposition to.


PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "he him his himself",
        "she her hers herself",
        "it its itself",
        "they them their theirs themselves",
        "i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves u ur",
    )
    for form in forms.split()
}
_DETERMINERS = {"an": "a", "that": "this", "these": "this", "those": "this"}
GENDERS = dict.fromkeys(
    """man boy guy father dad son brother husband uncle nephew grandfather grandson boyfriend king prince lord
    sir mr duke earl emperor gentleman""".split(),
    "he",
) | dict.fromkeys(
    """woman girl lady mother mom mum daughter sister wife aunt niece grandmother granddaughter girlfriend
    queen princess mrs ms miss duchess countess actress widow""".split(),
    "she",
)
_NATURES = {
    Mark.PERSON.value: "person",
    Mark.ORGANIZATION.value: "group",
    Mark.PLACE.value: "location",
    Mark.TIME.value: "time",
}
_TYPES = sum(_NATURES)
PEOPLE = frozenset(["person", "person or thing", "Person", "name", "unknown"])
THINGS = frozenset(["artifact", "part", "person or thing"])
_EXTRAPOSED = frozenset("csubj csubj:pass ccomp xcomp advcl advcl:relcl".split())
_NOUN_TAGS = ("NOUN", "PROPN", "NUM")
_STOP_WORDS = frozenset("of the and for & -".split())
_PARTS_OF_PHRASES = frozenset(
    "compound flat fixed goeswith nummod amod det det:predet nmod:desc reparandum".split()
)
_INSIDE = frozenset(
    """det det:predet amod compound nummod flat fixed goeswith nmod nmod:poss nmod:desc nmod:unmarked
    nmod:tmod acl acl:relcl appos""".split()
)
_MODIFYING = frozenset("amod compound nummod flat".split())


def find_mentions(parse: Parse, marks: Sequence[int]) -> list[Mention]:
    """In the order of their heads. Whether a phrase does refer is left to the resolver."""
    tree = Tree(parse)
    names = {name_head(parse, name): name for name in find_names(parse)}
    within_names = {word for name in names.values() for word in name}
    genders: dict[str, str] = {}  # A surname keeps the gender of the full name.
    mentions: list[Mention] = []
    numbers: dict[int, int] = {}
    for word, tag in enumerate(parse.upos):
        if word in names:
            mention = _phrase(tree, word)
            _name(parse, mention, names[word], marks[word], genders)
        elif tag == "PRON" or tag == "DET":
            if (pronoun := _pronoun(parse, word)) is None:
                continue
            mention = pronoun
        elif tag in _NOUN_TAGS and word not in within_names and parse.deprels[word] not in _PARTS_OF_PHRASES:
            mention = _phrase(tree, word)
            if tag != "NOUN":
                mention.nature = _NATURES.get(marks[word] & _TYPES, "quantity")
        else:
            continue
        if parse.deprels[word] in ("appos", "flat") and parse.heads[word] in numbers:
            first = numbers[parse.heads[word]]
            if _renames(parse, mention, mentions[first]):
                mention.renames = first
                mention.gender = mentions[first].gender = mentions[first].gender or mention.gender
        numbers[word] = len(mentions)
        mentions.append(mention)
        conjuncts = [c for c in parse.children[word] if c > word and parse.deprels[c] == "conj"]
        if conjuncts and parse.upos[conjuncts[-1]] in ("NOUN", "PROPN", "PRON"):
            end = _trimmed(parse, word, max(mention.end, tree.last[conjuncts[-1]] + 1))
            key = f"{mention.key} and {parse.lemmas[conjuncts[-1]]}"
            mentions.append(
                Mention(
                    word, mention.start, end, Kind.LIST, key, True, mention.nature, "", mention.determiner
                )
            )
    return mentions


def _pronoun(parse: Parse, word: int) -> Mention | None:
    form = parse.forms[word].lower()
    if form == "it" and _is_expletive(parse, word):
        return None
    if key := PRONOUNS.get(form):
        kind = Kind.SPEAKER if key in ("i", "we", "you") else Kind.PRONOUN
        return Mention(
            word, word, word + 1, kind, key, key in ("we", "they"), key, key if key in ("he", "she") else ""
        )
    if (
        form in ("this", "that", "these", "those")
        and parse.xpos[word] == "DT"
        and parse.deprels[word] not in _PARTS_OF_PHRASES
    ):
        return Mention(word, word, word + 1, Kind.DEMONSTRATIVE, form, form.endswith("se"), "this")
    return None


def _is_expletive(parse: Parse, word: int) -> bool:
    """The plain cases. The ranker can still find that another "it" has no antecedent."""
    head = parse.heads[word]
    if parse.deprels[word] == "expl":
        return any(parse.deprels[child] in _EXTRAPOSED for child in parse.children[head] if child > word)
    if parse.deprels[word] != "nsubj":
        return False
    if parse.lemmas[head] in ("seem", "appear", "turn"):
        return any(parse.deprels[child] == "ccomp" for child in parse.children[head])
    if parse.lemmas[head] in ("take", "cost"):  # "How long does it take to renew a visa"
        clauses = (child for child in parse.children[head] if parse.deprels[child] in _EXTRAPOSED)
        return any(parse.xpos[clause] == "VB" and clause > head for clause in clauses)
    return _is_weather(parse.lemmas[head], parse.upos[head])


@lru_cache(maxsize=5_000)
def _is_weather(lemma: str, tag: str) -> bool:
    """Whether a predicate is a noun for weather, or is made from one: "rain", "snowing", "windy"."""
    if tag == "ADJ":  # Not "low" or "quiet", though WordNet has both as nouns for weather.
        nouns = (lemma[:-1], lemma[:-2]) if lemma.endswith("y") else ()
    else:
        nouns = lemma, lemma.removesuffix("ing")
    return any(wordnet.is_a(noun, "atmospheric phenomenon") for noun in nouns)


def _name(parse: Parse, mention: Mention, name: range, mark: int, genders: dict[str, str]) -> None:
    """Turn a phrase into the name that heads it. A version number is part of a name: "Windows 11"."""
    titles = [word for word in (*mention.words, parse.lemmas[name.start - 1].rstrip(".")) if word in GENDERS]
    numbered = name.stop < mention.end and parse.upos[name.stop] == "NUM"
    mention.kind, mention.words = Kind.NAME, parse.lemmas[name.start : name.stop + numbered]
    mention.key, mention.nature = mention.words[-1], _NATURES.get(mark & _TYPES, "name")
    mention.start, mention.end = min(mention.start, name.start), max(mention.end, name.stop)
    if mention.nature in ("person", "name"):
        known = genders.get(mention.key, "") if len(name) == 1 else ""
        guess = name_gender(mention.words[0]) if mention.nature == "person" else ""
        mention.gender = genders[mention.key] = GENDERS[titles[0]] if titles else known or guess


def _renames(parse: Parse, mention: Mention, first: Mention) -> bool:
    """Whether to trust an apposition. Between two plain nouns or two names, it is often a misread list."""
    alike = mention.nature == first.nature or {mention.nature, first.nature} <= PEOPLE
    if alike and {mention.kind, first.kind} == {Kind.NAME, Kind.NOMINAL} and mention.plural == first.plural:
        return True
    return mention.kind == Kind.NAME and parse.forms[mention.head] in initials(parse, first)


def initials(parse: Parse, mention: Mention) -> list[str]:
    """The acronyms that could stand for a phrase: "DWP" for "the Department for Work and Pensions"."""
    letters = ""
    for word in range(mention.start, min(mention.end + 3, mention.start + 8, len(parse))):
        if parse.lemmas[word] in _STOP_WORDS or parse.upos[word] in ("DET", "PRON"):
            continue
        if parse.upos[word] == "PUNCT" or (word > mention.head and not parse.forms[word].istitle()):
            break
        letters += parse.forms[word][:1].upper()
    return [letters] if len(letters) > 2 or (len(letters) == 2 and mention.kind == Kind.NAME) else []


def _phrase(tree: Tree, head: int) -> Mention:
    parse, lemma = tree.parse, tree.parse.lemmas[head]
    plural = parse.xpos[head] in ("NNS", "NNPS") or lemma == "people"
    nature = noun_classes().get(lemma, "unknown")
    mention = Mention(head, head, head + 1, Kind.NOMINAL, lemma, plural, nature, GENDERS.get(lemma, ""))
    before: list[str] = []
    after: list[str] = []
    listed = False
    for child in parse.children[head]:
        relation = parse.deprels[child]
        listed |= relation == "conj"
        if child < head:
            if relation in ("case", "cop", "mark", "cc"):
                mention.start = head
            elif relation in _INSIDE:
                mention.start = min(mention.start, tree.first[child])
        elif not listed and (relation in _INSIDE or parse.xpos[child] == "POS"):
            mention.end = max(mention.end, tree.last[child] + 1)
        if relation == "det":
            mention.determiner = _DETERMINERS.get(parse.lemmas[child], parse.lemmas[child])
        elif relation == "nmod:poss":
            mention.determiner = "'s"
            mention.owner = PRONOUNS.get(parse.forms[child].lower(), parse.lemmas[child])
        elif relation in _MODIFYING or relation == "nmod:desc":
            if child < head:
                before += [parse.lemmas[w] for w in parse.children[child] if parse.deprels[w] in _MODIFYING]
            (before if child < head else after).append(parse.lemmas[child].rstrip("."))
        elif relation == "nmod" and child > head and not mention.complement:
            mention.complement = parse.lemmas[child]
    mention.end = _trimmed(parse, head, mention.end)
    mention.words = (*before, *after)
    stands_in = mention.determiner not in ("", "no") or parse.deprels[head] == "obj"
    if lemma == "one" and stands_in and not mention.complement:
        mention.kind = Kind.ONE
    return mention


def _trimmed(parse: Parse, head: int, end: int) -> int:
    while end - 1 > head and parse.forms[end - 1] in (",", ".", ";", ":", "-", "—", "–", "?", "!"):
        end -= 1
    return end
