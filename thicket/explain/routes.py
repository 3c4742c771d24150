"""The dependencies and discourse arcs that a matched edge stands for."""

from collections import defaultdict, deque
from collections.abc import Iterator

from ..graph import Arc, ArcKind, Edge, Thicket

Step = int | Arc  # A dependency, by its dependent, or a discourse arc.
_NAMING: set[ArcKind | None] = {ArcKind.COREFERENCE, ArcKind.SAME_ENTITY}


def _chained(arc: Arc, other: Arc) -> bool:
    """A chain of mentions is told as one arc, from its later end to its earlier one."""
    return {arc.kind, other.kind} <= _NAMING


class Routes:
    def __init__(self, thicket: Thicket) -> None:
        self._parse = thicket.parse
        self._arcs: defaultdict[int, list[Arc]] = defaultdict(list)
        for arc in thicket.arcs:
            self._arcs[arc.source].append(arc)
            self._arcs[arc.target].append(arc)

    def of(self, edge: Edge) -> list[Step]:
        """From the head to its mention, on to the dependent's mention, and from there to the dependent."""
        crossing = {edge.via} - _NAMING
        return [
            *self._shortest(edge.head_mention, edge.head, _NAMING),
            *self._shortest(edge.head_mention, edge.dependent_mention, crossing),
            *self._shortest(edge.dependent_mention, edge.dependent, _NAMING),
        ]

    def _shortest(self, start: int, goal: int, kinds: set[ArcKind | None]) -> list[Step]:
        came_from: dict[int, tuple[int, Step]] = {}
        frontier = deque([start])
        while frontier and goal != start and goal not in came_from:
            word = frontier.popleft()
            for neighbour, step in self._steps(word, kinds):
                if neighbour != start and neighbour not in came_from:
                    came_from[neighbour] = word, step
                    frontier.append(neighbour)
        steps: list[Step] = []
        while goal in came_from:
            before, step = came_from[goal]
            if (
                steps
                and isinstance(last := steps[-1], Arc)
                and isinstance(step, Arc)
                and _chained(step, last)
            ):
                far = last.source + last.target - goal
                step = Arc(min(step.kind, last.kind), max(before, far), min(before, far))
                steps.pop()
            steps.append(step)
            goal = before
        return steps

    def _steps(self, word: int, kinds: set[ArcKind | None]) -> Iterator[tuple[int, Step]]:
        for arc in self._arcs.get(word, ()):
            if arc.kind in kinds:
                yield arc.source + arc.target - word, arc
        if self._parse.heads[word] >= 0:
            yield self._parse.heads[word], word
        yield from ((child, child) for child in self._parse.children[word])
