"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tartui.model.read_options import ReadOptions
from tartui.review.strategy import Balance, Growth, Selection

ProjectArgument = Annotated[Path, Argument(help="The project file, NAME.tartui.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Topic = Annotated[str, Option(help="The review question, if the project has several.")]
AskedTopic = Annotated[str | None, Option(help="The review question, if the project has several.")]
AskedReviewer = Annotated[
    str | None, Option(help="Whose name goes with the labels; in a team's project, it asks.")
]
StageOption = Annotated[
    str, Option("--stage", metavar="STAGE", help="screening, or full-text for what it has passed.")
]
Round = Annotated[
    int | None, Option(min=1, metavar="N", help="A round of an updated review; else the latest.")
]
ProjectOption = Annotated[
    Path | None, Option("--project", help="The project for input files; else NAME.tartui here.")
]
OneReviewer = Annotated[str | None, Option(help="This reviewer's labels, in place of the team's.")]
PASSWORD_VARIABLE = "TARTUI_PDF_PASSWORD"

READING_HELP = {
    "id_column": "Column of ids.",
    "title_column": "Column of titles.",
    "text_column": "Column of abstracts or text.",
    "label_column": "Column of labels.",
    "relevant": "A label, or topic in a list, that means relevant. Repeatable.",
    "tables": "records or documents: read a spreadsheet by rows, or as one document.",
    "encoding": "Of text files; else it is detected.",
    "password": "For locked PDFs.",
    "min_pages": "Set aside PDFs with fewer pages.",
}
_READING_TYPES = {"relevant": list[str] | None, "min_pages": int | None}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Offer an option for each field of the command's `reading: ReadOptions` parameter."""
    own = [p for p in signature(command).parameters.values() if p.name != "reading"]
    for name, meaning in READING_HELP.items():
        variable = PASSWORD_VARIABLE if name == "password" else None
        placeholder = "VALUE" if name == "relevant" else None
        option = Option(help=meaning, metavar=placeholder, envvar=variable)
        kind = _READING_TYPES.get(name, str | None)
        own.append(
            Parameter(
                name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
            )
        )

    @wraps(command)
    def run(**values: Any) -> None:
        given = {name: value for name in READING_HELP if (value := values.pop(name))}
        command(reading=ReadOptions(**given), **values)

    vars(run)["__signature__"] = Signature(own)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in own}
    return run


Keywords = Annotated[
    str | None,
    Option(metavar="TEXT", help="Keywords that set the first order."),
]
Parameters = Annotated[
    list[str] | None,
    Option("--param", metavar="NAME=VALUE", help="A ranker's parameter. Repeatable."),
]
Batch = Annotated[
    int | None,
    Option(min=1, help="Documents a batch; else it grows from 1 to 10."),
]
GrowthOption = Annotated[Growth | None, Option(case_sensitive=False, help="How batches grow.")]
SelectionOption = Annotated[
    Selection | None,
    Option(case_sensitive=False, help="What fills a batch."),
]
BalanceOption = Annotated[
    Balance | None,
    Option(case_sensitive=False, help="How the classes are evened out."),
]

Data = Annotated[list[Path], Argument(help="Labelled files or folders; each is one dataset.")]
Rankers = Annotated[
    list[str] | None,
    Option(help="NAME or NAME:PARAMETER=VALUE,...; see `tartui rankers`. Repeatable."),
]
Labels = Annotated[
    Path | None,
    Option(help="A CSV of the relevant pages (file,page) or ids."),
]
ScoreColumn = Annotated[
    str | None,
    Option(
        metavar="COLUMN",
        help="Numbers that steer the order, higher for more relevant; 'off' drops them.",
    ),
]
Jobs = Annotated[int | None, Option(min=1, help="Cores to use; else all, up to 8.")]
NoOcr = Annotated[bool, Option("--no-ocr", help="Leave scans and pictures without text for now.")]
OcrLanguage = Annotated[
    str | None, Option(metavar="CODES", help="Of scans, such as deu+eng; else English.")
]
Scheduler = Annotated[
    str | None, Option(help="Run on the Dask cluster at this address.", metavar="ADDRESS")
]
ClusterCount = Annotated[
    int | None, Option("--k", "-k", min=1, help="How many clusters k-means makes; at first 10.")
]
ClusterColumn = Annotated[
    str | None, Option("--by", metavar="COLUMN", help="Cluster by this column instead.")
]


Recall = Annotated[
    str | None,
    Option(
        help="The share of the relevant documents to find, as 0.95, 95 or 95%.",
        metavar="TARGET",
    ),
]
RecallOf = Annotated[
    str | None,
    Option(
        help="What the target concerns: screened, or included for the studies finally included.",
        metavar="KIND",
    ),
]
Protocol = Annotated[
    str | None,
    Option(
        help="How the review is led: ranked (the usual), phases, target, autostop or s-cal.",
        metavar="NAME",
    ),
]
Rule = Annotated[
    str | None,
    Option(
        help="The stopping rule that gives the verdict, as NAME or NAME:PARAMETER=VALUE,...",
        metavar="NAME",
    ),
]
Rules = Annotated[
    list[str] | None,
    Option(
        help="Another rule to judge, as NAME or NAME:PARAMETER=VALUE,...; 'all' adds those that "
        "need a review of their own. Repeatable.",
        metavar="NAME",
    ),
]
Tags = Annotated[
    list[str] | None,
    Option(
        "--tag", metavar="TAG", help="Only documents with this tag. Repeat it for any of several."
    ),
]
Query = Annotated[
    str | None, Option("--query", metavar="SEARCH", help="Only documents that this search finds.")
]
Families = Annotated[
    bool, Option("--families", help="Add the mails and attachments that they belong with.")
]
