"""SVG shapes. They use no ids and no style sheet, so any number of pictures can share a page."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache
from xml.etree.ElementTree import Element, SubElement, tostring

from .characters import one_line
from .palette import INK, PAPER

Point = tuple[float, float]
CORNER = 5


@cache
def _em(character: str) -> float:
    """Roughly Helvetica's advance width; a picture cannot ask the viewer's font."""
    if unicodedata.east_asian_width(character) in "WF":
        return 1.2
    if character in "ijlI.,;:'!| ft()[]/-r":
        return 0.3
    if character in "mwMW@%—…":
        return 0.9
    return 0.71 if character.isupper() else 0.56


def text_width(text: str, size: float) -> float:
    return size * sum(map(_em, text))


def shortened(text: str, characters: int) -> str:
    text = one_line(text)
    return text if len(text) <= characters else text[: characters - 1] + "…"


@cache
def _attribute(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def add(parent: Element, tag: str, content: str | None = None, /, **attributes: object) -> Element:
    """Attribute names are written with `_` for `-`; None leaves one out."""
    values = {
        _attribute(name): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
        if value is not None
    }
    element = SubElement(parent, tag, values)
    element.text = content
    return element


def label(parent: Element, text: str, at: Point, size: float, colour: str, **attributes: object) -> Element:
    """Text centred on `at`."""
    x, y = at
    attributes = {"font_size": size, "fill": colour, "stroke": "none", "text_anchor": "middle"} | attributes
    return add(parent, "text", text, x=x, y=y + size * 0.34, **attributes)


def caption(parent: Element, text: str, at: Point, size: float, colour: str, **attributes: object) -> None:
    """A label that interrupts the line which it names."""
    (x, y), width = at, text_width(text, size) + 5
    add(parent, "rect", x=x - width / 2, y=y - size / 2, width=width, height=size, fill=PAPER, stroke="none")
    label(parent, text, at, size, colour, **attributes)


def wire(parent: Element, points: Sequence[Point], **attributes: object) -> None:
    """A line through `points`, with rounded corners."""

    def near(corner: Point, other: Point) -> str:
        share = min(0.5, CORNER / (math.dist(corner, other) or 1))
        return _pair((corner[0] + (other[0] - corner[0]) * share, corner[1] + (other[1] - corner[1]) * share))

    corners = (
        f"L{near(corner, before)}Q{_pair(corner)} {near(corner, after)}"
        for before, corner, after in zip(points, points[1:], points[2:], strict=False)
    )
    add(
        parent,
        "path",
        d=f"M{_pair(points[0])}{''.join(corners)}L{_pair(points[-1])}",
        fill="none",
        **attributes,
    )


def arrowhead(parent: Element, tip: Point, colour: str, *, down: bool) -> None:
    add(parent, "path", d=f"M{_pair(tip)}l-3 {-6 if down else 6}h6z", fill=colour, stroke="none")


def _pair(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def document(parts: Sequence[tuple[Element, float, float]], title: str) -> str:
    """One picture from (drawing, width, height) parts, top to bottom."""
    margin = 14
    width = math.ceil(max(part[1] for part in parts)) + 2 * margin
    height = math.ceil(sum(part[2] + margin for part in parts)) + margin
    root = add(
        Element("parent"),
        "svg",
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=title,
        font_family="Helvetica, Arial, sans-serif",
        fill=INK,
    )
    add(root, "rect", width=width, height=height, fill=PAPER)
    top: float = margin
    for drawing, _, part_height in parts:
        add(root, "g", transform=f"translate({margin} {top:.0f})").append(drawing)
        top += part_height + margin
    return tostring(root, encoding="unicode")
