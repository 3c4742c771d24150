"""Every kind of evidence: its name in a weights file, its part in an explanation, and its allowed sign.

Weights files refer to these names, so a name keeps its meaning and is never removed.
"""

from typing import NamedTuple

BASELINE = "baseline"
WORDS = "words"
WORD_ORDER = "word order"
SUBGRAPH = "common subgraph"
ACROSS = "links across sentences"
CONFLICTS = "conflicts"
ANSWER = "answer type"
STYLE = "length and style"
PARAGRAPH_VECTOR = "paragraph vector"


class Kind(NamedTuple):
    part: str
    sign: int  # 0 for either. Fixed signs keep a fit from learning one collection's accidents.
    needs_arcs: bool = False  # Whether it needs any dependency or discourse arc.


EVIDENCE = {
    "baseline": Kind(BASELINE, 0),
    "likelihood": Kind(WORDS, 1),
    "meaning": Kind(WORDS, 1),
    "opening": Kind(WORDS, 1),
    "asked words": Kind(WORDS, 1),
    "aboutness": Kind(WORDS, 1),
    "centroid": Kind(WORDS, 1),
    "close centroid": Kind(WORDS, 1),
    "word pairs": Kind(WORD_ORDER, 1),
    "trigrams": Kind(WORD_ORDER, 1),
    "trigrams, same words": Kind(WORD_ORDER, 1),
    "subgraph weight": Kind(SUBGRAPH, 1, True),
    "subgraph words": Kind(SUBGRAPH, 1, True),
    "anchored edges": Kind(SUBGRAPH, 1, True),
    "central words": Kind(SUBGRAPH, 1, True),
    "dependencies": Kind(SUBGRAPH, 1, True),
    "crossing": Kind(ACROSS, 1, True),
    "unattached": Kind(CONFLICTS, -1, True),
    "misattached": Kind(CONFLICTS, -1, True),
    "unattached, same words": Kind(CONFLICTS, -1, True),
    "misattached, same words": Kind(CONFLICTS, -1, True),
    "swaps, same words": Kind(CONFLICTS, -1, True),
    "other polarity": Kind(CONFLICTS, -1, True),
    "other name or number": Kind(CONFLICTS, -1, True),
    "filler": Kind(ANSWER, 1),
    "attached filler": Kind(ANSWER, 1, True),
    "topic as subject": Kind(ANSWER, 1, True),
    "definition": Kind(ANSWER, 1, True),
    "brevity": Kind(STYLE, 0),
    "length": Kind(STYLE, -1),
    "rarity": Kind(STYLE, 1),
    "new words": Kind(STYLE, 1),
    "names and numbers": Kind(STYLE, 1),
    "asks": Kind(STYLE, -1),
    "question mark": Kind(STYLE, -1),
    "courtesy": Kind(STYLE, -1),
    "first person": Kind(STYLE, -1),
    "close paragraph": Kind(PARAGRAPH_VECTOR, 1),
    "asking vector": Kind(PARAGRAPH_VECTOR, 1),
    "close asking vector": Kind(PARAGRAPH_VECTOR, 1),
    "opening vector": Kind(PARAGRAPH_VECTOR, 1),
    "close opening vector": Kind(PARAGRAPH_VECTOR, 1),
}

# What a question term's weight is learned from, and whether that needs arcs.
SALIENCE = {
    "rarity": False,
    "not common": False,
    "repeats": False,
    "early": False,
    "vector length": False,
    "name": False,
    "adverb": False,
    "asking sentence": False,
    "asking unit": True,
    "focus": True,
    "nucleus": True,
    "root": True,
    "modifier": True,
    "degree": True,
}
