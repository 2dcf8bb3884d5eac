"""What is left unread, as clusters to look over and sample."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult

from tartui.output.gain_plot import gauge
from tartui.review.blind_spots.left_unread import (
    SAMPLE,
    UnreadCluster,
    clustering_unread,
    sample_cluster,
)
from tartui.review.blind_spots.wording import checked_lines
from tartui.ui.keyboard.bindings import GENERAL_KEYS, key
from tartui.ui.screens.listing import PreviewScreen
from tartui.ui.widgets.lines import Panel


class LeftUnreadScreen(PreviewScreen):
    HELP = (
        "The ranker cannot tell a subject that it has missed from noise, but you can. The unread "
        "documents are grouped by subject, and the bar shows how near each is to your "
        f"criteria. A sample is a batch of {SAMPLE}. If it holds a relevant document, the review "
        "goes on to others like it."
    )
    DEFAULT_CSS = "LeftUnreadScreen #advice { height: 1; padding: 0 1; }"
    BINDINGS: ClassVar = [
        key("enter,s", "sample", "sample", f"Read {SAMPLE} documents of this cluster next", True),
        key("pagedown", "page(1)", "", ""),
        key("pageup", "page(-1)", "", ""),
        *GENERAL_KEYS,
    ]

    def __init__(self) -> None:
        super().__init__()
        self.clusters: list[UnreadCluster] = []
        self._message = "Grouping the unread documents…"
        self._advice = Panel(lambda panel: [Text(self._message)], "advice")

    def above_list(self) -> ComposeResult:
        yield self._advice

    def on_mount(self) -> None:
        self.list.caption("Left unread")
        self.in_background("Grouping the unread", clustering_unread(self.review), self._list)

    def _list(self, clusters: list[UnreadCluster]) -> None:
        self.clusters, self._message = clusters, "Nothing is left unread."
        if clusters:
            self._message = (
                "Could one of these subjects matter? Press enter to read a sample of it."
            )
            unread = sum(cluster.unread for cluster in clusters)
            aim = "criteria" if self.review.query else "finds"
            self.list.caption(f"{unread:,} left unread", f"nearest your {aim} first")
        self.list.reset(len(clusters))
        self._advice.redraw()
        self.show()

    def describe(self, index: int) -> Text:
        cluster = self.clusters[index]
        name = Text.assemble((f"{cluster.number:>2} ", "dim"), cluster.label)
        margin = Text.assemble(
            (f"{cluster.unread:>5,} unread ", "dim"), (gauge(cluster.closeness, 6), "blue")
        )
        return self.with_margin(name, margin)

    def show(self) -> None:
        if not self.clusters:
            return
        cluster = self.clusters[self.list.cursor]
        self.reader.caption(f"Typical titles of cluster {cluster.number}")
        paragraphs = [Text(f"• {title}") for title in cluster.typical]
        if cluster.sampled:
            sampled = f"Samples so far: {cluster.sampled:,} read, {cluster.found:,} relevant"
            paragraphs += [Text(), Text(sampled, "dim")]
        if checked := checked_lines(self.app.progress.blind_spots):
            paragraphs += [Text(), Text("Blind spots, which the review checks by itself", "bold")]
        self.reader.say(*paragraphs, *(Text(line, "dim") for line in checked))

    def action_page(self, step: int) -> None:
        self.reader.scroll_pages(step)

    def action_sample(self) -> None:
        if self.clusters:
            sample_cluster(self.review, self.clusters[self.list.cursor])
            self.app.open_review()
