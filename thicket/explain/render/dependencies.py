"""Dependency arcs, drawn above the words."""

from itertools import pairwise
from xml.etree.ElementTree import Element

import networkx as nx

from ..bridges import CROSSINGS
from ..records import Trace
from . import svg
from .palette import LINKED, MUTED, RULE
from .rows import LABEL_SIZE, Row, Rows, Stop, Track

LEVEL = 13
CLEARANCE = 12  # From the middle of a word to the foot of its arcs.


def matched_dependencies(trace: Trace) -> frozenset[int]:
    """The dependencies that the matched edges stand for, each by its dependent."""
    parse, dependents = trace.thicket.parse, set[int]()
    for edge in trace.edges:
        if edge.via not in CROSSINGS:
            words = parse.sentences[parse.sentence_of[edge.head_mention]]
            tree = nx.Graph([(word, parse.heads[word]) for word in words])
            path = nx.shortest_path(tree, edge.head_mention, edge.dependent_mention)
            dependents.update(a if parse.heads[a] == b else b for a, b in pairwise(path))
    return frozenset(dependents)


def lay_dependencies(rows: Rows) -> None:
    """Give each row its tracks. An arc that leaves its row ends in a label that names the other word."""
    parse = rows.thicket.parse
    for word, x in rows.x.items():
        head, name = parse.heads[word], parse.deprels[word]
        if head < 0 or name == "punct":
            continue
        if rows.row_of[head] == rows.row_of[word]:
            foot = rows.x[head] + (6 if word > head else -6)
            track = Track(min(x, foot), max(x, foot), [Stop(word, x, name, True), Stop(head, foot)], LEVEL)
        else:
            name = f"{name} of {svg.shortened(parse.forms[head], 12)}"
            reach = svg.text_width(name, LABEL_SIZE) + 24
            left = x - reach if head < word and x > reach - 10 else x
            track = Track(left, left + reach, [Stop(word, x, name, True)], LEVEL)
        # Arcs that meet at a word do not overlap, so they can share a level.
        track.left, track.right = track.left + 3, track.right - 3
        rows.rows[rows.row_of[word]].above.append(track)


def draw_dependencies(drawing: Element, row: Row, lit: frozenset[int]) -> None:
    """`lit` holds the dependents whose arcs are in the common subgraph."""
    base = row.middle - CLEARANCE
    wires, labels = svg.add(drawing, "g"), svg.add(drawing, "g")  # No arc is drawn over a label.
    for track in sorted(row.above, key=lambda track: track.stops[0].word in lit):
        dependent, *head = track.stops
        y, shines = base - track.offset - 3, dependent.word in lit
        colour = LINKED if shines else RULE
        classes = "dependency lit" if shines else "dependency"
        group = svg.add(wires, "g", class_=classes, stroke=colour, stroke_width=2 if shines else 1)
        if head:
            start = [(head[0].x, base), (head[0].x, y)]
        else:
            start = [(max(track.left, track.right, key=lambda end: abs(end - dependent.x)), y)]
            svg.add(group, "circle", cx=start[0][0], cy=y, r=1.5, fill=colour)
        svg.wire(group, [*start, (dependent.x, y), (dependent.x, base - 5)])
        svg.arrowhead(group, (dependent.x, base), colour, down=True)
        middle = (track.left + track.right) / 2
        svg.caption(labels, dependent.label, (middle, y), LABEL_SIZE, LINKED if shines else MUTED)
