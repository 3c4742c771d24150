"""Questions and their replies in dialogue, where no verb such as "ask" reports them."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from ...graph import Parse
from ..coreference.mentions import PRONOUNS
from ..questions.courtesy import is_courtesy
from ..questions.forms import WH_WORDS, Form, sentence_asks

_TAG_WORDS = 5
_RUN = 3  # Questions in a row that one reply can serve.

# An offer or a check for agreement wants consent, not information.
_OFFER = re.compile(
    r"""\b(?:would|do|did|will)\ you\ (?:also\ |still\ )?(?:like|want|wish|need|care)\b
    | ^(?:want|need)\b | \b(?:shall|should)\ (?:i|we)\ (?:go\ ahead|proceed|book|reserve|make|buy)\b
    | \bshall\ i\b
    | \b(?:can|may|could)\ i\ (?:\w+\ ){0,2}(?:help|assist)\b | \b(?:do|get)\ for\ you\b | \binterest(?:ed)?\b
    | \b(?:any|some)?thing\ (?:else|more|further)\b | \byou\ (?:want|would\ like|'d\ like)\b
    | \b(?:that|this|it)\ (?:be\ )?(?:all\ )?
      (?:all|it|correct|right|ok|okay|fine|alright|good|sound|work|suit)\b
    | \b(?:right|correct|ok|okay)\ \? | \bconfirm\b""",
    re.VERBOSE,
)
_SUGGESTION = re.compile(
    r"\b(?:(?:how|what) about|what do you think|what else|(?:how|what) (?:does|do) \w+ sound)\b"
)
# A deed answers a request for a service.
_SERVICE = re.compile(
    r"""(?:\b(?:can|could|would|will)\ (?:you|u)|\bplease|^)\ ?(?:(?:please|also|help|me|to|in)\ )*
    (?:find|book|reserve|search|look|buy|make|check|play|schedule|help|locate|suggest|recommend)\b
    (?!\ out)""",
    re.VERBOSE,
)
_FACT = re.compile(r"\b(?:know|tell|give|wonder\w*|ask|idea|whether|sure|question|advise|explain|what|how)\b")


class _Turn(NamedTuple):
    words: range
    form: Form | None  # None for a statement.
    line: str
    persons: set[str | None]

    @property
    def about_hearer(self) -> bool:
        return "you" in self.persons and not re.search(
            r"\b(?:can|could|do) you (?:\w+ )?(?:tell|give|know|get)", self.line
        )


def dialogue_links(parse: Parse, speech_verbs: Container[str]) -> Iterator[tuple[int, int]]:
    """The heads of each reply and of a request for information that it follows."""
    waiting: list[_Turn] = []
    asked_in = parse.once(sentence_asks)
    # A text that ends by asking is one writer's post, and its statements are background.
    endings = zip(parse.sentences[:-4:-1], asked_in[:-4:-1], strict=True)
    post = next((bool(asks) for words, asks in endings if asks or not is_courtesy(parse, words)), False)
    for words, asks in zip(parse.sentences, asked_in, strict=True):
        if not asks and not waiting:
            continue
        forms = [form.lower() for form in parse.forms[words.start : words.stop]]
        kinds = {ask.form for ask in asks}
        form = next(
            (kind for kind in (Form.WH, Form.POLAR, Form.REQUEST, Form.INDIRECT) if kind in kinds), None
        )
        turn = _Turn(words, form, " ".join(forms), {PRONOUNS.get(word) for word in forms})
        if (
            not asks
            and len(words) <= _TAG_WORDS
            and parse.lemmas[_root(parse, words)] in ("ask", "wonder", "inquire")
        ):
            continue  # The "she asked" after a quoted question.
        if waiting and _replies(parse, turn, waiting[-1], post=post):
            reply = _spoken_head(parse, words, speech_verbs)
            yield from ((reply, _spoken_head(parse, asked.words, speech_verbs)) for asked in waiting)
            waiting = []
        if _wants_information(turn):
            waiting = [
                *(asked for asked in waiting[1 - _RUN :] if asked.about_hearer == turn.about_hearer),
                turn,
            ]
        elif not (
            turn.form and " or " in turn.line
        ):  # "Tea or coffee?" only spells out the question before it.
            waiting = []


def _wants_information(turn: _Turn) -> bool:
    if turn.form is None or _SUGGESTION.search(turn.line):
        return False
    if turn.form is Form.WH:
        return not re.search(r"\bcan i (?:help|do for|assist)", turn.line)
    if _SERVICE.search(turn.line) and WH_WORDS.isdisjoint(turn.line.split()):
        return False
    if turn.form is Form.POLAR:
        return " or " in turn.line or not _OFFER.search(turn.line)
    return bool(_FACT.search(turn.line))


def _replies(parse: Parse, turn: _Turn, question: _Turn, *, post: bool) -> bool:
    if turn.form is not None:
        # "Where are you? I am looking for a dentist in Leeds" changes voice, though both parts ask.
        indirect = turn.form in (Form.INDIRECT, Form.REQUEST) or _SERVICE.search(turn.line)
        return (
            not post
            and question.about_hearer
            and bool(indirect or turn.line.startswith(("how about", "what about")))
        )
    if is_courtesy(parse, turn.words):
        return False
    first = turn.words.start
    if parse.xpos[first] == "``" or parse.lemmas[first] in ("yes", "no", "yeah", "sure"):
        return True
    if post:
        return False
    # In "How do I reset it? I have lost the manual", the asker just goes on talking.
    own = "i" in question.persons or question.words.start == 0
    return not (own and "i" in turn.persons and "you" not in question.persons | turn.persons)


def _root(parse: Parse, sentence: range) -> int:
    return next(word for word in sentence if parse.heads[word] < 0)


def _spoken_head(parse: Parse, sentence: range, speech_verbs: Container[str]) -> int:
    """The root, or in `"Is it far?" she asked`, the head of the quoted words."""
    root = _root(parse, sentence)
    if parse.lemmas[root] in speech_verbs and any(parse.xpos[word] == "``" for word in sentence):
        return next((child for child in parse.children[root] if parse.deprels[child] == "ccomp"), root)
    return root
