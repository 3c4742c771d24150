"""What clients ask before they re-rank: which model this is, and its limits."""

import time
from importlib.metadata import version

from fastapi import APIRouter
from starlette.responses import Response

from thicket import limits

from ..settings import Settings
from .admission import REQUESTS
from .replies import json_reply
from .shapes import MODEL


def model_routes(settings: Settings) -> APIRouter:
    """Where their limits count tokens, ours count characters."""
    router, started, release = APIRouter(), int(time.time()), version("parse-thicket")

    @router.get(
        "/info", summary="The model and its limits in characters, as Text Embeddings Inference gives them"
    )
    async def info() -> Response:
        return json_reply(
            {
                "model_id": MODEL,
                "served_model_name": MODEL,
                "model_sha": None,
                "model_dtype": "int8",
                "model_type": {"reranker": {"id2label": {"0": "LABEL_0"}, "label2id": {"LABEL_0": 0}}},
                "max_concurrent_requests": min(settings.queue, REQUESTS),
                "max_input_length": limits.PASSAGE_CHARACTERS,
                "max_batch_tokens": settings.max_body,
                "max_batch_requests": None,
                "max_client_batch_size": limits.CANDIDATES,
                "auto_truncate": False,
                "tokenization_workers": 1,
                "version": release,
                "sha": None,
                "docker_label": None,
            }
        )

    @router.get("/v1/models", summary="The one model, as vLLM lists it")
    async def models() -> Response:
        model = {
            "id": MODEL,
            "object": "model",
            "created": started,
            "owned_by": MODEL,
            "root": MODEL,
            "parent": None,
            "max_model_len": limits.PASSAGE_CHARACTERS,
            "permission": [],
        }
        return json_reply({"object": "list", "data": [model]})

    return router
