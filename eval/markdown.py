"""Figures as Markdown tables, which read well in a terminal and paste into the docs."""

from collections.abc import Iterable, Sequence


def print_table(rows: Iterable[Sequence[str]]) -> None:
    header, *body = rows
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *body]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines), flush=True)
