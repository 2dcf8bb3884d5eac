"""The clusters of what is left unread, for the terminal."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from tartui.output.gain_plot import gauge
from tartui.review.blind_spots.left_unread import UnreadCluster

_TITLES = 3


def unread_lines(clusters: Sequence[UnreadCluster]) -> Iterator[Text]:
    yield Text("No.  Unread  Nearness  Subject", "dim")
    for cluster in clusters:
        sampled = f" ({cluster.found:,} relevant among {cluster.sampled:,} sampled)"
        yield Text.assemble(
            f"{cluster.number:>3} {cluster.unread:>7,}  ",
            (gauge(cluster.closeness, 8), "blue"),
            (f"  {cluster.label}", "bold"),
            sampled if cluster.sampled else "",
        )
        yield from (Text(f"{'':7}{title}", "dim") for title in cluster.typical[:_TITLES])
