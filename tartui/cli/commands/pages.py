"""`tartui files`, `tartui classify` and `tartui phrases`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.text import counted


def files(
    project: options.ProjectArgument, topic: options.Topic = "default", json: options.Json = False
) -> None:
    """List the PDFs with the pages found in each; those without a find come first."""
    from tartui.output.files_text import files_table, scans_warning
    from tartui.review.files import file_records, file_states
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        with progress_bar("Ranking"):
            review = workspace.open_labels(topic)
            states = file_states(review)
        if json:
            print_json({"files": file_records(review, states)})
        elif not states:
            tell(f"{workspace.path} holds no PDF pages. Add some with `tartui add`")
        else:
            console().print(files_table(review, states))
            if scans := sum(len(state.unread_scans) for state in states):
                console().print(scans_warning(scans))


def classify(
    project: options.ProjectArgument,
    dry_run: Annotated[bool, Option("--dry-run", help="Show it, and record nothing.")] = False,
    undo: Annotated[bool, Option("--undo", help="Take back every machine decision.")] = False,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Let the model decide the unread documents, such as newly added PDFs."""
    from tartui.output.files_text import accepted_lines, classification_lines
    from tartui.review.classify import classifying, record, withdraw
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace:
        with progress_bar("Opening"):
            review = workspace.open_labels(topic)
        if undo:
            count = len(review.ledger.machine_rows()) if dry_run else withdraw(review)
            verb = "Would withdraw" if dry_run else "Withdrew"
            tell(f"{verb} {counted(count, 'machine decision')}")
            if json:
                print_json({"withdrawn": count, "recorded": not dry_run})
            return
        with progress_bar("Classifying"):
            result = classifying(review)()
            if not dry_run:
                record(review, result)
        if json:
            ids = review.ids()
            print_json(
                {
                    "relevant": [ids[row] for row in result.relevant],
                    "irrelevant": len(result.irrelevant),
                    "undecided": [ids[row] for row in result.unreadable],
                    "check": result.check and asdict(result.check),
                    "recorded": not dry_run,
                }
            )
        else:
            lines = [*classification_lines(result), *accepted_lines(review, result.relevant)]
            console().print(*lines, sep="\n")
    if not dry_run:
        tell("Recorded as machine decisions, which do not count as read. --undo takes them back.")


def phrases(
    project: options.ProjectArgument,
    top: Annotated[int, Option(min=1, help="How many phrases.")] = 15,
    topic: options.Topic = "default",
    json: options.Json = False,
) -> None:
    """Suggest search phrases that the review has learnt."""
    from tartui.output.tables import plain_table
    from tartui.review.phrases import suggesting
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace, progress_bar("Looking for phrases"):
        found = suggesting(workspace.open_labels(topic), top)()
    if json:
        print_json({"phrases": list(map(asdict, found))})
    elif found:
        table = plain_table("Suggested phrases", ["Phrase", "In found", "In unread"])
        for phrase in found:
            table.add_row(phrase.text, f"{phrase.relevant:,}", f"{phrase.unread:,}")
        console().print(table)
    else:
        tell("Nothing to suggest yet. Label some relevant documents, or give the review a --query")
