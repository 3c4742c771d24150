"""The options that the commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from thicket.cli.columns import CORPUS_HELP


def option(panel: str, name: str, metavar: str | None, summary: str, **rules: Any) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=summary, rich_help_panel=panel, **rules)


def _as_defaults(context: typer.Context, path: Path | None) -> Path | None:
    if path:
        from solr_bridge.cli import configured

        served = configured(path)
        context.default_map = {
            **served.model,
            **{name: getattr(served, name) for name in ("solr", "depth", "raw_q", "companion", "min_score")},
            "methods": [served.model["method"]],
            "solr_fields": list(served.fields),
            "collection": served.collections[0] if len(served.collections) == 1 else None,
            "handler": served.handlers[0],
        }
    return path


Dataset = Annotated[
    str | None, typer.Argument(help="A BEIR folder, example, or irds:NAME. Or name the files below.")
]
Split = Annotated[str | None, option("Data", "split", "NAME", "The folder's split, such as dev.")]
Corpus = Annotated[str | None, option("Data", "corpus", "FILE", CORPUS_HELP)]
Queries = Annotated[str | None, option("Data", "queries", "FILE", "The questions.")]
Qrels = Annotated[str | None, option("Data", "qrels", "FILE", "The judgments: question, passage, grade.")]
Clicks = Annotated[
    str | None,
    option("Data", "clicks", "FILE", "In place of judgments, a log: query, shown ids, clicked ids."),
]
PositionBias = Annotated[
    float | None,
    option(
        "Data",
        "position-bias",
        "X",
        "Result k is looked at with the chance 1/k^X. By default, from the log.",
        min=0,
        max=5,
    ),
]
MaxQuestions = Annotated[
    int | None,
    option("Data", "max-questions", "N", "Of a click log, the most frequent to run: 2,000.", min=1),
]
MixedOnly = Annotated[
    bool, option("Data", "mixed-only", None, "Only questions with a relevant and a non-relevant candidate.")
]

QrelsQueryColumn = Annotated[
    str | None, option("Columns", "qrels-query-column", "NAME", "The judgments' column of question ids.")
]
QrelsIdColumn = Annotated[
    str | None, option("Columns", "qrels-id-column", "NAME", "The judgments' column of passage ids.")
]
GradeColumn = Annotated[
    str | None, option("Columns", "grade-column", "NAME", "The judgments' column of grades.")
]
CountColumn = Annotated[
    str | None, option("Columns", "count-column", "NAME", "A log's column of how often a row occurred.")
]

RelevantFrom = Annotated[
    int | None, option("Data", "relevant-from", "N", "The lowest relevant grade, on a scale such as 1 to 5.")
]

GivenRun = Annotated[str | None, option("First stage", "run", "FILE", "Your own results, as a TREC run.")]
Bm25 = Annotated[bool, option("First stage", "bm25", None, "Search with BM25 even if there are candidates.")]
Depth = Annotated[
    int | None,
    option("First stage", "depth", "N", "Candidates a question: 100, or all of a data set's own.", min=1),
]

Solr = Annotated[str | None, option("Solr", "solr", "URL", "Solr's base URL, ending in /solr.")]
Collection = Annotated[str | None, option("Solr", "collection", "NAME", "The Solr collection.")]
SolrFields = Annotated[list[str] | None, option("Solr", "field", "NAME", "A stored text field. Repeatable.")]
Handler = Annotated[str | None, option("Solr", "handler", "NAME", "Your search handler, if not select.")]
SolrParameters = Annotated[
    list[str] | None,
    option("Solr", "param", "NAME=VALUE", "What your client sends, such as qf or fq. Repeatable."),
]
RawQ = Annotated[
    bool, option("Solr", "raw-q", None, "The sidecar treats q as a question, as with serve --raw-q.")
]
Companion = Annotated[str | None, option("Solr", "companion", "NAME", "The sidecar's companion collection.")]
Config = Annotated[
    Path | None,
    option(
        "Solr",
        "config",
        "FILE",
        "The sidecar's TOML settings, as the defaults here.",
        callback=_as_defaults,
        is_eager=True,
    ),
]

Measures = Annotated[
    list[str] | None,
    option("Report", "measure", "NAME", "An ir-measures name. Repeatable; the first decides (nDCG@10)."),
]
ByPassage = Annotated[
    bool, option("Report", "group-by-passage", None, "Resample questions with one best passage together.")
]
Seed = Annotated[int, option("Report", "seed", "N", "Seeds every random choice.", min=0)]
Json = Annotated[bool, option("Report", "json", None, "Print JSON instead of tables.")]
Csv = Annotated[Path | None, option("Report", "csv", "FILE", "Write each question's figures.")]
Html = Annotated[Path | None, option("Report", "html", "FILE", "Write a page with plots, wins and losses.")]
Folder = Annotated[Path | None, option("Report", "output", "DIR", "Write every report into this folder.")]
