"""Users' text and labels, made fit to show."""

from enum import IntFlag

_UNSHOWABLE = (
    *range(0x80, 0xA0),  # C1 controls, which terminals obey.
    *range(0x202A, 0x202F),  # Direction overrides, which reorder the text around them.
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),  # Lone surrogates, which UTF-8 cannot hold.
    0xFFFE,  # XML forbids these two.
    0xFFFF,
)
_STAND_INS = (
    {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"}
    | dict.fromkeys(_UNSHOWABLE, 0xFFFD)
    | {ord("\r"): ord(" "), 0x7F: 0x2421}
)


def printable(text: str) -> str:
    """`text` at the same length, with a visible stand-in for each control character but tab and newline."""
    return text.translate(_STAND_INS)


def label_names(labels: IntFlag) -> list[str]:
    return [str(label.name).lower() for label in labels]


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
