"""The usual names of columns. Each tuple is in order of preference."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

# The dynamic fields of Solr's default schema.
_SOLR_TEXT = re.compile(r"(?i)(?<=.)[_ ](t|txt|en|txt_en(_split(_tight)?)?)$")
_SOLR_TYPE = re.compile(rf"{_SOLR_TEXT.pattern}|(?<=.)_ss?$")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """`Query-ID`, `query_id` and `Query ID` are one name."""
    return re.sub(r"[\W_]", "", name.casefold()) or name.strip()


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """The plain name, without the type of one of Solr's dynamic fields: `body_txt_en` is a body."""
    return plain(_SOLR_TYPE.sub("", name))


def is_solr_text(name: str) -> bool:
    return _SOLR_TEXT.search(name) is not None


def first_of(names: Iterable[str], present: Container[str]) -> str | None:
    return next((name for name in names if name in present), None)


def _names(names: str) -> tuple[str, ...]:
    return tuple(names.split())


PASSAGE_ID = _names("docid docno documentid corpusid passageid pid answerid articleid faqid id")
PASSAGE_TITLE = _names("title question subject headline heading")
PASSAGE_BODY = _names(
    "text contents content pagecontent body bodytext fulltext passage passagetext answer answertext "
    "document doc"
)
PASSAGE_SUMMARY = _names("abstract description features")  # The body, for want of another.
QUESTION_ID = _names("queryid qid questionid topicid queryno id num number")
QUESTION_TITLE = _names("title subject")
QUESTION_ITSELF = _names("query question querytext questiontext")
QUESTION_DETAILS = _names("questionbody body details description desc")
QUESTION_BODY = _names("text questionbody body contents content details description desc")
JUDGED_QUESTION = (*_names("queryid qid questionid topicid queryno topic"), *QUESTION_ITSELF)
JUDGED_PASSAGE = (*PASSAGE_ID, *_names("doc document passage answer"))
GRADE = _names("relevance grade rating label judgment judgement rel relevant isrelevant relevancescore score")
SCORE = _names("score similarity")
RANK = _names("rank position")
