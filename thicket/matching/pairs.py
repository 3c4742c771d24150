"""Edge pairs and word pairs, with what each amounts to."""

import numpy as np

from ..compiled import compiled
from ..graph import Mark, Status, WordKind
from ..graph.labels import CUES
from .clique import heaviest_clique
from .product import edge_product
from .records import EDGE_PAIR, WORD_PAIR, Kinship, Likeness, Measure, Part, Query

OPENING_WORDS = 25  # Over this many words of a passage, the worth of coming early falls by a factor of e.
_UNATTACHED_ANSWER = 0.6  # What an answer amounts to if no edge joins it to a word of the question.
_MEANING, _TOPIC, _STEM, _OPENING, _ORDER, _STATUS, _CONDITION, _ANSWER, _WITHIN, _SUBGRAPH = range(
    Measure.SUBGRAPH + 1
)
_SAME, _ANSWERS = int(Kinship.SAME), int(Kinship.ANSWER)
_PUNCTUATION, _FOCUS = int(WordKind.PUNCTUATION), int(Mark.FOCUS)
_STATUS_LABELS, _CUE_LABELS = len(Status), 2 * len(CUES)


@compiled
def edge_pairs(query: Query, part: Part, likeness: Likeness) -> tuple[np.ndarray, bool]:
    """The weighted maximal common subgraph, and whether the search for it was complete."""
    vertices, complete = edge_product(query, part, likeness)
    chosen, proven = heaviest_clique(vertices)
    pairs, size = np.zeros(len(vertices), EDGE_PAIR), 0
    for number, vertex in enumerate(vertices):
        if chosen[number]:
            pair = pairs[size]
            pair["question"], pair["passage"] = vertex["question_edge"], vertex["passage_edge"]
            pair["turned"] = vertex["passage_head"] != part.links[vertex["passage_edge"]]["head"]
            pair["amounts"][_SUBGRAPH] = vertex["weight"]
            size += 1
    return pairs[:size], complete and proven


@compiled
def partners_of(query: Query, part: Part, likeness: Likeness, edges: np.ndarray) -> np.ndarray:
    """Each question word's partner.

    A word of the subgraph keeps the partner that it has there. Any other takes the most similar word.
    """
    size, similarity = len(query.words), likeness.similarity
    partners, best = np.zeros(size, np.int32), np.full(size, -1, np.float32)
    for place in range(part.own):
        for word in range(size):
            closer = similarity[place, word] > best[word]
            partners[word] = place if closer else partners[word]
            best[word] = max(best[word], similarity[place, word])
    heaviest = np.zeros(size)
    for pair in edges:
        link, other = query.links[pair["question"]], part.links[pair["passage"]]
        near = other["said_dependent"] if pair["turned"] else other["said_head"]
        far = other["said_head"] if pair["turned"] else other["said_dependent"]
        for word, place in ((link["said_head"], near), (link["said_dependent"], far)):
            if pair["amounts"][_SUBGRAPH] > heaviest[word]:
                partners[word], heaviest[word] = place, pair["amounts"][_SUBGRAPH]
    return partners


@compiled
def _status_price(prices: np.ndarray, other: np.void) -> float:
    total = prices[_STATUS_LABELS + _CUE_LABELS]
    for label in range(_STATUS_LABELS):
        total += prices[label] * (other["status"] >> label & 1)
    for label in range(_CUE_LABELS):
        total += prices[_STATUS_LABELS + label] * (other["cues"] >> label & 1)
    return total


@compiled
def word_pairs(
    query: Query, part: Part, likeness: Likeness, partners: np.ndarray, met: np.ndarray
) -> np.ndarray:
    """A pair for each word of the question, then one for each threshold that is met, and for an answer."""
    pairs, size = np.zeros(len(query.words) + len(query.quantities) + 1, WORD_PAIR), 0
    previous = -1  # The partner of the word before, if the two are of one stem.
    for word, place in enumerate(partners):
        similarity, kinship = likeness.similarity[place, word], likeness.kinship[place, word]
        if query.words[word]["kind"] == _PUNCTUATION or similarity <= -1:
            continue
        pair, same = pairs[size], query.keys[word] == part.keys[place]
        pair["question"], pair["passage"], pair["similarity"], pair["kinship"] = (
            word,
            place,
            similarity,
            kinship,
        )
        amounts, topic, tuned = pair["amounts"], query.topic[word], query.tuned[word]
        amounts[_MEANING], amounts[_TOPIC] = tuned * similarity, topic * similarity
        amounts[_STEM], amounts[_CONDITION] = topic * same, tuned * met[word]
        amounts[_ORDER] = topic * (same and previous >= 0 and previous == _before(part, place))
        if kinship:
            amounts[_STATUS] = query.condition[word] * _status_price(
                query.status_prices[word], part.words[place]
            )
            first = place
            for earlier in range(min(place, part.own)):
                if part.keys[earlier] == part.keys[place]:
                    first = earlier
                    break
            amounts[_OPENING] = topic * similarity * np.exp(-part.positions[first] / OPENING_WORDS)
        previous, size = place if same else -1, size + 1
    for quantity in query.quantities:
        bound = threshold_met(quantity, part)
        if bound >= 0:
            pair, size = pairs[size], size + 1
            pair["question"], pair["passage"], pair["kinship"] = (
                quantity["word"],
                part.quantities[bound]["word"],
                _ANSWERS,
            )
            pair["amounts"][_WITHIN] = 1 / len(query.quantities)
    if _answer(query, part, likeness, pairs[size]):
        size += 1
    return pairs[:size]


@compiled
def _before(part: Part, place: int) -> int:
    place -= 1
    while place >= 0 and part.words[place]["kind"] == _PUNCTUATION:
        place -= 1
    return place


@compiled
def is_threshold(quantity: np.void, other: np.void) -> bool:
    """Whether the passage's `other` is a threshold for the question's quantity."""
    return other["unit"] == quantity["unit"] and other["low"] < other["high"]


@compiled
def threshold_met(quantity: np.void, part: Part) -> int:
    """The first of the part's thresholds that admits the quantity, or -1."""
    for number, other in enumerate(part.quantities):
        if (
            is_threshold(quantity, other)
            and other["low"] <= quantity["low"]
            and quantity["high"] <= other["high"]
        ):
            return number
    return -1


@compiled
def _answer(query: Query, part: Part, likeness: Likeness, pair: np.void) -> bool:
    """Fill `pair` with the asked slot and a new word of the type that it asks for, if there is one."""
    focus = 0
    while query.slot and focus < len(query.words) and not query.words[focus]["marks"] & _FOCUS:
        focus += 1
    if not query.slot or focus == len(query.words):
        return False
    known, amounts = np.zeros(len(part.words), np.bool_), pair["amounts"]
    for place in range(len(part.words)):
        for word in range(len(query.words)):
            known[place] |= likeness.kinship[place, word] == _SAME
        if (
            place < part.own
            and not known[place]
            and part.words[place]["marks"] & query.slot
            and not amounts[_ANSWER]
        ):
            pair["passage"], amounts[_ANSWER] = place, _UNATTACHED_ANSWER
    for link in part.links:
        for place, other in (
            (link["said_head"], link["said_dependent"]),
            (link["said_dependent"], link["said_head"]),
        ):
            if (
                known[other]
                and not known[place]
                and part.words[place]["marks"] & query.slot
                and amounts[_ANSWER] < 1
            ):
                pair["passage"], amounts[_ANSWER] = place, 1
    pair["question"], pair["kinship"] = focus, _ANSWERS
    return amounts[_ANSWER] > 0
