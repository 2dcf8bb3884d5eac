"""`tartui rankers`."""

from typing import Annotated

from typer import Argument, Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell


def rankers(
    name: Annotated[str | None, Argument(help="Show this ranker's parameters.")] = None,
    download: Annotated[
        bool, Option("--download", help="Fetch the semantic ranker's model from Hugging Face.")
    ] = False,
    json: options.Json = False,
) -> None:
    """List the rankers, and when to use each."""
    from tartui.rankers.registry import RANKERS, describe_ranker, download_model

    if download:
        with progress_bar("Downloading"):
            fetched = download_model(name or "semantic")
        tell(f"{fetched['model']} is in {fetched['folder']}")
        if json:
            print_json(fetched)
        return
    names = [RANKERS.parse(name)[0]] if name else list(RANKERS)
    listed = [describe_ranker(each) for each in names]
    if json:
        print_json({"rankers": listed})
        return
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for ranker in listed:
        table.add_row(ranker["name"], ranker["summary"])
    if name:
        for key, parameter in listed[0]["parameters"].items():
            table.add_row(f"  {key}={parameter['default']}", parameter["meaning"])
    out = console()
    out.print(table)
    out.print(
        "\n`tartui rankers NAME` lists parameters. Set them as --ranker svm:C=3.", style="dim"
    )
