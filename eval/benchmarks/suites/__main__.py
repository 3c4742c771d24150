"""Print the ranking tables: `python -m thicket_eval.benchmarks.suites DATA CACHE [TABLE...]`."""

import argparse
from pathlib import Path

from ...markdown import print_table
from .long_questions import long_questions
from .quality import blend, calibration, literature, suites, transfer
from .searches import articles, first_stages, pages, vector_stage, whole_search
from .structure import conditions, linking, methods, shares
from .study import Study
from .thresholds import answerable

TABLES = {
    table.__name__: table
    for table in (
        *(
            transfer,
            whole_search,
            pages,
            vector_stage,
            answerable,
            long_questions,
            conditions,
            articles,
            suites,
        ),
        *(shares, linking, methods, blend, first_stages, calibration, literature),
    )
}


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds ranking/ and contrast/")
    command.add_argument("cache", type=Path, help="folder that keeps analyses and the peers' scores")
    command.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(TABLES)}; default all")
    options = command.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        command.error(f"no table is named {', '.join(unknown)}")
    study = Study(options.data, options.cache)
    for name in options.tables or TABLES:
        for rows in TABLES[name](study):
            print_table(rows)


if __name__ == "__main__":
    main()
