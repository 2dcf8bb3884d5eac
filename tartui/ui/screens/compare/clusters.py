"""Choosing the clusters that a query is compared with."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from tartui.compare.clusters import Basis, Clustering
from tartui.compare.comparison import Comparison, QueryDocument
from tartui.compare.measures import MEASURES
from tartui.features.collection import LARGE
from tartui.model.errors import TartuiError
from tartui.model.text import counted
from tartui.output.gain_plot import gauge
from tartui.ui.dialogs.base import Prompt
from tartui.ui.keyboard.bindings import GENERAL_KEYS, key
from tartui.ui.screens.base import ProjectScreen
from tartui.ui.screens.compare.among import AmongDialog
from tartui.ui.screens.compare.browse import BrowseScreen
from tartui.ui.screens.compare.matches import MatchesScreen
from tartui.ui.screens.compare.pick import PasteDialog, PickScreen
from tartui.ui.typed_path import typed_path
from tartui.ui.widgets.cluster_map import draw_map
from tartui.ui.widgets.lines import Panel, spread
from tartui.ui.widgets.reader import Reader
from tartui.ui.widgets.row_list import RowList
from tartui.workspace.comparing import Comparer, query_from_file

_WIDE_ENOUGH_FOR_BARS = 72
_COMPARING = "Comparing…"
_NEED_CLUSTERS = {"matches", "choose", "choose_all", "browse", "split", "rename"}


class ClusterScreen(ProjectScreen):
    HELP = (
        "The clusters that probably hold the matches are chosen already, so enter is usually all "
        "it takes. Each has its number of documents and its closeness to the query (★ on the map)."
    )
    AUTO_FOCUS = "#clusters"
    BINDINGS: ClassVar = [
        key("enter", "matches", "matches", "Show the matches in the chosen clusters", True),
        key("space", "choose", "choose", "Choose or drop this cluster", True),
        key("slash", "pick", "search", "Pick the query by search or id", True),
        key("o", "among", "which file", "Find matches in one file only, or in the others", True),
        key("a", "choose_all", "all", "Choose all clusters, or the suggested ones again"),
        key("v,right", "browse", "view", "Browse this cluster's documents", True),
        key("s", "split", "split", "Split this cluster in two", True),
        key("e", "rename", "rename", "Rename this cluster"),
        key("g", "regroup", "regroup", "Cluster anew: by a number, or by a column", True),
        key("p", "paste", "paste", "Paste a text as the query", True),
        key("f", "file", "file", "Take a file as the query"),
        key("d", "next_measure", "measure", "Switch the measure: default, simple, advanced"),
        *GENERAL_KEYS,
    ]

    def __init__(self, query: QueryDocument | None) -> None:
        super().__init__()
        self.asked = query
        self.comparison: Comparison | None = None
        self.chosen: set[int] = set()
        self._order: list[int] = []
        self._busy = ""
        self._comparing: object = None  # the newest such work
        self._matches_wanted = False
        self._list = RowList(self._describe, id="clusters")
        self._reader = Reader("query")
        self._map = Panel(self._draw_map, "map", "Map")
        self._typical = Panel(self._draw_typical, "typical", "Typical titles")
        self._status = Panel(self._draw_status, "verdict")

    def body(self) -> ComposeResult:
        with Container(id="choosing"):
            yield Container(self._reader, self._map, id="beside")
            yield Vertical(self._list, self._typical)
        yield self._status

    def on_mount(self) -> None:
        self._reader.caption("Query")
        if not self._comparer.loaded:
            self._regroup(self._comparer.latest_basis)
        self.ask(self.asked)

    @property
    def _comparer(self) -> Comparer:
        return self.workspace.comparer

    @property
    def _clustering(self) -> Clustering | None:
        return self._comparer.clustering

    @property
    def _number(self) -> int:
        return self._order[self._list.cursor]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Keys that need the clusters do nothing while those are being made."""
        if action == "among":
            return len(self._comparer.sources) > 1
        if action == "matches" and self._busy == _COMPARING:
            return True
        return None if self._busy and action in _NEED_CLUSTERS else True

    def ask(self, query: QueryDocument | None, keep: set[int] | None = None) -> None:
        """Compare this query. The suggested clusters are chosen, unless `keep` names others."""
        self.asked, self.comparison, clustering = query, None, self._clustering
        self._matches_wanted = False
        if query:
            self._reader.show(query.document, {}, None)
        else:
            self._reader.say("Press / to pick a document, p to paste a text or f to name a file.")
        if not clustering or self._busy not in ("", _COMPARING):
            self._redraw()
            return

        def show(comparison: Comparison | None) -> None:
            if self._comparing is work:
                self._show_busy("")
                self._list_clusters(clustering, comparison, keep)
                if self._matches_wanted and self.is_current:
                    self.call_next(self.action_matches)

        work = self._comparing = self._comparer.comparing(clustering, query) if query else None
        if work is None or len(clustering.index) < LARGE:
            show(work() if work else None)
        else:
            if keep is None:  # the list may be of other clusters, or in another query's order
                self._list_clusters(clustering, None, None)
            self._show_busy(_COMPARING)
            self.in_background("Comparing", work, show, partial(self._show_busy, ""))

    def _list_clusters(
        self, clustering: Clustering, comparison: Comparison | None, keep: set[int] | None
    ) -> None:
        under_cursor = self._number if keep is not None and self._order else None
        self._order, self.chosen = list(range(len(clustering.sizes))), keep or set()
        self.comparison = comparison
        if comparison:
            suggested, closeness = comparison.suggested(), comparison.closeness
            self._order.sort(key=lambda n: (n not in suggested, -closeness[n]))
            self.chosen = suggested if keep is None else keep
        cursor = 0 if under_cursor is None else self._order.index(under_cursor)
        self._list.reset(len(self._order), cursor)
        comparer = self._comparer
        title = f"Clusters by {comparer.basis}" if isinstance(comparer.basis, str) else "Clusters"
        title = ", ".join(filter(None, [title, comparer.among_in_words]))
        measure = "" if comparer.measure == "default" else f"measure: {comparer.measure}"
        figures = "documents, and closeness to the query" if comparison else "documents"
        self._list.caption(title, measure or figures)
        self._redraw()

    def _redraw(self) -> None:
        self._list.refresh()
        for panel in (self._map, self._typical, self._status):
            panel.redraw()

    def on_row_list_moved(self) -> None:
        self._typical.redraw()

    def _describe(self, position: int) -> Text:
        if self._clustering is None:
            return Text()
        number = self._order[position]
        cluster, picked = self._clustering.clusters[number], number in self.chosen
        left = Text.assemble(
            ("[x]", "bold green") if picked else ("[ ]", "dim"),
            (f" {number + 1:>2} ", "dim"),
            (cluster.name, "green" if picked else ""),
        )
        width, sizes = self._list.size.width - 2, (self.comparison or self._clustering).sizes
        right = Text(f"{sizes[number]:>{len(f'{sizes.max():,}')},}")
        if self.comparison:  # the names need the room more than the bar does
            closeness = float(self.comparison.closeness[number])
            bar = f"{gauge(closeness, 8)} " if width >= _WIDE_ENOUGH_FOR_BARS else ""
            right = Text.assemble(right, "  ", (bar, "blue"), f"{closeness:.2f}")
        return spread(left, right, width)

    def _draw_map(self, panel: Panel) -> list[Text]:
        if self._clustering is None:
            return []
        direction = self.comparison.direction if self.comparison else None
        return draw_map(self._clustering, direction, self.chosen, panel.size)

    def _draw_typical(self, panel: Panel) -> list[Text]:
        if self._clustering is None or not self._order:
            return []
        titles = self._clustering.typical_titles(self._number)
        if panel.size.height == 1:
            return [Text.assemble(("Typical: ", "dim"), " · ".join(titles))]
        return [Text(title) for title in titles[: panel.size.height]]

    def _draw_status(self, panel: Panel) -> list[Text]:
        if self._busy or not self.comparison:
            return [Text(self._busy or "No query yet.", "bold")]
        if not self.chosen:
            return [Text("No cluster chosen: press space to choose one, or a for all.", "yellow")]
        share = self.comparison.filtered_share(self.chosen)
        left = self.comparison.count(self.chosen)
        summary = Text.assemble(
            (gauge(share, 10), "blue"),
            (f" {share:.0%} filtered out", "bold"),
            f": {left:,} left in {counted(len(self.chosen), 'cluster')}",
        )
        if missed := self.comparison.strong_left_out(self.chosen):
            names = self.comparison.clustering.describe(set(missed))
            return [summary, Text(f"! A strong match probably lies in cluster {names}", "yellow")]
        return [summary]

    def _in_background(
        self, doing: str, job: Callable[[], Clustering], use: Callable[[Clustering], None]
    ) -> None:
        def finish(clustering: Clustering) -> None:
            self._show_busy("")
            use(clustering)

        self._comparing = None
        self._show_busy(doing)
        self.in_background("Analysing", job, finish, partial(self._show_busy, ""))

    def _show_busy(self, doing: str) -> None:
        self._busy = doing
        self._status.redraw()
        self.refresh_bindings()

    def _regroup(self, basis: Basis) -> None:
        def use(clustering: Clustering) -> None:
            self._comparer.adopt(basis, clustering)
            self.ask(self.asked)

        self._in_background("Indexing the collection…", self._comparer.loading(basis), use)

    def action_choose(self) -> None:
        if self._order:
            self.chosen ^= {self._number}
            self._redraw()

    def action_choose_all(self) -> None:
        everything = set(self._order)
        suggested = self.comparison.suggested() if self.comparison else set()
        self.chosen = suggested if self.chosen == everything else everything
        self._redraw()

    async def action_matches(self) -> None:
        if self._busy:
            self._matches_wanted = True
        elif self.comparison is None:
            await self.action_pick()
        elif self.chosen:
            await self.app.push_screen(MatchesScreen(self.comparison, self.chosen))
        else:
            self.notify("Choose a cluster first, with space.", severity="warning")

    async def action_browse(self) -> None:
        if self._clustering:
            await self.app.push_screen(BrowseScreen(self._clustering, self._number))

    def action_split(self) -> None:
        if (clustering := self._clustering) is None:
            return
        number, added, keep = self._number, len(self._order), self._comparer.keep

        def use(_: Clustering) -> None:
            self.ask(self.asked, self.chosen | ({added} if number in self.chosen else set()))

        self._in_background("Splitting…", lambda: keep(clustering.split(number)), use)

    async def action_rename(self) -> None:
        if (clustering := self._clustering) is None:
            return

        def rename(name: str) -> None:
            save = partial(self._comparer.keep, clustering.renamed(self._number, name))
            self._in_background("Saving…", save, lambda _: self.ask(self.asked, self.chosen))

        name = clustering.clusters[self._number].name
        await self.app.push_screen(Prompt("Rename", f"Cluster {self._number + 1}", name, rename))

    async def action_regroup(self) -> None:
        def regroup(typed: str) -> None:
            if not typed:
                raise TartuiError("Type a number or a column.")
            self._regroup(int(typed) if typed.isdecimal() else typed)

        label = f"A number of clusters, or a column: {', '.join(self._comparer.columns)}"
        await self.app.push_screen(Prompt("Cluster anew", label, "", regroup, "clusters"))

    async def action_among(self) -> None:
        comparer = self._comparer

        def use(among: str) -> None:
            comparer.limit_matches(among)
            self.ask(self.asked)

        await self.app.push_screen(AmongDialog(comparer.sources, comparer.among, use))

    async def action_pick(self) -> None:
        await self.app.push_screen(PickScreen())

    async def action_paste(self) -> None:
        await self.app.push_screen(PasteDialog(self.ask))

    async def action_file(self) -> None:
        def read(name: str) -> None:
            self.ask(query_from_file(typed_path(name), self._comparer.reading))

        await self.app.push_screen(
            Prompt("Compare a file", "A text file or a PDF", "", read, "compares")
        )

    def action_next_measure(self) -> None:
        names = list(MEASURES)
        self._comparer.measure = names[(names.index(self._comparer.measure) + 1) % len(names)]
        self.ask(self.asked, self.chosen if self.comparison else None)
