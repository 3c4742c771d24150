"""Tables of whole searches: each system finds its own candidates in the entire corpus."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from thicket.settings import DEFAULT_ENCODER

from ...bootstrap import stratified_bootstrap
from .corpora import ARTICLES, PAGES, Ranking, Searched, hybrids, searched, top
from .peer_vectors import BI_ENCODERS
from .sets import SUITES, clusters, measured
from .study import FUSION_WEIGHTS, OURS, Row, Study, difference_cells, fused

Values = list[np.ndarray]  # For each corpus, one for each question.
System = Callable[[Searched], Sequence[Ranking]]


def _mean(values: Values) -> float:
    return float(np.mean([each.mean() for each in values]))


def _figures(corpora: Sequence[Searched], title: str, systems: dict[str, Values]) -> list[Row]:
    several = len(corpora) > 1
    rows: list[Row] = [("System", title, *(corpus.name for corpus in corpora if several))]
    for system, values in systems.items():
        rows.append((system, f"{_mean(values):.3f}", *(f"{each.mean():.3f}" for each in values if several)))
    return rows


def _difference(corpora: Sequence[Searched], ours: Values, theirs: Values) -> Row:
    sets = [(a - b, clusters(corpus.questions)) for corpus, a, b in zip(corpora, ours, theirs, strict=True)]
    return difference_cells(stratified_bootstrap(sets))


def _by_words(corpus: Searched) -> list[Ranking]:
    return [top(scores, floor=0) for scores in corpus.bm25]


def _cross_encoder(study: Study, corpora: Sequence[Searched]) -> dict[str, Values]:
    """It re-ranks each set's given 20. Where those are all of one kind, their order makes no difference."""
    scores = study.peer("Cross-encoder", [corpus.name for corpus in corpora])

    def values(weight: float) -> Values:
        mixed = study.values(fused(scores, study.bm25(scores), weight))
        whole = []
        for corpus in corpora:
            known = dict(zip((q.id for q in study.questions(corpus.name)), mixed[corpus.name], strict=True))
            given = measured(corpus.questions, [q.first_stage for q in corpus.questions])
            whole.append(
                np.array([known.get(q.id, rest) for q, rest in zip(corpus.questions, given, strict=True)])
            )
        return whole

    weight = max(FUSION_WEIGHTS, key=lambda weight: _mean(values(weight)))
    name = "Cross-encoder, on BM25's top 20"
    return {name: values(0), f"{name} + {weight} BM25": values(weight)}


def _against_peers(
    corpora: Sequence[Searched], title: str, measure: str = "nDCG@10", others: dict[str, Values] | None = None
) -> Iterator[list[Row]]:
    """A peer is fused with BM25 as our own hybrid is, at the share that is best for it on these very sets."""

    def values(system: System) -> Values:
        return [corpus.values(system(corpus), measure) for corpus in corpora]

    rivals = {"BM25": values(_by_words)} | (others or {})
    for peer in BI_ENCODERS:
        cosines = [corpus.peer(peer) for corpus in corpora]
        pairs = list(zip(corpora, cosines, strict=True))
        rivals[peer] = [corpus.values(list(map(top, rows)), measure) for corpus, rows in pairs]
        fusions = {
            f"{peer} + {share} BM25": [c.values(hybrids(c.bm25, rows, share), measure) for c, rows in pairs]
            for share in FUSION_WEIGHTS
        }
        rivals.update([max(fusions.items(), key=lambda fusion: _mean(fusion[1]))])
    ours = {
        "Our hybrid first stage alone": values(lambda c: hybrids(c.bm25, c.cosines(DEFAULT_ENCODER))),
        "Default, `--first-stage bm25`": values(lambda c: c.reranked(_by_words(c))),
        **{
            system: [c.values(c.served(encoder), measure) for c in corpora]
            for system, encoder in OURS.items()
        },
    }
    yield _figures(corpora, title, rivals | ours)
    best = max(rivals, key=lambda name: _mean(rivals[name]))
    yield [
        ("System", "against", "ratio", "difference", "95% interval", "p"),
        *(
            (a, b, f"{_mean(ours[a]) / _mean(rivals[b]):.2f}", *_difference(corpora, ours[a], rivals[b]))
            for a, b in [("Default", best), *((system, "BM25") for system in OURS)]
        ),
    ]


def whole_search(study: Study) -> Iterator[list[Row]]:
    corpora = [searched(study, name) for name in SUITES["transfer"]]
    return _against_peers(corpora, "transfer, whole search", others=_cross_encoder(study, corpora))


def pages(study: Study) -> Iterator[list[Row]]:
    """Each bi-encoder reads as much of a page as it can. The cross-encoder would see only the start."""
    return _against_peers([searched(study, PAGES)], PAGES)


def articles(study: Study) -> Iterator[list[Row]]:
    return _against_peers([searched(study, ARTICLES)], f"{ARTICLES}, right one first", "P@1")


def vector_stage(study: Study) -> Iterator[list[Row]]:
    """What re-ranking a bi-encoder's top 100 changes, by default and with its scores ignored."""
    corpora = [searched(study, name) for name in SUITES["transfer"]]
    rows: list[Row] = [
        ("First stage", "on", "alone", "`--blend 0`", "Default", "change", "95% interval", "p")
    ]
    for peer in BI_ENCODERS:
        found = [(corpus, list(map(top, corpus.peer(peer)))) for corpus in corpora]
        alone = [corpus.values(lists) for corpus, lists in found]
        own, served = (
            [c.values(c.reranked(lists, blend=blend)) for c, lists in found] for blend in (0, None)
        )
        subsets = {"transfer": slice(None)} | {c.name: slice(n, n + 1) for n, c in enumerate(corpora)}
        for name, part in subsets.items():
            means = (f"{_mean(values[part]):.3f}" for values in (alone, own, served))
            rows.append((peer, name, *means, *_difference(corpora[part], served[part], alone[part])))
    yield rows


def first_stages(study: Study) -> Iterator[list[Row]]:
    """BM25's share in our hybrid, on transfer."""
    corpora, shares = [searched(study, name) for name in SUITES["transfer"]], (0.0, *FUSION_WEIGHTS, 0.7)
    rows: list[Row] = [("BM25's share", *map(str, shares))]
    for system, encoder in OURS.items():
        found = [[(c, hybrids(c.bm25, c.cosines(encoder), share)) for c in corpora] for share in shares]
        alone = (_mean([c.values(lists) for c, lists in each]) for each in found)
        served = (_mean([c.values(c.reranked(lists, encoder)) for c, lists in each]) for each in found)
        rows.append((f"{system}, first stage alone", *(f"{figure:.3f}" for figure in alone)))
        rows.append((f"{system}, re-ranked", *(f"{figure:.3f}" for figure in served)))
    yield rows
