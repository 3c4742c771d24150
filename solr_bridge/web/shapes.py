"""The requests and replies of the re-rank routes. Unknown fields are ignored."""

from typing import Any

from pydantic import BaseModel, Field

from thicket.errors import InputError

from ..documents import passage

MODEL = "parse-thicket"
_PASSAGES = ["Our shop opens at nine.", "The lamp flickers when the fridge starts."]
_SCORE = "From 0 to 1, whatever the other passages are."
Documents = list[str | dict[str, Any]]


class Asking(BaseModel):
    query: str = Field(description="The question, read whole.", examples=["Why does my lamp flicker?"])
    top_n: int | None = Field(None, ge=0, description="How many results to return. 0, the default, is all.")
    min_score: float | None = Field(
        None, ge=0, le=1, description="Leave out the results that score below this, from 0 to 1."
    )
    span: bool = Field(False, description="Add a `span` to each result.")
    explain: bool = Field(False, description="Add an `explanation` to each result.")
    raw_scores: bool | None = Field(False, description="Give each score's log-odds in its place.")
    rank_fields: list[str] | None = Field(None, description="The keys that hold an object's text.")
    model: str | None = Field(None, description="Ignored: the server has one model.")

    def read(self, documents: Documents) -> list[str]:
        fields = self.rank_fields or ["text"]
        for index, document in enumerate(documents):
            if isinstance(document, dict) and document.keys().isdisjoint(fields):
                raise InputError(
                    f"Document {index} has no {' or '.join(fields)}. Name its keys in rank_fields."
                )
        return [each if isinstance(each, str) else passage(each, fields) for each in documents]


class CohereRequest(Asking):
    documents: Documents = Field(
        description="Strings, or objects with `text`. Each is read whole.", examples=[_PASSAGES]
    )


class JinaRequest(CohereRequest):
    return_documents: bool | None = Field(True, description="Repeat each document in its result.")


class TeiRequest(Asking):
    texts: list[str] | None = Field(
        None, description="The passages. Each is read whole.", examples=[_PASSAGES]
    )
    documents: Documents | None = Field(
        None, description="In place of `texts`. The reply is then an object, as from `/v1/rerank`."
    )
    return_text: bool | None = Field(False, description="Repeat each passage in its result, as `text`.")
    return_documents: bool | None = Field(False, description="The same.")


class Result(BaseModel):
    index: int = Field(description="The passage's position in the request.", examples=[1])
    span: dict[str, Any] | None = Field(
        None, description="With `span`: the best-matching stretch, as `text`, `start` and `end`."
    )
    explanation: dict[str, Any] | None = Field(None, description="With `explain`: the reason for the score.")


class CohereResult(Result):
    relevance_score: float = Field(description=_SCORE, examples=[0.83])


class JinaResult(CohereResult):
    document: dict[str, Any] | None = Field(
        None, description="With `return_documents`: the document.", examples=[{"text": _PASSAGES[1]}]
    )


class TeiResult(Result):
    score: float = Field(description=_SCORE, examples=[0.83])
    text: str | None = Field(None, description="With `return_text`: the passage.")


class Reply(BaseModel):
    id: str = Field(
        description="A new identifier for each reply.", examples=["7d1c9a52-3b0e-4c57-9f7e-2a6d41c8b903"]
    )
    meta: dict[str, Any] = Field(
        description="The version of the API, and one search unit.",
        examples=[{"api_version": {"version": "2"}, "billed_units": {"search_units": 1}}],
    )


class CohereReply(Reply):
    results: list[CohereResult] = Field(description="Best first.")


class JinaReply(Reply):
    model: str = Field(description=f"Always `{MODEL}`.", examples=[MODEL])
    usage: dict[str, int] = Field(
        description="The words that were read.", examples=[{"prompt_tokens": 17, "total_tokens": 17}]
    )
    results: list[JinaResult] = Field(description="Best first.")
