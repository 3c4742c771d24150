"""A FAQ as its own test: each title is a question, and the body under it is the answer."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from thicket.readers import Qrels
from thicket.readers.cells import cell_id
from thicket.readers.faq import Entry
from thicket.readers.logs import usual_spellings

from .gaps import Gap, gap
from .logs import most_asked
from .questions import Questions

MEASURES = ("nDCG@10", "MRR", "P@1", "R@10")
REMARKS = [
    "This can show whether your file is read rightly, and whether the ranker tells your answers apart better "
    "than word matching does, on your subject and in your words.",
    "It cannot show what your users would gain. Titles are short and tidy, share their bodies' words and "
    "always have an answer; real questions do not. The bodies were searched without their titles, and "
    "another entry that answers as well counts as wrong. To decide, run thicket-eval diff on a query log.",
]


class SelfTest(NamedTuple):
    bodies: dict[str, str]
    questions: Questions
    qrels: Qrels
    gaps: list[Gap]


def self_test(entries: Mapping[str, Entry], most: int, seed: int) -> SelfTest:
    """Entries with one title are one question with several answers. So are the copies of a body."""
    bodies = {name: entry.body for name, entry in entries.items() if entry.body}
    copies = defaultdict(list)
    for name, body in bodies.items():
        copies[body].append(name)
    titles = {name: entries[name].title for name in bodies if entries[name].title}
    usual = usual_spellings(Counter(titles.values()))
    answers: dict[str, list[str]] = defaultdict(list)
    for name, title in titles.items():
        answers[usual[title]] += copies[bodies[name]]
    chosen, gaps = most_asked(dict.fromkeys(answers, 1), most, seed)
    quoted = (
        title
        for title in chosen
        if " " in title and any(title.casefold() in bodies[name].casefold() for name in answers[title])
    )
    return SelfTest(
        bodies,
        {cell_id(title): title for title in chosen},
        {cell_id(title): dict.fromkeys(answers[title], 1) for title in chosen},
        gap("no_body", (name for name in entries if name not in bodies)) + gaps + gap("quoted", quoted),
    )
