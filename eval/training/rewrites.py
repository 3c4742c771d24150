"""Balanced two-by-two items, made by rewriting real sentences through their parses.

A passage and its rewrite differ in one thing. Each question says that thing of one of them in other words,
so that copying words and their order cannot solve the item. The parser can be wrong, so these are
model-labelled.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from thicket.graph import Parse
from thicket.meaning import wordnet
from thicket.meaning.idf import default_idf
from thicket.meaning.numbers import word_key

from ..benchmarks.suites.contrast import Item

Span = tuple[int, int]  # Its first word, and the one after its last.
Rewrite = tuple[str, tuple[str, str], tuple[str, str], tuple[str, str]]  # Kind, questions, passages, cues.
_DENIALS = ("not", "not", "not", "never", "hardly", "not at all", "far from", "no longer", "not very")
_NEGATIVE = {"not", "never", "no", "nor", "neither", "without", "hardly"}
_LONGEST_PHRASE = 7
# These determine a noun and do not describe it, so their antonyms make nonsense.
_DETERMINING = {
    "other",
    "same",
    "many",
    "few",
    "much",
    "little",
    "first",
    "last",
    "second",
    "former",
    "own",
    "such",
}
# {0} is wanted and {1} is ruled out. The part in brackets decides.
_EXCLUSIONS = (
    *(f"{{ask}}, [{words} {{1}}]?" for words in (
        "excluding", "excluding anything about", "other than", "apart from", "aside from", "but not",
        "leaving out", "without mentioning", "without any reference to", "not counting", "except for",
        "rather than", "instead of", "besides", "ignoring", "and nothing on", "with no details of",
        "avoiding", "unrelated to", "as opposed to",
    )),
    *(f"[{words} {{1}}], {{ask}}?" for words in (
        "Excluding", "Other than", "Apart from", "Aside from", "Besides", "Leaving aside",
        "Without going into", "Instead of", "Except for", "Never mind", "I already know about",
        "I am not interested in",
    )),
    "{ask}? [Do not include {1}].", "{ask}? [I don't need {1}].", "{ask}? [Please skip {1}].",
)  # fmt: skip
_REQUESTS = (
    "what is known about {0}", "can you tell me about {0}", "what are the main facts on {0}",
    "could you give an overview of {0}", "what is the history of {0}", "where can I read about {0}",
    "how would you describe {0}", "what is {0} known for", "are there any details of {0}",
)  # fmt: skip


def rewritten(parse: Parse, words: range, forms: dict[int, str]) -> str:
    """A word whose form is empty goes with the space before it."""
    gaps = [parse.text[parse.ends[w] : parse.starts[w + 1]] * (forms.get(w + 1) != "") for w in words[:-1]]
    pairs = zip(words, [*gaps, ""], strict=True)
    return " ".join("".join(forms.get(word, parse.forms[word]) + gap for word, gap in pairs).split())


def _put(span: Span, text: str) -> dict[int, str]:
    return dict.fromkeys(range(*span), "") | {span[0]: text}


def _child(parse: Parse, word: int, deprel: str, marker: str = "") -> int | None:
    for child in parse.children[word]:
        cases = [parse.lemmas[c] for c in parse.children[child] if parse.deprels[c] == "case"]
        if parse.deprels[child] == deprel and (not marker or marker in cases):
            return child
    return None


def _phrase(parse: Parse, word: int | None) -> Span | None:
    """A short noun phrase without its preposition."""
    if word is None or parse.upos[word] not in ("NOUN", "PROPN"):
        return None
    words = [w for w in parse.subtree(word) if parse.heads[w] != word or parse.deprels[w] != "case"]
    whole = words[-1] - words[0] < len(words) <= _LONGEST_PHRASE
    return (words[0], words[-1] + 1) if whole and all(parse.upos[w] != "PUNCT" for w in words) else None


def _said(parse: Parse, span: Span) -> str:
    text = parse.quote(*span)
    return text if parse.upos[span[0]] == "PROPN" else text[0].lower() + text[1:]


def _swapped(parse: Parse, first: Span, second: Span) -> tuple[str, str]:
    forms = _put(first, _said(parse, second)) | _put(second, _said(parse, first))
    return parse.text, rewritten(parse, range(len(parse)), forms)


def _opposites(parse: Parse, word: int, rng: random.Random) -> Iterator[Rewrite]:
    """An adjective against its antonym or its denial."""
    adjective, head = parse.forms[word], parse.heads[word]
    known = [
        a for a in sorted(wordnet.entry(adjective).antonyms) if a.isalpha() and wordnet.entry(a, "ADJ").senses
    ]
    if not known or parse.xpos[word] != "JJ" or adjective.lower() in _DETERMINING:
        return
    antonym = min(known, key=lambda a: default_idf().of_keys(np.array([word_key(a)]))[0])
    ways = [
        [own, f"{rng.choice(_DENIALS)} {other}"]
        for own, other in ((adjective, antonym), (antonym, adjective))
    ]
    if subject := _phrase(parse, _child(parse, word, "nsubj")):
        frame = rng.choice(
            ["Is {0} {1}?", "Why is {0} {1}?", "When was {0} {1}?", "It seems that {0} is {1}."]
        )
        noun, stated = _said(parse, subject), rng.choice([(0, 0), (0, 1), (1, 0)])
    elif parse.deprels[word] == "amod" and parse.upos[head] == "NOUN":
        frame = rng.choice(["Which {0} is {1}?", "What {0} was {1}?", "I need the {0} that is {1}."])
        noun, stated = parse.forms[head], (0, 0)
    else:
        return
    a, b = (own[way] for own, way in zip(ways, rng.choice([(1, 1), (0, 1), (1, 0)]), strict=True))
    first, second = (
        rewritten(parse, range(len(parse)), {word: own[n]}) for own, n in zip(ways, stated, strict=True)
    )
    yield "negation", (frame.format(noun, a), frame.format(noun, b)), (first, second), (a, b)


def _clauses(parse: Parse, verb: int, rng: random.Random) -> Iterator[Rewrite]:
    """A verb denied, its subject and object swapped, or its source and goal."""
    lemma, form = parse.lemmas[verb], parse.forms[verb]
    subject, patient = (_phrase(parse, _child(parse, verb, deprel)) for deprel in ("nsubj", "obj"))
    source, goal = (_phrase(parse, _child(parse, verb, "obl", marker)) for marker in ("from", "to"))
    if source and goal:
        a, b = _said(parse, source), _said(parse, goal)
        frame = rng.choice(
            [
                "How do I {0} to {2} from {1}?",
                "Can {1} {0} into {2}?",
                "I have {1} and need {2}. How do I {0}?",
                "I want to end up with {2}, starting with {1}.",
            ]
        )
        yield (
            "direction",
            (frame.format(lemma, a, b), frame.format(lemma, b, a)),
            _swapped(parse, source, goal),
            (b, a),
        )
    if not subject or not patient or parse.xpos[verb] not in ("VBD", "VBZ", "VBP") or lemma in ("have", "be"):
        return
    a, b = _said(parse, subject), _said(parse, patient)
    frames = [
        "Did {1} {0} {2}?",
        "Is it {2} that {1} would {0}?",
        *["Was {2} {3} by {1}?"] * 3 * form.endswith("ed"),
    ]
    frame = rng.choice(frames)
    yield (
        "role",
        (frame.format(lemma, a, b, form), frame.format(lemma, b, a, form)),
        _swapped(parse, subject, patient),
        (a, b),
    )
    helper = {"VBD": "did", "VBZ": "does", "VBP": "do"}[parse.xpos[verb]]
    denied = rng.choice(
        [
            f"{helper} not {lemma}",
            f"never {form}",
            f"failed to {lemma}",
            f"rarely {form}",
            f"refused to {lemma}",
            f"no longer {form}",
        ]
    )
    yes = rng.choice([form, f"managed to {lemma}", f"was able to {lemma}", f"did not fail to {lemma}"])
    no = rng.choice(
        [f"didn't {lemma}", f"could not {lemma}", f"was unable to {lemma}", f"would never {lemma}"]
    )
    passages = parse.text, rewritten(parse, range(len(parse)), {verb: denied})
    yield "negation", (f"What {yes} {b}?", f"What {no} {b}?"), passages, (yes, no)


def rewrites(parse: Parse, rng: random.Random) -> Iterator[Item]:
    for word, tag in enumerate(parse.upos):
        sentence = parse.sentences[parse.sentence_of[word]]
        if tag in ("ADJ", "VERB") and _NEGATIVE.isdisjoint(parse.lemmas[sentence.start : sentence.stop]):
            for kind, questions, passages, cues in (_opposites if tag == "ADJ" else _clauses)(
                parse, word, rng
            ):
                if len({*questions, *passages}) == 4:
                    yield Item(kind, parse.text, questions, passages, cues)


def exclusion(titles: Sequence[str], passages: Sequence[str], rng: random.Random) -> Item:
    """Two pages, and two requests that each name both and rule one out."""
    frame = rng.choice(_EXCLUSIONS).replace("{ask}", rng.choice(_REQUESTS))
    cue, frame = frame[frame.index("[") + 1 : frame.index("]")], frame.replace("[", "").replace("]", "")
    frame, orders = frame[0].upper() + frame[1:], (titles, titles[::-1])
    questions, cues = (tuple(form.format(*order) for order in orders) for form in (frame, cue))
    return Item("exclusion", titles[0], questions, tuple(passages), cues)
