"""Discourse arcs, drawn like a transit map: below the words, and down the margin from one row to another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from ...graph import Arc, ArcKind
from . import svg
from .palette import ARCS
from .rows import LABEL_SIZE, Rows, Stop, Track

CLEARANCE = 24  # From the middle of a word, past its tag, to the foot of its lines.
LANE, WIDEST_MARGIN = 7, 140
_CHAINS = ArcKind.COREFERENCE, ArcKind.SAME_ENTITY


@dataclass
class Line:
    """Arcs of one kind that share a line: a chain of mentions, or everything that points at one word."""

    arcs: list[Arc]
    lit: bool
    tracks: dict[int, Track] = field(default_factory=dict)  # By row.
    lane: int = 0

    @property
    def kind(self) -> ArcKind:
        return self.arcs[0].kind


def _bundled(arcs: Iterable[Arc], lit: frozenset[Arc]) -> list[Line]:
    first_mention: dict[tuple[ArcKind, bool, int], int] = {}
    bundles = defaultdict(list)
    for arc in sorted(arcs, key=lambda arc: (arc.source, arc)):
        target = first_mention.get((arc.kind, arc in lit, arc.target), arc.target)
        if arc.kind in _CHAINS:
            first_mention[arc.kind, arc in lit, arc.source] = target
        bundles[arc.kind, arc in lit, target].append(arc)
    return [Line(members, shines) for (_, shines, _), members in bundles.items()]


def lay_lines(rows: Rows, arcs: Iterable[Arc], lit: frozenset[Arc]) -> list[Line]:
    """Give each row its tracks, and each line that leaves its row a lane in the margin."""
    lines = _bundled((arc for arc in arcs if arc.source in rows.x and arc.target in rows.x), lit)
    stops_of = []
    for line in lines:
        stops = {arc.target: Stop(arc.target, 0, arrow=True) for arc in line.arcs}
        stops_of.append(stops | {arc.source: Stop(arc.source, 0, arc.label) for arc in line.arcs})
    calls, placed = Counter(word for stops in stops_of for word in stops), Counter[int]()
    for line, stops in zip(lines, stops_of, strict=True):
        by_row = defaultdict(list)
        for word, stop in sorted(stops.items()):
            stop.x = rows.x[word] + (placed[word] - (calls[word] - 1) / 2) * min(8, 40 / calls[word])
            placed[word] += 1
            by_row[rows.row_of[word]].append(stop)
        for row, here in by_row.items():
            track = Track(0 if len(by_row) > 1 else here[0].x, here[-1].x, here, 8)
            if labelled := [
                _label_middle(stop, track) + _label_room(stop) / 2 for stop in here if stop.label
            ]:
                track.right, track.thickness = max(track.right, *labelled), 12
            line.tracks[row] = track
            rows.rows[row].below.append(track)
    _choose_lanes([line for line in lines if len(line.tracks) > 1])
    return lines


def _label_room(stop: Stop) -> float:
    return svg.text_width(stop.label, LABEL_SIZE) + 18


def _label_middle(stop: Stop, track: Track) -> float:
    """On the line to the left of its word if there is room, or else to the right."""
    before = max((other.x for other in track.stops if other.x < stop.x), default=track.left)
    return stop.x + _label_room(stop) / 2 * (-1 if stop.x - before >= _label_room(stop) else 1)


def _choose_lanes(lines: Sequence[Line]) -> None:
    taken: list[int] = []  # For each lane, a bit for each row that it passes.
    for line in sorted(lines, key=lambda line: max(line.tracks) - min(line.tracks)):
        passes = (2 << max(line.tracks)) - (1 << min(line.tracks))
        free = next((lane for lane, used in enumerate(taken) if not used & passes), len(taken))
        if free == len(taken):
            taken.append(0)
        taken[free] |= passes
        line.lane = free + 1


def draw_lines(drawing: Element, rows: Rows, lines: Sequence[Line], *, faint: bool) -> float:
    """Returns the width of the left margin. With `faint`, the lines that are not lit step back."""
    lanes = max((line.lane for line in lines), default=0)
    spacing = min(LANE, WIDEST_MARGIN / (lanes or 1))
    for line in sorted(lines, key=lambda line: (line.lit, line.kind != ArcKind.RHETORIC)):
        _draw_line(drawing, rows, line, -line.lane * spacing, faint)
    return lanes * spacing


def _draw_line(drawing: Element, rows: Rows, line: Line, lane_x: float, faint: bool) -> None:
    colour, name = ARCS[line.kind], line.kind.name.lower()
    group = svg.add(
        drawing,
        "g",
        class_=f"arc {name} lit" if line.lit else f"arc {name}",
        stroke=colour,
        stroke_width=2.4 if line.lit else 1.2,
        stroke_opacity=0.35 if faint and not line.lit else None,
    )
    links = (f"{rows.form(arc.source)} → {rows.form(arc.target)} {arc.label}".strip() for arc in line.arcs)
    svg.add(group, "title", f"{name.replace('_', '-')}: {'; '.join(links)}")
    levels = {row: rows.rows[row].middle + CLEARANCE + track.offset + 3 for row, track in line.tracks.items()}
    top, bottom = min(levels.values()), max(levels.values())
    if line.lane:
        svg.wire(group, [(lane_x, top + 2 * svg.CORNER), (lane_x, bottom - 2 * svg.CORNER)])
    for row, track in line.tracks.items():
        y, foot = levels[row], rows.rows[row].middle + CLEARANCE
        stops = track.stops[::-1]
        if line.lane:
            tail = [(lane_x, y), (lane_x, y + 2 * svg.CORNER * (1 if y == top else -1))]
        else:
            tail = [(stops[-1].x, y), (stops[-1].x, foot + 2)]
        svg.wire(group, [(stops[0].x, foot + 2), (stops[0].x, y), *tail])
        for stop in stops[1 : None if line.lane else -1]:
            svg.wire(group, [(stop.x, foot + 2), (stop.x, y), (stop.x - 2 * svg.CORNER, y)])
        for stop in stops:
            if stop.arrow:
                svg.arrowhead(group, (stop.x, foot - 1), colour, down=False)
            else:
                svg.add(group, "circle", cx=stop.x, cy=foot + 2, r=2, fill=colour, stroke="none")
            if stop.label:
                svg.caption(group, stop.label, (_label_middle(stop, track), y), LABEL_SIZE, colour)
