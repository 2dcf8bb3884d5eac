"""Options on when a review may stop, live and simulated."""

from typing import Annotated

from typer import Option

Recall = Annotated[
    str | None,
    Option(
        help="The share of the relevant documents to find, as 0.95, 95 or 95%.",
        metavar="TARGET",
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
