"""Thickets and explanations as pictures, pages, terminal text and plain data."""

from .characters import one_line, printable
from .layers import thicket_dict, thicket_graphml
from .page import explanation_html, explanation_page, thicket_html
from .picture import thicket_svg
from .terminal import explanation_text

__all__ = [
    "explanation_html",
    "explanation_page",
    "explanation_text",
    "one_line",
    "printable",
    "thicket_dict",
    "thicket_graphml",
    "thicket_html",
    "thicket_svg",
]
