"""`tartui unread`: the subjects that a stop would leave unread."""

from typing import Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, tell
from tartui.model.text import counted


def unread(
    project: options.ProjectArgument,
    sample: Annotated[
        int | None,
        Option(metavar="CLUSTER", help="Make a sample of this cluster the review's next batch."),
    ] = None,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    round: options.Round = None,
    json: options.Json = False,
) -> None:
    """Show what is left unread, as clusters, to spot a missed subject."""
    from tartui.output.unread_text import unread_lines
    from tartui.review.blind_spots.left_unread import (
        cluster_numbered,
        clustering_unread,
        sample_cluster,
    )
    from tartui.workspace.workspace import Workspace, named_round

    with Workspace.open(project) as workspace, progress_bar("Grouping the unread"):
        review = workspace.open_labels(topic, reviewer, round=named_round(round))
        clusters = clustering_unread(review)()
        rows = [] if sample is None else sample_cluster(review, cluster_numbered(clusters, sample))
        ids = [review.document(row).id for row in rows]
    if json:
        print_json({"clusters": [cluster.describe() for cluster in clusters], "sample": ids})
    elif ids:
        tell(f"{counted(len(ids), 'document')} of cluster {sample} come next in `tartui review`")
    elif clusters:
        console().print(*unread_lines(clusters), sep="\n", no_wrap=True, overflow="ellipsis")
        tell("If one of them could matter, read a sample of it: --sample NUMBER")
    else:
        tell("Nothing is left unread")
