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
    from tartui.rankers.registry import RANKERS

    if download:
        from tartui.features.embeddings import DEFAULT_MODEL, model_files

        model = RANKERS.parse(name or "semantic")[1].get("model", DEFAULT_MODEL)
        with progress_bar("Downloading"):
            folder = model_files(model, download=True)[0].parent
        tell(f"{model} is in {folder}")
        if json:
            print_json({"model": model, "folder": str(folder)})
        return
    names = [RANKERS.parse(name)[0]] if name else list(RANKERS)
    if json:
        listed = [
            {
                "name": ranker,
                "summary": RANKERS[ranker].summary,
                "twin": RANKERS[ranker].twin or None,
                "parameters": {
                    key: {"default": field.default, "meaning": field.metadata["meaning"]}
                    for key, field in RANKERS.parameters(ranker).items()
                },
            }
            for ranker in names
        ]
        print_json({"rankers": listed})
        return
    from rich.table import Table

    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for ranker in names:
        table.add_row(ranker, RANKERS[ranker].summary)
    for key, field in RANKERS.parameters(names[0]).items() if name else ():
        table.add_row(f"  {key}={field.default}", field.metadata["meaning"])
    out = console()
    out.print(table)
    out.print(
        "\n`tartui rankers NAME` lists parameters. Set them as --ranker svm:C=3.", style="dim"
    )
