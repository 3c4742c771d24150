"""Input limits. Below them every text is read whole; past them it is refused before any work."""

from numbers import Real

from .errors import InputError, LimitError

QUESTION_CHARACTERS = 30_000  # About 5,000 words.
PASSAGE_CHARACTERS = 300_000  # About 50,000 words.
CANDIDATES = 10_000


def check_question(question: object) -> None:
    if not isinstance(question, str):
        raise InputError(f"The question must be a string, not {type(question).__name__}.")
    if not question.strip():
        raise InputError("The question is empty. Give at least one word.")
    if len(question) > QUESTION_CHARACTERS:
        raise LimitError(
            f"The question has {len(question):,} characters; the limit is {QUESTION_CHARACTERS:,}. "
            "Shorten it."
        )


def check_passage(passage: object, name: str = "The passage") -> None:
    if not isinstance(passage, str):
        raise InputError(f"{name} must be a string, not {type(passage).__name__}.")
    if len(passage) > PASSAGE_CHARACTERS:
        raise LimitError(
            f"{name} has {len(passage):,} characters; the limit is {PASSAGE_CHARACTERS:,}. "
            "Split it into shorter passages."
        )


def check_candidates(count: int) -> None:
    if count > CANDIDATES:
        raise LimitError(
            f"There are {count:,} candidates; the limit is {CANDIDATES:,}. Re-rank fewer at once."
        )


def check_share(value: object, name: str) -> None:
    """For an option that is None or from 0 to 1, such as the blend and the least score."""
    if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
        raise InputError(f"{name} is {value!r}. Give a number from 0 to 1.")
