"""Coreference, same-entity and sub-entity arcs."""

from collections.abc import Iterator, Sequence

from ...graph import Arc, ArcKind, Parse
from ...meaning.wordnet import entry
from .chains import Chain, Resolution, resolve
from .mentions import THINGS, Kind, Mention, find_mentions

_MACHINES = (
    "device",
    "home appliance",
    "equipment",
    "vehicle",
)  # What has parts that a text need not introduce.
_CENTRAL = "nsubj", "nsubj:pass", "obj"
_PART_SENTENCES, _PART_MENTIONS = 2, 12  # How far back a part looks for its whole.


def reference_arcs(parse: Parse, marks: Sequence[int]) -> list[Arc]:
    """Arcs from a mention's head word to an earlier mention's. `marks` must hold the entity types.

    A pronoun points to the latest noun or name of its chain, and only failing that to another pronoun.
    """
    mentions = find_mentions(parse, marks)
    resolution = resolve(parse, mentions)
    return [
        Arc(kind, mentions[source].head, mentions[target].head)
        for kind, source, target in _links(parse, mentions, resolution)
        if mentions[source].head != mentions[target].head
    ]


def _links(
    parse: Parse, mentions: Sequence[Mention], resolution: Resolution
) -> Iterator[tuple[ArcKind, int, int]]:
    chains = resolution.chains
    latest: dict[Chain, int] = {}
    bare: dict[tuple[str, tuple[str, ...], str], int] = {}  # Nouns without a determiner, which name a kind.
    owners: dict[int, int] = {}  # From a possessed word to the earlier mention of its possessor.
    for number, mention in enumerate(mentions):
        earlier = latest.get(chains[number])
        wording = mention.key, mention.words, mention.complement
        if earlier is not None:
            yield _identity(parse, mention, mentions[earlier]), number, earlier
            if parse.deprels[mention.head] == "nmod:poss" and mentions[earlier].nature in THINGS:
                owners[parse.heads[mention.head]] = earlier
        elif number in resolution.kinds:
            yield ArcKind.SUB_ENTITY, number, latest[chains[resolution.kinds[number]]]
        elif mention.kind == Kind.NOMINAL:
            whole = owners.get(mention.head) if mention.nature in THINGS else None
            if whole is None and mention.words:
                whole = bare.get((mention.key, (), ""))
            if not mention.determiner and wording in bare:
                yield ArcKind.SAME_ENTITY, number, bare[wording]
            elif whole is not None or (whole := _whole(parse, mentions, number)) is not None:
                yield ArcKind.SUB_ENTITY, number, whole
        if mention.kind == Kind.NOMINAL and not mention.determiner and parse.upos[mention.head] == "NOUN":
            bare[wording] = number
        if earlier is None or mention.kind >= Kind.NAME or mentions[earlier].kind < Kind.NAME:
            latest[chains[number]] = number


def _identity(parse: Parse, mention: Mention, earlier: Mention) -> ArcKind:
    if mention.kind < Kind.NAME or earlier.kind < Kind.NAME:
        return ArcKind.COREFERENCE
    named = mention.kind == earlier.kind == Kind.NAME or parse.forms[mention.head].isupper()
    return ArcKind.SAME_ENTITY if named or mention.key == earlier.key else ArcKind.COREFERENCE


def _whole(parse: Parse, mentions: Sequence[Mention], number: int) -> int | None:
    """What "the battery" belongs to: the nearest earlier machine. Each must be a subject or an object.

    A part in any other place is mostly the scene: "on the floor", "at the gate".
    """
    part = mentions[number]
    if part.nature != "part" or part.determiner != "the" or part.complement:
        return None
    if parse.deprels[part.head] not in _CENTRAL:
        return None
    for other in range(number - 1, max(number - _PART_MENTIONS, 0) - 1, -1):
        whole = mentions[other]
        if parse.sentence_of[part.head] - parse.sentence_of[whole.head] > _PART_SENTENCES:
            break
        artifact = whole.kind == Kind.NOMINAL and whole.nature in THINGS - {"part"}
        if artifact and parse.deprels[whole.head] in _CENTRAL:
            kinds = entry(whole.key, "NOUN").ancestors
            return other if any(entry(name, "NOUN").senses[0] in kinds for name in _MACHINES) else None
    return None
