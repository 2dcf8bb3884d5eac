"""The screens and dialogs that a key opens from the review screen, and when each is offered."""

from collections.abc import Callable
from typing import Any, NamedTuple

from textual.screen import Screen

from tartui.model.document import Kind
from tartui.ui.dialogs.criteria import CriteriaDialog
from tartui.ui.dialogs.export import ReviewExportDialog
from tartui.ui.dialogs.ranker import RankerDialog
from tartui.ui.dialogs.topics import TopicsDialog
from tartui.ui.screens.base import DocumentScreen
from tartui.ui.screens.news.inbox import InboxScreen
from tartui.ui.screens.pages.files import FilesScreen
from tartui.ui.screens.review.classify import ClassifyScreen
from tartui.ui.screens.review.duplicates import DuplicatesScreen
from tartui.ui.screens.review.history import HistoryScreen
from tartui.ui.screens.review.phrases import PhrasesScreen
from tartui.ui.screens.review.progress import ProgressScreen
from tartui.ui.screens.review.recheck import RecheckScreen
from tartui.ui.screens.review.search import SearchScreen
from tartui.ui.screens.review.sources import SourcesScreen
from tartui.ui.screens.team.conflicts import ConflictsScreen
from tartui.ui.screens.team.quality import QualityDialog
from tartui.workspace.workspace import Workspace


class Destination(NamedTuple):
    build: Callable[[DocumentScreen], Screen[Any]]
    offered: Callable[[Workspace], bool] = lambda workspace: True


def _has_pages(workspace: Workspace) -> bool:
    return bool(workspace.review.features.pages.any())


def _has_news(workspace: Workspace) -> bool:
    """Feeds, or a newest document that is dated to the day and is no mail."""
    newest = workspace.review.document(workspace.review.size - 1)
    is_mail = newest.kind in (Kind.MAIL, Kind.ATTACHMENT)
    dated = len(newest.date) >= len("YYYY-MM-DD")
    return (dated and not is_mail) or workspace.has_feeds


DESTINATIONS = {
    "search": Destination(lambda _: SearchScreen()),
    "history": Destination(lambda _: HistoryScreen()),
    "phrases": Destination(lambda _: PhrasesScreen()),
    "progress": Destination(lambda _: ProgressScreen()),
    "criteria": Destination(lambda _: CriteriaDialog()),
    "ranker": Destination(lambda _: RankerDialog()),
    "duplicates": Destination(lambda origin: DuplicatesScreen(origin.row)),
    "sources": Destination(lambda _: SourcesScreen()),
    "classify": Destination(lambda _: ClassifyScreen()),
    "export": Destination(lambda origin: ReviewExportDialog(origin.review)),
    "files": Destination(lambda _: FilesScreen(), offered=_has_pages),
    "inbox": Destination(lambda _: InboxScreen(), offered=_has_news),
    "topics": Destination(lambda _: TopicsDialog()),
    "conflicts": Destination(lambda _: ConflictsScreen()),
    "recheck": Destination(lambda _: RecheckScreen()),
    "quality": Destination(lambda _: QualityDialog()),
}
