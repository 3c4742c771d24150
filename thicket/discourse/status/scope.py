"""Negation and modality, marked on the predicate or noun that they scope over."""

from ...graph import Mark, Parse

# Contractions typed without an apostrophe, which a tokenizer may leave whole.
_FUSED_MODALS = frozenset("cant cannot couldnt shouldnt wouldnt mustnt".split())
_FUSED = _FUSED_MODALS | frozenset(
    "dont doesnt didnt isnt arent wasnt werent wont havent hasnt hadnt aint".split()
)
_PARTICLES = frozenset(["not", "n't", "n’t", "nt", "never"])
_NEGATIVE_ARGUMENTS = frozenset("nothing nobody none noone nowhere neither".split())
_NEGATIVE_CONTROL = frozenset("unable fail refuse".split())
_NEGATORS = _FUSED | _PARTICLES | _NEGATIVE_ARGUMENTS | _NEGATIVE_CONTROL | {"no", "nor", "without"}

_MODALS = _FUSED_MODALS | frozenset("can could may might must shall should would ought".split())
_MODAL_ADVERBS = frozenset("maybe perhaps possibly probably".split())
_MODAL_CONTROL = frozenset("have need able unable ought supposed suppose allowed".split())


def scope_marks(parse: Parse) -> list[int]:
    """`Mark.NEGATED` and `Mark.MODAL` for each word."""
    marks = [0] * len(parse)
    for word, lemma in enumerate(parse.lemmas):
        form = parse.forms[word].lower()
        cue = form if form in _NEGATORS else lemma
        if cue in _NEGATORS:
            _spread(parse, _negated(parse, word, cue), Mark.NEGATED.value, marks)
        if cue in _MODALS or cue in _MODAL_ADVERBS or cue in _MODAL_CONTROL:
            _spread(parse, _modalised(parse, word, cue), Mark.MODAL.value, marks)
    return marks


def _negated(parse: Parse, word: int, cue: str) -> int:
    head, relation = parse.heads[word], parse.deprels[word]
    following = parse.forms[word + 1].lower() if word + 1 < len(parse) else ""
    if cue in _NEGATIVE_CONTROL:
        return _infinitive(parse, word)
    if cue in _FUSED:
        return _predicate(parse, word)
    if (cue, following) in (("not", "only"), ("no", "matter")) or head < 0:
        return -1
    if cue in _PARTICLES:
        if relation == "conj":  # "or not"
            return -1
        return _predicate(parse, head) if parse.upos[head] == "AUX" or parse.lemmas[head] == "do" else head
    if cue == "no":
        if following in ("longer", "one") and head == word + 1:
            return parse.heads[head]
        if relation == "det" or (relation == "advmod" and head > word):
            return head
        bare = word + 1 < len(parse) and parse.upos[word + 1] == "NOUN"  # Parsed as the answer "no".
        return word + 1 if bare and parse.sentence_of[word + 1] == parse.sentence_of[word] else -1
    return head


def _modalised(parse: Parse, word: int, cue: str) -> int:
    if cue in _MODAL_CONTROL:
        return _infinitive(parse, word)
    if cue in _MODAL_ADVERBS:
        return parse.heads[word]
    return _predicate(parse, word) if cue in _FUSED or parse.xpos[word] == "MD" else -1


def _predicate(parse: Parse, auxiliary: int) -> int:
    """What an auxiliary supports, also where the parser took it for the main verb."""
    if parse.deprels[auxiliary].startswith(("aux", "cop", "advmod")):
        return parse.heads[auxiliary]
    for word in range(auxiliary + 1, min(auxiliary + 4, parse.sentences[parse.sentence_of[auxiliary]].stop)):
        if parse.upos[word] == "VERB":
            return word
        if parse.upos[word] not in ("PART", "ADV", "PRON"):
            break
    return auxiliary


def _infinitive(parse: Parse, word: int) -> int:
    """The verb of "have to leave" or "unable to print", or -1."""
    if parse.lemmas[word + 1 : word + 2] != ("to",) or parse.deprels[word + 1] != "mark":
        return -1
    return parse.heads[word + 1]


def _spread(parse: Parse, word: int, mark: int, marks: list[int]) -> None:
    """Mark the word and the conjuncts that share its auxiliary or determiner: "won't boot or charge"."""
    if word < 0 or marks[word] & mark:
        return
    marks[word] |= mark
    for conjunct in parse.children[word]:
        if parse.deprels[conjunct] == "conj" and parse.xpos[conjunct][:3] == parse.xpos[word][:3]:
            below = parse.children[conjunct]
            own = any(parse.deprels[c].startswith(("nsubj", "aux", "cop", "det")) for c in below)
            parted = ("but",) if mark == Mark.MODAL else ("but", "and")
            if not own and not any(parse.lemmas[c] in parted for c in below):
                marks[conjunct] |= mark
