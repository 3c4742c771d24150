QUESTION = "My kettle leaks from the handle. Can I replace the seal?"
# Worst first, so that an adapter which kept the order would fail.
PASSAGES = [
    "Bread rises faster in a warm kitchen.",
    "A kettle should be descaled every month.",
    "If the kettle leaks from the handle, you can replace the seal.",
]


def served(reranker):
    """The scores of the passages, when a retriever gives them 0, -1 and -2."""
    results = reranker.rerank(QUESTION, PASSAGES, first_stage=[0, -1, -2])
    return [result.score for result in sorted(results, key=lambda result: result.index)]
