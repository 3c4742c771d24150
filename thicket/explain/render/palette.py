"""The colours that pictures and pages share. Each one for text has a contrast of 4.5 or more on white."""

from ...graph import ArcKind

INK = "#1c2430"
MUTED = "#667085"
RULE = "#a9b1bf"
PAPER = "#ffffff"
LINKED, LINKED_FILL = "#12753a", "#c9f0d5"  # Words that a common edge joins.
ALONE, ALONE_FILL = "#7a5a00", "#fdf0b8"  # Words that match with no edge.
UNMET, UNMET_FILL = "#c0262d", "#fde4e2"
ARCS = {
    ArcKind.COREFERENCE: "#1565d8",
    ArcKind.SAME_ENTITY: "#7c3aed",
    ArcKind.SUB_ENTITY: "#c11f8f",
    ArcKind.RHETORIC: "#b8560a",
    ArcKind.ACTION: "#0b7a8a",
}
