"""Elementary discourse units: the clause-sized pieces that rhetorical relations join."""

from ...syntax.boundaries import Boundary, boundary_model
from ...syntax.clause_rules import Tree

THRESHOLD = 0.5  # Chosen on GUM's development split.


def segment(tree: Tree) -> list[range]:
    """Units that tile the words. Every sentence opens one."""
    starts = {sentence.start for sentence in tree.parse.sentences}
    for window, _, boundaries in boundary_model().read(tree):
        starts.update(((boundaries[:, Boundary.UNIT] > THRESHOLD).nonzero()[0] + window.start).tolist())
    ordered = sorted(starts)
    return list(map(range, ordered, [*ordered[1:], len(tree.parse)]))
