"""Questions that are not independent evidence, and so are resampled together."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from thicket.readers import Qrels
from thicket.retrieval.bm25 import bm25_tokens

_SHARED_STEMS = 0.6  # Jaccard similarity. Our own choice: two in three words the same, or more.


def passage_groups(qrels: Qrels) -> list[Hashable]:
    """A label for each question, shared by those with the same best passage."""
    best = {question: max(sorted(grades), key=grades.__getitem__) for question, grades in qrels.items()}
    return [passage if qrels[question][passage] > 0 else (question,) for question, passage in best.items()]


def rewordings(qrels: Qrels, questions: Mapping[str, str]) -> dict[str, str]:
    """The earlier question, for each that has its best passage and mostly its words."""
    groups = passage_groups(qrels)
    sizes = Counter(groups)
    originals: dict[Hashable, dict[str, set[str]]] = defaultdict(dict)
    found = {}
    for question, group in zip(qrels, groups, strict=True):
        if sizes[group] > 1 and (stems := set(bm25_tokens(questions.get(question, "")))):
            for original, others in originals[group].items():
                if len(stems & others) >= _SHARED_STEMS * len(stems | others):
                    found[question] = original
                    break
            else:
                originals[group][question] = stems
    return found
