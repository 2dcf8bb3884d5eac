"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tartui.review.strategy import Balance, Growth, Selection

_READING, _STRATEGY = "Reading files", "Choosing documents"

ProjectArgument = Annotated[Path, Argument(help="The project file, NAME.tartui.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Topic = Annotated[str, Option(help="The review question, if the project has several.")]
Reviewer = Annotated[str, Option(help="Whose name goes with the labels.")]
ProjectOption = Annotated[
    Path | None, Option("--project", help="The project for input files; else NAME.tartui here.")
]

IdColumn = Annotated[str | None, Option(help="Column of ids.", rich_help_panel=_READING)]
TitleColumn = Annotated[str | None, Option(help="Column of titles.", rich_help_panel=_READING)]
TextColumn = Annotated[
    str | None, Option(help="Column of abstracts or text.", rich_help_panel=_READING)
]
LabelColumn = Annotated[str | None, Option(help="Column of labels.", rich_help_panel=_READING)]
Relevant = Annotated[
    list[str] | None,
    Option(help="A label, or topic in a list, that means relevant.", rich_help_panel=_READING),
]
Encoding = Annotated[
    str | None,
    Option(help="If not UTF-8, UTF-16 or Windows-1252.", rich_help_panel=_READING),
]
Password = Annotated[
    str | None,
    Option(help="For locked PDFs.", envvar="TARTUI_PDF_PASSWORD", rich_help_panel=_READING),
]

Query = Annotated[
    str | None, Option(help="Keywords that set the first order.", rich_help_panel=_STRATEGY)
]
Parameters = Annotated[
    list[str] | None,
    Option("--param", help="A ranker's parameter, as NAME=VALUE.", rich_help_panel=_STRATEGY),
]
Batch = Annotated[
    int | None,
    Option(min=1, help="Documents a batch; else it grows from 1 to 10.", rich_help_panel=_STRATEGY),
]
GrowthOption = Annotated[Growth | None, Option(help="How batches grow.", rich_help_panel=_STRATEGY)]
SelectionOption = Annotated[
    Selection | None, Option(help="What fills a batch.", rich_help_panel=_STRATEGY)
]
BalanceOption = Annotated[
    Balance | None, Option(help="How the classes are evened out.", rich_help_panel=_STRATEGY)
]

Data = Annotated[list[Path], Argument(help="Labelled files or folders; each is one dataset.")]
Rankers = Annotated[
    list[str] | None, Option(help="NAME or NAME:PARAMETER=VALUE,...; repeat it to compare.")
]
Labels = Annotated[
    Path | None,
    Option(help="A CSV of the relevant pages (file,page) or ids.", rich_help_panel=_READING),
]
Jobs = Annotated[int | None, Option(min=1, help="Processes to use; else one a core, up to 8.")]
Scheduler = Annotated[
    str | None, Option(help="Run on the Dask cluster at this address.", metavar="ADDRESS")
]
ClusterCount = Annotated[
    int | None, Option("--k", "-k", min=1, help="How many clusters k-means makes; else 10.")
]
ClusterColumn = Annotated[str | None, Option("--by", help="Cluster by this column instead.")]
