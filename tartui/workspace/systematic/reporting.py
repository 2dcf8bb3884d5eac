"""The report on the open topic, for whoever is labelling it."""

import re
from collections.abc import Callable
from pathlib import Path

from tartui.output.export import check_export
from tartui.report.writing import SUFFIXES, write_report
from tartui.review.live import Review
from tartui.store.topics import DEFAULT
from tartui.workspace.workspace import Workspace


def report_name(review: Review, suffix: str) -> str:
    topic = [re.sub(r"\W+", "_", review.topic.name)] if review.topic.name != DEFAULT else []
    what = "flow" if suffix == ".svg" else "report"
    return "-".join([review.project.path.stem, *topic, what]) + suffix


def reporting(workspace: Workspace, path: Path) -> Callable[[], object]:
    """Work for any thread, in the team's view of all rounds. A bad name is refused at once."""
    project, open_review = workspace.project, workspace.review
    check_export(project, path, suffixes=SUFFIXES)

    def write() -> object:
        review = Review(project, open_review.topic.name, reviewer=None, round=None)
        if "features" in vars(open_review):
            review.share_features_of(open_review)
        return write_report(review, path)

    return write
