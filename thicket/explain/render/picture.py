"""A whole thicket as one self-contained SVG picture."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from ...graph import ArcKind, Thicket
from ..records import Trace
from . import svg
from .characters import label_names, one_line
from .dependencies import draw_dependencies, lay_dependencies, matched_dependencies
from .lines import CLEARANCE, draw_lines, lay_lines
from .palette import ALONE_FILL, ARCS, INK, LINKED, LINKED_FILL, MUTED, PAPER, RULE, UNMET, UNMET_FILL
from .rows import TAG_SIZE, WORD_SIZE, Row, Rows, marks_of, stack, tag_line
from .tree import discourse_tree

_FILLS = {"linked": LINKED_FILL, "alone": ALONE_FILL, "missing": UNMET_FILL, "disputed": UNMET_FILL}


def thicket_svg(thicket: Thicket) -> str:
    """Dependency arcs above the words, discourse arcs below them, and then the discourse tree."""
    return traced_svg(Trace(thicket), range(len(thicket.parse.sentences)), "Parse thicket")


def traced_svg(trace: Trace, sentences: Sequence[int], title: str) -> str:
    """The picture of these sentences, with what the match used lit."""
    rows = Rows(trace.thicket, sentences)
    if not rows.rows:
        empty = Element("g")
        svg.label(empty, "No words to draw", (60, 8), 12, MUTED)
        return svg.document([(empty, 120, 16)], title)
    kinds = {
        arc.kind for arc in (*trace.thicket.arcs, *trace.arcs) if {arc.source, arc.target} <= rows.x.keys()
    }
    legend = _legend(sorted(kinds), lit=bool(trace.edges))
    return svg.document([legend, _sentences(rows, trace), discourse_tree(trace, sentences)], title)


def _legend(kinds: Sequence[ArcKind], *, lit: bool) -> tuple[Element, float, float]:
    entries = [("common subgraph", LINKED)] * lit + [("dependency", RULE)]
    entries += [(kind.name.lower().replace("_", "-"), ARCS[kind]) for kind in kinds]
    drawing, x = Element("g", {"class": "legend"}), 0.0
    for name, colour in entries:
        svg.wire(drawing, [(x, 6), (x + 18, 6)], stroke=colour, stroke_width=2.4)
        svg.label(drawing, name, (x + 24, 6), 11, MUTED, text_anchor="start")
        x += svg.text_width(name, 11) + 42
    return drawing, x, 12


def _sentences(rows: Rows, trace: Trace) -> tuple[Element, float, float]:
    lay_dependencies(rows)
    lines = lay_lines(rows, {*trace.thicket.arcs, *trace.arcs}, trace.arcs)
    y = 0.0
    for row in rows.rows:
        row.middle = y + stack(row.above) + 20
        y = row.middle + CLEARANCE + stack(row.below) + 14
    drawing, lit = Element("g"), matched_dependencies(trace)
    margin = draw_lines(drawing, rows, lines, faint=bool(trace.phrase_of or trace.missing))
    for row in rows.rows:
        draw_dependencies(drawing, row, lit)
        _draw_words(drawing, rows, row, trace)
    drawing.set("transform", f"translate({margin:.0f} 0)")
    right = max([rows.width, *(track.right + 6 for row in rows.rows for track in row.above + row.below)])
    return drawing, margin + right, y - 10


def _draw_words(drawing: Element, rows: Rows, row: Row, trace: Trace) -> None:
    parse, y = trace.thicket.parse, row.middle
    if row.words.start == parse.sentences[row.sentence].start:
        svg.label(drawing, str(row.sentence + 1), (8, y), 10, MUTED, font_weight="bold")
    for word in row.words:
        x, width, state = rows.x[word], rows.word_width(word), trace.state(word)
        group = svg.add(drawing, "g", class_=f"word {state}".strip())
        facts = parse.lemmas[word], parse.xpos[word], *label_names(trace.thicket.status[word])
        svg.add(group, "title", one_line(f"{parse.forms[word]}: {', '.join(facts)}"))
        if state in _FILLS:
            svg.add(
                group, "rect", x=x - width / 2, y=y - 11, width=width, height=22, rx=5, fill=_FILLS[state]
            )
        if state == "disputed":
            group[-1].set("stroke", UNMET)
        svg.label(group, rows.form(word), (x, y), WORD_SIZE, INK)
        marked = bool(marks_of(trace.thicket, word))
        tint, weight = (INK, "bold") if marked else (MUTED, None)
        svg.label(group, tag_line(trace.thicket, word), (x, y + 17), TAG_SIZE, tint, font_weight=weight)
        if word in trace.linked:
            corner = x + width / 2 + 1, y - 10
            svg.add(group, "circle", cx=corner[0], cy=corner[1], r=6, fill=LINKED)
            svg.label(group, str(trace.phrase_of[word]), corner, 8, PAPER, font_weight="bold")
