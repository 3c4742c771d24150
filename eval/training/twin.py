"""What the graph is worth: `python -m thicket_eval.training.twin DATA CACHE`.

The twin is fitted by the ranker's own recipe, on the same data and vectors. It sees no tree, arc or status
label: only each word's tag, the cue words in a window around it, and the quantities.
"""

from dataclasses import replace

import numpy as np

from thicket import Thicket
from thicket.graph.tables import frozen
from thicket.settings import DEFAULT_ENCODER

from ..benchmarks.suites.contrast import items_right
from ..benchmarks.suites.study import Row, Study
from ..bootstrap import paired_bootstrap
from ..markdown import print_table
from .ranker import fit_score, fit_status, recipe_options, training_sets


def windows_only(thicket: Thicket) -> Thicket:
    own = thicket.tables
    words, units, parts = own.words.copy(), own.units.copy(), own.parts.copy()
    for field in ("head", "deprel", "marks", "status"):
        words[field] = 0
    units["satellite"], parts["edge_end"] = 0, 0
    vectors = own.word_vectors, own.part_vectors
    return replace(thicket, tables=frozen(words, own.terms, [], units, [], own.quantities, parts, *vectors))


def main() -> None:
    options = recipe_options(__doc__).parse_args()
    items, analysed, sets = training_sets(options.data, options.cache)
    labelled = fit_status(items, analysed.changed(windows_only))
    twin = fit_score([judged.changed(windows_only) for judged in sets], DEFAULT_ENCODER, labelled)
    study = Study(options.data, options.cache)
    rows: list[Row] = [("Set", "Default", "Twin", "difference, points", "95% interval", "p")]
    for name, listed in study.contrast.items():
        scores = study.judged(name, DEFAULT_ENCODER).changed(windows_only).scores(twin)
        ours, theirs = items_right(listed, study.ours([name])[name]), items_right(listed, scores)
        gain = paired_bootstrap(100 * np.subtract(ours, theirs, dtype=float))
        cells = f"{gain.mean:+.1f}", f"{gain.low:+.1f} to {gain.high:+.1f}", f"{gain.p:.4f}"
        rows.append((name, f"{ours.mean():.1%}", f"{theirs.mean():.1%}", *cells))
    print_table(rows)


if __name__ == "__main__":
    main()
