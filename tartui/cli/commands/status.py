"""`tartui status`."""

from tartui.cli import options, stopping_options
from tartui.cli.terminal import console, print_json, progress_bar


def status(
    project: options.ProjectArgument,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    recall: stopping_options.Recall = None,
    json: options.Json = False,
) -> None:
    """Show how far a review has come, and whether it can stop."""
    from tartui.output.progress_text import gain_lines, rule_line, stop_paragraphs
    from tartui.workspace.status import Status
    from tartui.workspace.workspace import Workspace

    with Workspace.open(project) as workspace, progress_bar("Counting"):
        measured = Status(workspace.open_labels(topic, reviewer), recall)
    if json:
        print_json(measured.describe())
        return
    out, progress = console(), measured.progress
    out.print(*measured.lines(), "", sep="\n")
    if progress.read:
        out.print(*gain_lines(progress, min(out.width, 72), 10), "", sep="\n")
    rules = (each for rule, each in progress.indicators.items() if rule != "knee")
    out.print(
        *stop_paragraphs(progress), "", *(rule_line(each, out.width) for each in rules), sep="\n"
    )
