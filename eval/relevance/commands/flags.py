"""The options that the three commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from thicket.cli.columns import CORPUS_HELP


def option(panel: str, name: str, metavar: str | None, summary: str, **rules: Any) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=summary, rich_help_panel=panel, **rules)


Dataset = Annotated[
    str | None, typer.Argument(help="A BEIR folder, example, or irds:NAME. Or name the files below.")
]
Split = Annotated[str | None, option("Data", "split", "NAME", "The folder's split, such as dev.")]
Corpus = Annotated[str | None, option("Data", "corpus", "FILE", CORPUS_HELP)]
Queries = Annotated[str | None, option("Data", "queries", "FILE", "The questions.")]
Qrels = Annotated[str | None, option("Data", "qrels", "FILE", "The judgments: question, passage, grade.")]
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

RelevantFrom = Annotated[
    int | None, option("Data", "relevant-from", "N", "The lowest relevant grade, on a scale such as 1 to 5.")
]

GivenRun = Annotated[str | None, option("First stage", "run", "FILE", "Your own results, as a TREC run.")]
Bm25 = Annotated[bool, option("First stage", "bm25", None, "Search with BM25 even if there are candidates.")]
Solr = Annotated[str | None, option("First stage", "solr", "URL", "Solr's base URL, ending in /solr.")]
Collection = Annotated[str | None, option("First stage", "collection", "NAME", "The Solr collection.")]
SolrFields = Annotated[
    list[str] | None, option("First stage", "field", "NAME", "A stored text field. Repeatable.")
]
Depth = Annotated[
    int | None,
    option("First stage", "depth", "N", "Candidates a question: 100, or all of a data set's own.", min=1),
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
