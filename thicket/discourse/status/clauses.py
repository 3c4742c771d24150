"""What a clause's own words say of it: its time, its mood and its part in the sentence."""

from collections.abc import Sequence

from ...graph import Mark, Parse
from ..entities.models import noun_classes
from .bits import BIT, by_word
from .idioms import phrase_at

# What a word says of its head, as a marker, preposition, auxiliary, adverb or adjective.
_OF_HEAD = by_word(
    CONDITION="if when unless whenever once where provided",
    CONCEDED="although though despite whereas",
    CONTRASTED="but however",
    BEFORE="before until till beforehand pending",
    AFTER="after since once afterwards",
    ALREADY="already ago yesterday earlier previously recently last",
    NOT_YET="yet still",
    FUTURE="will 'll shall tomorrow tonight next soon upcoming",
    WANTED="please how",
)
_LINKING = frozenset("mark case cc aux advmod".split())
_INTENDING = frozenset("plan go intend about due think wait mean suppose consider expect".split())
_SETTLED = frozenset("fine ok okay work sort happy correct normal perfect great lovely".split())
_ARRANGED = frozenset("due book schedule plan arrange".split())  # "It is booked": it has not happened.
_LATER_THAN = frozenset("following past beyond".split())
_UNREAL = BIT.PAST | BIT.PERFECT | BIT.MODAL | BIT.IMPERATIVE
_CLIMB = 4  # Steps up the tree from "next" to the verb that it dates.
_NEGATED, _MODAL = Mark.NEGATED.value, Mark.MODAL.value


def label_clauses(parse: Parse, marks: Sequence[int], status: list[int]) -> None:
    """Each label goes on the word that it is said of. `labelling` then hands it down the tree."""
    for word, lemma in enumerate(parse.lemmas):
        head, relation = parse.heads[word], parse.deprels[word]
        if marks[word] & _MODAL:
            status[word] |= BIT.MODAL
        if parse.upos[word] in ("VERB", "AUX"):
            _label_verb(parse, word, status)
        if head >= 0 and lemma in _OF_HEAD:
            _label_head(parse, word, status)
        if head >= 0 and relation in ("xcomp", "advcl") and parse.lemmas[head] in _INTENDING:
            status[word] |= BIT.FUTURE if status[word] & BIT.INFINITIVE or relation == "advcl" else 0
        if (
            lemma in _SETTLED
            and parse.upos[word] in ("ADJ", "ADV", "VERB")
            and relation not in ("amod", "xcomp")
        ):
            predicate = head if relation == "advmod" else word
            status[predicate] |= 0 if marks[predicate] & _NEGATED else BIT.SETTLED
    for word in range(len(parse)):  # These need the tenses.
        _label_date(parse, word, status)


def _is_time(parse: Parse, word: int) -> bool:
    return noun_classes().get(parse.lemmas[word], "").lower() == "time"


def _label_date(parse: Parse, word: int, status: list[int]) -> None:
    """The present tense tells of the future in "it is due", "it starts on Monday" and "in two weeks"."""
    form, head, sentence = (
        parse.forms[word].lower(),
        parse.heads[word],
        parse.sentences[parse.sentence_of[word]],
    )
    if form in _LATER_THAN and word + 1 < sentence.stop and parse.xpos[word + 1] in ("DT", "PRP$"):
        event = phrase_at(parse, word + 1, sentence)
        if event is not None and (form == "following" or _is_time(parse, event)):
            status[event] |= BIT.AFTER
    elif parse.lemmas[word] in _ARRANGED:
        if any(parse.forms[child].lower() in ("is", "are", "'s") for child in parse.children[word]):
            status[word] |= 0 if status[word] & _UNREAL else BIT.FUTURE
    elif form in ("on", "in") and head >= 0 and _is_time(parse, head) and parse.xpos[head] != "NNPS":
        dated = parse.xpos[head] == "NNP" if form == "on" else parse.upos[head - 1] == "NUM"
        verb = head if parse.heads[head] < 0 else parse.heads[head]
        present = parse.xpos[verb] in ("VBZ", "VBP", "VBG") or verb == head
        status[verb] |= BIT.FUTURE if dated and present and not status[verb] & _UNREAL else 0


def theme_words(parse: Parse, sentence: range) -> range:
    """All before the main verb, or the whole of a heading: "Tickets bought online", "To cancel a booking"."""
    root = next((word for word in sentence if parse.heads[word] < 0), sentence.start)
    verbs = [word for word in parse.children[root] if parse.deprels[word] in ("aux", "aux:pass", "cop")]
    if parse.upos[root] in ("VERB", "AUX") and parse.xpos[root] != "VBG":
        verbs.append(root)
    return range(sentence.start, min(verbs, default=sentence.stop))


def _label_verb(parse: Parse, word: int, status: list[int]) -> None:
    tag, relation, lemma = parse.xpos[word], parse.deprels[word], parse.lemmas[word]
    supports = relation in ("aux", "aux:pass", "cop") and parse.heads[word] >= 0
    predicate = parse.heads[word] if supports else word
    if tag == "VBD":
        status[predicate] |= BIT.PAST
    if (supports and lemma == "have") or (tag == "VBN" and relation == "amod"):  # "A paid bill".
        status[predicate] |= BIT.PERFECT
    elif relation == "aux" and lemma == "be":
        status[predicate] |= BIT.ONGOING
    elif tag in ("VB", "VBN") and not supports:
        below = {parse.deprels[child]: parse.lemmas[child] for child in parse.children[word]}
        if below.get("mark") == "to":
            status[word] |= BIT.INFINITIVE
        elif tag == "VB" and relation in ("root", "parataxis") and "nsubj" not in below:
            status[word] |= BIT.IMPERATIVE if below.get("aux", "do") == "do" else 0


def _label_head(parse: Parse, word: int, status: list[int]) -> None:
    head, label = parse.heads[word], _OF_HEAD[parse.lemmas[word]]
    relation = parse.deprels[word].partition(":")[0]
    if label & BIT.CONDITION and relation == "advmod" and not parse.deprels[head].startswith("advcl"):
        return  # "When do you open?", "I asked once".
    if label & BIT.CONDITION and word and parse.lemmas[word - 1] == "even":
        label = BIT.CONCEDED  # What holds "even if" holds in the other case too.
    if parse.lemmas[word] == "will" and relation != "aux":
        return
    if parse.lemmas[word] in ("next", "last") and not _is_time(parse, head):
        return  # "Next door".
    if parse.lemmas[word] == "how" and parse.upos[head] != "VERB":
        return  # "How much?"
    if label in (BIT.FUTURE, BIT.ALREADY) and relation != "aux":  # "Next week" dates the whole clause.
        for _ in range(_CLIMB):
            if parse.heads[head] >= 0 and parse.upos[head] != "VERB":
                head = parse.heads[head]
        status[head] |= label
    elif relation in _LINKING:
        status[head] |= label
        if label == BIT.CONTRASTED and parse.deprels[head] == "conj":
            status[parse.heads[head]] |= BIT.CONCEDED
