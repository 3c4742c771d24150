"""The usual names of columns. Each tuple is in order of preference."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`Query-ID`, `query_id` and `Query ID` are one name."""
    return re.sub(r"[\W_]", "", name.casefold()) or name.strip()


def first_of(names: Iterable[str], present: Container[str]) -> str | None:
    return next((name for name in names if name in present), None)


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split())


PASSAGE_ID = _names("docid docno documentid corpusid passageid pid answerid articleid faqid id")
PASSAGE_TITLE = _names("title question subject headline heading")
PASSAGE_BODY = _names(
    "text contents content pagecontent body passage passagetext answer answertext document doc "
    "abstract description features"
)
QUESTION_ID = _names("queryid qid questionid topicid queryno id num number")
QUESTION_TITLE = _names("title subject")
QUESTION_BODY = _names("query question querytext questiontext text body contents content description desc")
JUDGED_QUESTION = _names("queryid qid questionid topicid queryno topic query question querytext questiontext")
JUDGED_PASSAGE = (*PASSAGE_ID, *_names("doc document passage answer"))
GRADE = _names("relevance grade rating label judgment judgement rel relevant isrelevant relevancescore score")
SCORE = _names("score similarity")
RANK = _names("rank position")
