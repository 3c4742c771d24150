"""Texts given as arguments."""

import sys

from ..errors import InputError

STANDARD_INPUT_HELP = "- reads standard input."


def texts_of(*arguments: str) -> list[str]:
    """The arguments, with standard input in place of "-"."""
    if arguments.count("-") > 1:
        raise InputError("Standard input holds one text. Give the other as an argument.")
    try:
        return [sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text for text in arguments]
    except UnicodeDecodeError as error:
        raise InputError(
            f"Standard input is not UTF-8 text at byte {error.start}. Convert it first."
        ) from error
