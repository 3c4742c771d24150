"""Word alignment on Edinburgh++ and labelled chunk alignment on iSTS, each beside the greedy baseline.

The measures and the baseline are Marsi and Krahmer's (2010). `dev` is a fifth of the training pairs. The
shipped model is fitted on those too, so for held-out dev figures run the recipe with --hold-out.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from thicket.analysis.pipeline import thicket_from
from thicket.comparisons.alignment import RELATIONS
from thicket.comparisons.alignment.aligner import WORD_THRESHOLD
from thicket.comparisons.alignment.lexicon import Words
from thicket.comparisons.alignment.network import Networks, assign, load_networks
from thicket.comparisons.alignment.phrase_pairs import PhrasePairs
from thicket.comparisons.alignment.word_pairs import WordPairs
from thicket.syntax.parser import Parser

from .alignment_corpora import Analyse, ChunkPair, Sentence, WordPair, edinburgh, ists

Links = dict[tuple[int, int], str]
Groups = Sequence[Sequence[int]]


def greedy(first: Sentence, groups: Groups, second: Sentence, others: Groups) -> Links:
    """Identical words, in order, are equal; then identical lemmas restate."""
    links: Links = {}
    for name, view in (("equals", Sentence.forms), ("restates", Sentence.lemmas)):
        done, taken = {i for i, _ in links}, {j for _, j in links}
        free = {j: view(second, group) for j, group in enumerate(others) if j not in taken}
        for i, group in enumerate(groups):
            if i not in done:
                wanted = view(first, group)
                if (j := next((j for j, found in free.items() if found == wanted), None)) is not None:
                    links[i, j] = name
                    del free[j]
    return links


def word_pairs(pair: WordPair | ChunkPair) -> WordPairs:
    return WordPairs(*(Words(side.thicket, range(len(side.thicket))) for side in (pair.first, pair.second)))


def phrase_pairs(pair: ChunkPair, words: WordPairs) -> PhrasePairs:
    groups = [pair.first.words(chunk) for chunk in pair.chunks]
    others = [pair.second.words(chunk) for chunk in pair.other_chunks]
    return PhrasePairs(words.a, groups, words.b, others, words.lexical)


def _scores(right: int, found: int, gold: int) -> tuple[float, float, float]:
    return 100 * right / max(found, 1), 100 * right / max(gold, 1), 200 * right / max(found + gold, 1)


def _word_figures(name: str, results: list[tuple[set, set]]) -> dict[str, float]:
    """Precision and recall are means over sentence pairs, as in the literature on this corpus."""
    counts = [(len(found & gold), len(found), len(gold)) for found, gold in results]
    precision, recall = (fmean(_scores(*count)[n] for count in counts) for n in (0, 1))
    return {
        f"{name}_precision": precision,
        f"{name}_recall": recall,
        f"{name}_f1": 2 * precision * recall / (precision + recall) if precision else 0.0,
        f"{name}_micro_f1": _scores(*map(sum, zip(*counts, strict=True)))[2],
        f"{name}_exact": 100 * fmean(found == gold for found, gold in results),
    }


def _chunk_figures(name: str, results: list[tuple[Links, Links]]) -> dict[str, float]:
    found, gold, right, unlabelled = Counter[str](), Counter[str](), Counter[str](), 0
    for ours, theirs in results:
        found.update(ours.values())
        gold.update(theirs.values())
        right.update(relation for link, relation in ours.items() if theirs.get(link) == relation)
        unlabelled += len(ours.keys() & theirs.keys())
    each = {
        relation: _scores(right[relation], found[relation], gold[relation]) for relation in RELATIONS[:-1]
    }
    each = {"micro": _scores(right.total(), found.total(), gold.total()), **each}
    return {
        f"{name}_macro_f": fmean(each[relation][2] for relation in RELATIONS[:-1]),
        f"{name}_unlabelled_f": _scores(unlabelled, found.total(), gold.total())[2],
        **{
            f"{name}_{relation}_{measure}": value
            for relation, values in each.items()
            for measure, value in zip(("precision", "recall", "f"), values, strict=True)
        },
    }


def score_words(pairs: Iterable[WordPair], networks: Networks) -> dict[str, float]:
    ours, baseline = [], []
    for pair in pairs:
        first, second, gold = pair
        words = word_pairs(pair)
        links = assign(words.anchored(words.probabilities(networks)), WORD_THRESHOLD)
        ours.append(({(first.token_of[i], second.token_of[j]) for i, j in links}, gold))
        tokens, others = ([[token] for token in range(len(side.tokens))] for side in (first, second))
        baseline.append((set(greedy(first, tokens, second, others)), gold))
    return {
        "word_pairs": len(ours),
        **_word_figures("words", ours),
        **_word_figures("greedy_words", baseline),
    }


def score_chunks(pairs: Iterable[ChunkPair], networks: Networks) -> dict[str, float]:
    ours, baseline = [], []
    for pair in pairs:
        gold = {link: relation for link, relation in pair.links.items() if relation != "none"}
        words = word_pairs(pair)
        links = phrase_pairs(pair, words).links(
            networks, words, words.anchored(words.probabilities(networks))
        )
        ours.append(({(i, j): relation for i, j, relation, _ in links}, gold))
        baseline.append((greedy(pair.first, pair.chunks, pair.second, pair.other_chunks), gold))
    return {"chunk_pairs": len(ours), **_chunk_figures("chunks", ours), **_chunk_figures("greedy", baseline)}


def analyser(parser: Parser) -> Analyse:
    return lambda text: thicket_from(parser.parse(text))


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    networks, analyse = load_networks(), analyser(parser)
    return score_words(edinburgh(data, split, analyse), networks) | score_chunks(
        ists(data, split, analyse), networks
    )
