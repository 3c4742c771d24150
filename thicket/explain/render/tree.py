"""The discourse tree: one unit a line, in text order, indented under the unit that it attaches to."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from ...graph import ArcKind, Function, Parse, Unit
from ..records import Trace
from . import svg
from .characters import one_line
from .palette import ALONE, ARCS, LINKED, MUTED, PAPER, UNMET
from .rows import LABEL_SIZE, LONGEST_WORD

SIZE, LEADING, INDENT = 13, 18, 20
DEEPEST, RELATION_WIDTH, TEXT_WIDTH = 260, 84, 560
COLOUR = ARCS[ArcKind.RHETORIC]
_TINTS = {"linked": LINKED, "alone": ALONE, "missing": UNMET, "disputed": UNMET}


def _depths(units: Sequence[Unit]) -> dict[int, int]:
    depths = {-1: -1}
    for number in range(len(units)):
        path = []
        while number not in depths:
            path.append(number)
            number = units[number].parent
        depths |= {member: depths[number] + step for step, member in enumerate(reversed(path), 1)}
    return depths


def _wrapped(parse: Parse, unit: Unit) -> Iterator[list[tuple[int, str]]]:
    """Lines of (word, its text with the space before it)."""
    line: list[tuple[int, str]] = []
    width = 0.0
    for word in range(unit.start, unit.end):
        spaced = word > unit.start and parse.starts[word] > parse.ends[word - 1]
        text = " " * spaced + svg.shortened(parse.forms[word], LONGEST_WORD)
        if line and width + svg.text_width(text, SIZE) > TEXT_WIDTH + 40 * (not spaced):
            yield line
            line, width = [], 0
        line.append((word, text))
        width += svg.text_width(text, SIZE)
    yield line


def _draw_branches(branches: Element, units: Sequence[Unit], places: dict[int, svg.Point]) -> None:
    lines, columns = {number: line for line, number in enumerate(places)}, [x for x, _ in places.values()]
    for number, (x, y) in places.items():
        if (parent := units[number].parent) not in places:
            continue
        (trunk, top), (first, last) = places[parent], sorted((lines[number], lines[parent]))
        if min(columns[first + 1 : last], default=x) > trunk:
            svg.wire(branches, [(trunk, top), (trunk, y), (x, y)])
        else:  # It passes a unit that is no descendant, and must not seem to hang from that one.
            detour = [(trunk, top), (trunk - 8, top), (trunk - 8, y), (x, y)]
            svg.wire(branches, detour, stroke_dasharray="3 2")


def discourse_tree(trace: Trace, sentences: Sequence[int]) -> tuple[Element, float, float]:
    """The drawing, its width and its height, for the units of these sentences."""
    parse, units, wanted = trace.thicket.parse, trace.thicket.units, set(sentences)
    shown = [number for number, unit in enumerate(units) if parse.sentence_of[unit.head] in wanted]
    depths = _depths(units)
    indent = min(INDENT, DEEPEST / max(1, *(depths[number] for number in shown)))
    drawing = Element("g", {"class": "discourse-tree"})
    svg.label(drawing, "Discourse tree", (0, 12), 12, MUTED, text_anchor="start", font_weight="bold")
    svg.label(drawing, "● nucleus\u2003○ satellite", (104, 12), 11, COLOUR, text_anchor="start")
    branches = svg.add(drawing, "g", stroke=COLOUR, stroke_width=1.2)
    places, y, width = {}, 38.0, 260.0
    for number in shown:
        unit, x = units[number], 8 + depths[number] * indent
        places[number] = x, y
        group = svg.add(drawing, "g", class_="unit")
        svg.add(group, "title", one_line(parse.quote(unit.start, unit.end)))
        svg.add(group, "circle", cx=x, cy=y, r=3.5, fill=PAPER if unit.satellite else COLOUR, stroke=COLOUR)
        svg.label(group, unit.relation, (x + 9, y), LABEL_SIZE + 1, COLOUR, text_anchor="start")
        for line in _wrapped(parse, unit):
            text = svg.add(group, "text", x=x + RELATION_WIDTH, y=y + 4.5, font_size=SIZE)
            for word, form in line:
                tint = _TINTS.get(trace.state(word))
                svg.add(text, "tspan", form, fill=tint, font_weight=tint and "bold")
            width = max(width, x + RELATION_WIDTH + sum(svg.text_width(f, SIZE) for _, f in line) * 1.06 + 60)
            y += LEADING
        if unit.function != Function.STATES:
            svg.add(text, "tspan", unit.function.name, dx=10, font_size=LABEL_SIZE, fill=MUTED)
        y += 4
    _draw_branches(branches, units, places)
    return drawing, width, y - LEADING / 2
