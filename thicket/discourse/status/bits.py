"""`Status` as plain integers, which combine some twenty times faster than its members."""

from types import SimpleNamespace

from ...graph import Status

BIT = SimpleNamespace(**{name: label.value for name, label in Status.__members__.items()})


def bits(names: str) -> int:
    return sum(getattr(BIT, name) for name in names.split())


def by_word(**lists: str) -> dict[str, int]:
    """From each word of the lists to the labels that its lists are named after."""
    labels: dict[str, int] = {}
    for name, words in lists.items():
        for word in words.split():
            labels[word] = labels.get(word, 0) | bits(name)
    return labels
