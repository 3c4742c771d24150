"""A LlamaIndex node postprocessor."""

from typing import Any

from ..errors import InputError
from .adapter import ModelAdapter, first_stage, kept, needs, passage

with needs("llama_index", extra="llamaindex"):
    from llama_index.core.postprocessor.types import BaseNodePostprocessor
    from llama_index.core.schema import BaseNode, MetadataMode, NodeWithScore, QueryBundle


class ThicketPostprocessor(ModelAdapter, BaseNodePostprocessor):
    """Returns the caller's nodes, best first, in new `NodeWithScore`s."""

    @classmethod
    def class_name(cls) -> str:
        return "ThicketPostprocessor"

    def _postprocess_nodes(
        self, nodes: list[NodeWithScore], query_bundle: QueryBundle | None = None
    ) -> list[NodeWithScore]:
        if query_bundle is None:
            raise InputError("There is no question to rank the nodes by. Pass query_str or query_bundle.")
        results = self.reranker.rerank(
            query_bundle.query_str,
            [
                passage(node.get_content(MetadataMode.NONE), node.metadata, self.metadata_fields)
                for node in nodes
            ],
            top_k=kept(self.top_k, self.top_n),
            first_stage=first_stage([node.score for node in nodes], self.reranker.blend),
            min_score=self.min_score,
        )
        return [
            NodeWithScore(
                node=_annotated(nodes[result.index].node, self._notes.of(result)),
                score=result.score,
            )
            for result in results
        ]


def _annotated(node: BaseNode, added: dict[str, Any]) -> BaseNode:
    """Metadata is part of a node's prompt and embedding unless it is excluded by name."""
    if not added:
        return node
    update = {
        "metadata": node.metadata | added,
        "excluded_llm_metadata_keys": [*node.excluded_llm_metadata_keys, *added],
        "excluded_embed_metadata_keys": [*node.excluded_embed_metadata_keys, *added],
    }
    return node.model_copy(update=update)
