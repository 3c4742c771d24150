"""Re-ranking for very long questions: real ones, and ordinary ones in the middle of other talk."""

import random
from collections.abc import Iterator

import numpy as np

from thicket.analysis.static_conditions import without_encoder
from thicket.blending import blended, min_max
from thicket.discourse.questions.mail import asked_text
from thicket.retrieval.bm25 import FirstStage
from thicket.scoring.weights import default_weights

from ...bootstrap import paired_bootstrap
from .judged import Judged
from .peer_scores import PEERS, peer_scores
from .peer_vectors import BI_ENCODERS
from .sets import SUITES, Question, corpus, measured
from .study import FUSION_WEIGHTS, OURS, Row, Study, difference_cells

_REAL_WORDS, _PADDED_WORDS, _PADDED_A_SET = 300, 500, 25
_TALK = "semeval2016-a"  # Forum chat, on none of the transfer sets' subjects.


def _with_bm25(study: Study, name: str, asked: list[Question]) -> list[Question]:
    passages = corpus(study.data, name)
    index, places = FirstStage(passages.values()), {id_: place for place, id_ in enumerate(passages)}
    return [
        q._replace(
            id=f"{name} {q.id}", first_stage=index.all_scores(q.text)[[places[id_] for id_ in q.candidates]]
        )
        for q in asked
    ]


def _real(study: Study) -> list[Question]:
    long = {
        name: [q for q in study.questions(name) if len(q.text.split()) >= _REAL_WORDS]
        for name in (*SUITES["transfer"], "stackexchange")
    }
    return [q for name, asked in long.items() if asked for q in _with_bm25(study, name, asked)]


def _padded(study: Study) -> list[Question]:
    chance, talk = random.Random(0), [question.text for question in study.questions(_TALK)]

    def padded(question: Question) -> Question:
        paragraphs = [question.text]
        while len(" ".join(paragraphs).split()) < _PADDED_WORDS:
            paragraphs.insert(chance.choice([0, len(paragraphs)]), asked_text(chance.choice(talk)).strip())
        return question._replace(text="\n\n".join(paragraphs))

    samples = {name: study.questions(name)[:_PADDED_A_SET] for name in SUITES["transfer"]}
    return [q for name, asked in samples.items() for q in _with_bm25(study, name, list(map(padded, asked)))]


def _systems(study: Study, name: str, asked: list[Question], *, crossed: bool) -> dict[str, np.ndarray]:
    bm25 = [question.first_stage for question in asked]
    jobs = [(question.text, list(question.candidates.values())) for question in asked]
    named = PEERS if crossed else BI_ENCODERS
    peers = {peer: peer_scores(peer, name, jobs, study.peer_folder) for peer in named}
    systems = {"BM25": measured(asked, bm25)}
    for peer, scores in peers.items():
        pairs = [(min_max(a), min_max(b)) for a, b in zip(scores, bm25, strict=True)]
        fusions = (measured(asked, [(1 - w) * a + w * b for a, b in pairs]) for w in FUSION_WEIGHTS)
        systems |= {peer: measured(asked, scores), f"{peer} + BM25": max(fusions, key=np.mean)}
    judged = Judged.of(name, [q._replace(text=asked_text(q.text)) for q in asked], study.analyser)
    for system, encoder in OURS.items():
        own = (judged.changed(without_encoder) if encoder == "none" else judged).scores(
            default_weights(encoder)
        )
        systems[f"{system}, `--blend 0`"] = measured(asked, own)
        systems[system] = measured(asked, list(map(blended, own, bm25)))
    return systems


def long_questions(study: Study) -> Iterator[list[Row]]:
    """The cross-encoder has room for 512 word pieces in all, so it is not given the padded ones."""
    real, padded = _real(study), _padded(study)
    columns = {
        f"{len(real)} real, of {_REAL_WORDS} words or more": _systems(
            study, "long-questions", real, crossed=True
        ),
        f"{len(padded)} padded to {_PADDED_WORDS} words": _systems(study, "padded", padded, crossed=False),
    }
    yield [
        ("System", *columns),
        *(
            (system, *(f"{each[system].mean():.3f}" if system in each else "" for each in columns.values()))
            for system in next(iter(columns.values()))
        ),
    ]
    yield [
        ("Default against BM25", "difference", "95% interval", "p"),
        *(
            (name, *difference_cells(paired_bootstrap(s["Default"] - s["BM25"])))
            for name, s in columns.items()
        ),
    ]
