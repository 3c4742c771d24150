"""The re-ranker behind every interface."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import cache, partial
from itertools import tee
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .analysis import Analyser
from .analysis.forks import no_fork
from .analysis.pipeline import Errand, Pipeline
from .blending import Prior, checked_scores, priors
from .compiled import stop_interpreting
from .discourse.questions.mail import asked_text
from .errors import InputError
from .graph import Thicket
from .limits import check_candidates, check_passage, check_question, check_share
from .meaning.encoder_files import encoder_checksum
from .result import Result
from .retrieval.vectors import VectorIndex
from .scorer import Reasons, Scorer
from .scoring.model import Model
from .scoring.pairing import check_encoder, checked_weights, pinned_encoder
from .scoring.weights import Weights
from .settings import DEFAULT_BLEND, DEFAULT_ENCODER, DEFAULT_PARSER, METHODS

if TYPE_CHECKING:
    from .explain import Explanation

Text = str | Thicket


def _draw(thicket: Thicket) -> str:
    from .explain.render import thicket_html

    return thicket_html(thicket)


Thicket.draw = _draw


def _text(text: Text) -> str:
    return text.text if isinstance(text, Thicket) else text


def _checked_passages(passages: Iterable[Text]) -> list[Text]:
    if isinstance(passages, str | bytes | dict) or not isinstance(passages, Iterable):
        raise InputError(f"The passages must be a list of strings, not {type(passages).__name__}.")
    listed = list(passages)
    check_candidates(len(listed))
    for index, passage in enumerate(listed):
        check_passage(_text(passage), f"Passage {index}")
    return listed


class Reranker:
    """Cheap to make, since models load at first use, and safe to share between threads.

    Wherever a text is taken, so is a `Thicket` from `analyse`. `threads` limits the cores that one call uses,
    by default to four.
    """

    def __init__(
        self,
        *,
        store: Path | str | None = None,
        parser: str | Path = DEFAULT_PARSER,
        encoder: str | Path | None = DEFAULT_ENCODER,
        method: str = "thicket",
        weights: Weights | Path | str | None = None,
        blend: float | None = DEFAULT_BLEND,
        device: str = "cpu",
        threads: int | None = None,
    ) -> None:
        if method not in METHODS:
            raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
        encoder = "none" if str(encoder).lower() == "none" else str(encoder)
        self.weights = checked_weights(weights, encoder)
        self.method = method
        check_share(blend, "The blend")
        self.blend = None if blend is None else float(blend)
        self.analyser = Analyser(
            Pipeline(str(parser), pinned_encoder(self.weights, encoder), device, threads), store
        )

    def rerank(
        self,
        question: Text,
        passages: Iterable[Text],
        top_k: int | None = None,
        *,
        first_stage: Sequence[float] | None = None,
        blend: float | None = None,
        min_score: float | None = None,
    ) -> list[Result]:
        """Best first, without those that score below `min_score`. Ties keep their order.

        A passage loses by how far its `first_stage` score is behind the best one. With a `blend`, those
        scores are instead min-max scaled and given that share, so 0 ignores them.
        """
        if top_k is not None and (not isinstance(top_k, Integral) or top_k < 0):
            raise InputError(f"top_k is {top_k!r}. Give a whole number from 0 up, or None for all.")
        check_share(blend, "The blend")
        check_share(min_score, "min_score")
        passages = _checked_passages(passages)
        given = self._priors(first_stage, len(passages), self.blend if blend is None else blend)
        scorer, thickets = self._prepared(question, passages)
        (thickets, scored), results = tee(thickets), []
        for index, (own, passage) in enumerate(zip(scorer.scores(scored).tolist(), thickets, strict=True)):
            prior = given[index] if len(passage) else Prior()
            if (score := prior.applied(own)) >= (min_score or 0):
                results.append(Result(index, passage.text, score, Reasons(scorer, passage, prior)))
        return sorted(results, key=lambda result: -result.score)[:top_k]

    async def arerank(
        self,
        question: Text,
        passages: Iterable[Text],
        top_k: int | None = None,
        *,
        first_stage: Sequence[float] | None = None,
        blend: float | None = None,
        min_score: float | None = None,
    ) -> list[Result]:
        """`rerank` in a worker thread."""
        import asyncio

        return await asyncio.to_thread(
            self.rerank, question, passages, top_k, first_stage=first_stage, blend=blend, min_score=min_score
        )

    def rerank_many(
        self,
        questions: Iterable[str],
        passages: Iterable[Iterable[Text]],
        top_k: int | None = None,
        *,
        min_score: float | None = None,
    ) -> list[list[Result]]:
        """One list of passages for each question. Everything is checked before any work starts."""
        check_share(min_score, "min_score")
        lists = [_checked_passages(candidates) for candidates in passages]
        if isinstance(questions, str) or len(listed := list(questions)) != len(lists):
            raise InputError("Give a list of questions, and one list of passages for each.")
        return [
            self.rerank(*job, top_k, min_score=min_score)
            for job in zip(self._questions(listed), lists, strict=True)
        ]

    def score(self, question: Text, passages: Iterable[Text]) -> list[float]:
        """The scores in the passages' order."""
        scorer, thickets = self._prepared(question, _checked_passages(passages))
        return scorer.scores(thickets).tolist()

    def score_pairs(self, pairs: Iterable[tuple[str, str]]) -> list[float]:
        """A score for each (question, passage)."""
        by_question: dict[str, dict[int, str]] = defaultdict(dict)
        for index, pair in enumerate(pairs):
            if isinstance(pair, str) or len(pair) != 2:
                raise InputError(f"Pair {index} must be a question and a passage.")
            check_passage(pair[1], f"The passage of pair {index}")
            by_question[pair[0]][index] = pair[1]
        scores: dict[int, float] = {}
        for question, passages in zip(self._questions(list(by_question)), by_question.values(), strict=True):
            thickets = self.analyser.analyse(list(passages.values()))
            scores.update(zip(passages, self._scorer(question).scores(thickets).tolist(), strict=True))
        return [scores[index] for index in range(len(scores))]

    def explain(self, question: Text, passage: Text) -> Explanation:
        scorer, thickets = self._prepared(question, _checked_passages([passage]))
        with no_fork():
            return Reasons(scorer, next(thickets)).explanation()

    def features(self, question: Text, passages: Iterable[Text]) -> np.ndarray:
        """What the weights' coefficients turn into scores: a row for each passage."""
        scorer, thickets = self._prepared(question, _checked_passages(passages))
        with no_fork():
            return scorer.model.features(thickets, scorer.threads)

    def analyse(self, text: str) -> Thicket:
        check_passage(text, "The text")
        return self.analyser.analyse([text], keep=False)[0]

    def index(
        self,
        passages: Iterable[str],
        *,
        executor: Executor | None = None,
        workers: int | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> int:
        """Analyse passages into the store ahead of time, and return how many were new."""
        if isinstance(passages, str):
            raise InputError("The passages must be a list of strings, not one string.")

        def checked() -> Iterable[str]:
            for index, passage in enumerate(passages):
                check_passage(passage, f"Passage {index}")
                yield passage

        return self.analyser.index(checked(), executor=executor, workers=workers, progress=progress)

    def warm_up(self) -> None:
        """Download, load and compile now what the first call would."""
        stop_interpreting()
        question, passage = self.analyser.pipeline.analyse(
            ["Why does the lamp flicker?", "The lamp flickers. It is old."]
        )
        VectorIndex.of([passage]).cosines(question)
        Reasons(self._scorer(question), Thicket.from_bytes(passage.to_bytes(), passage.text)).explanation()

    def _priors(self, first_stage: Sequence[float] | None, count: int, blend: float | None) -> list[Prior]:
        if first_stage is None:
            return [Prior()] * count
        if blend is None and self.method != "thicket":
            blend = 0.0  # The other methods' scores are not probabilities, so they have no odds.
        return priors(checked_scores(first_stage, count), None if blend is None else float(blend))

    def _scorer(self, question: Thicket) -> Scorer:
        check_encoder(self.weights, self.analyser.pipeline.encoder)
        return Scorer(self.method, Model(question, self.weights), self.analyser.pipeline.thread_count)

    @no_fork()
    def _questions(self, questions: Sequence[Text], meanwhile: Errand | None = None) -> list[Thicket]:
        for question in questions:
            check_question(_text(question))
        # A given thicket was analysed as a passage is, which will do for most questions.
        plain = not self.analyser.pipeline.prompts_questions
        if plain and all(isinstance(q, Thicket) and asked_text(q.text) == q.text for q in questions):
            usable, others = self._usable(questions)
            return list(_filled(usable, self.analyser.analyse(others, keep=False)))
        return self.analyser.questions([_text(question) for question in questions], meanwhile)

    def _usable(self, texts: Sequence[Text]) -> tuple[list[Thicket | None], list[str]]:
        """For each text, the given thicket if it will do; and the texts that have none."""
        encoder = encoder_checksum(self.analyser.pipeline.encoder)
        usable = [text if isinstance(text, Thicket) and text.encoder == encoder else None for text in texts]
        others = [text for text, thicket in zip(texts, usable, strict=True) if thicket is None]
        if any(isinstance(text, Thicket) for text in others):
            self.analyser.store.tell_once(
                "A thicket is from another release or encoder, so its text is analysed again."
            )
        return usable, list(map(_text, others))

    def _prepared(self, question: Text, passages: list[Text]) -> tuple[Scorer, Iterator[Thicket]]:
        """The store is read while the question is encoded, and decoded while the matcher works."""
        check_question(_text(question))
        if not passages:  # Nothing to rank, so no model is loaded.
            return Scorer(self.method, Model(Thicket.empty(), self.weights)), iter([])
        usable, others = self._usable(passages)
        found = cache(partial(self.analyser.look_up, others))
        scorer = self._scorer(self._questions([question], found)[0])
        return scorer, _filled(usable, self.analyser.stream(others, found()))


def _filled(usable: Sequence[Thicket | None], others: Iterable[Thicket]) -> Iterator[Thicket]:
    analysed = iter(others)
    return (next(analysed) if thicket is None else thicket for thicket in usable)
