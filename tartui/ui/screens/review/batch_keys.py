"""The review screen's keys, the screens that they open, and when each is offered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual.screen import Screen

from tartui.model.document import Kind
from tartui.model.stage import Stage
from tartui.ui.dialogs.criteria import CriteriaDialog
from tartui.ui.dialogs.export import ReviewExportDialog
from tartui.ui.dialogs.production import ProductionDialog
from tartui.ui.dialogs.ranker import RankerDialog
from tartui.ui.dialogs.report import ReportDialog
from tartui.ui.dialogs.topics import TopicsDialog
from tartui.ui.keyboard.bindings import (
    DOCUMENT_KEYS,
    HELP_KEY,
    QUIT_KEY,
    SCROLLING_KEYS,
    Key,
    key,
    section,
)
from tartui.ui.screens.news.inbox import InboxScreen
from tartui.ui.screens.pages.files import FilesScreen
from tartui.ui.screens.review.classify import ClassifyScreen
from tartui.ui.screens.review.history import HistoryScreen
from tartui.ui.screens.review.left_unread import LeftUnreadScreen
from tartui.ui.screens.review.phrases import PhrasesScreen
from tartui.ui.screens.review.progress import ProgressScreen
from tartui.ui.screens.review.recheck import RecheckScreen
from tartui.ui.screens.review.search import SearchScreen
from tartui.ui.screens.review.second_opinion import SecondOpinionScreen
from tartui.ui.screens.sources.exceptions import ExceptionsScreen
from tartui.ui.screens.sources.listing import SourcesScreen
from tartui.ui.screens.systematic.overview import OverviewScreen
from tartui.ui.screens.team.conflicts import ConflictsScreen
from tartui.ui.screens.team.quality import QualityDialog
from tartui.ui.screens.team.validation import ValidationScreen
from tartui.ui.screens.team.votes import VotesScreen
from tartui.workspace.investigation.custody import is_collection
from tartui.workspace.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class OpeningKey(Key):
    screen: Callable[[], Screen[Any]]
    offered: Callable[[Workspace], bool]


def _opens(
    name: str,
    screen: Callable[[], Screen[Any]],
    label: str,
    tooltip: str,
    offered: Callable[[Workspace], bool] = lambda workspace: True,
) -> Key:
    """With a label, the footer shows the key as room allows."""
    return OpeningKey(
        name, f"open({name!r})", label, bool(label), tooltip=tooltip, screen=screen, offered=offered
    )


def _has_pages(workspace: Workspace) -> bool:
    return bool(workspace.review.features.pages.any())


def _has_stages(workspace: Workspace) -> bool:
    return workspace.review.has_stages


def _is_screening(workspace: Workspace) -> bool:
    return workspace.review.stage is Stage.SCREENING


def _has_news(workspace: Workspace) -> bool:
    """Feeds, or a newest document that is dated to the day and is no mail."""
    newest = workspace.review.document(workspace.review.size - 1)
    is_mail = newest.kind in (Kind.MAIL, Kind.ATTACHMENT)
    dated = len(newest.date) >= len("YYYY-MM-DD")
    return (dated and not is_mail) or workspace.has_feeds


REVIEW_KEYS = [
    *DOCUMENT_KEYS,
    *SCROLLING_KEYS,
    *section(
        "Read",
        key("right", "step(1)", "next", "Next in the batch"),
        key("left", "step(-1)", "previous", "Previous in the batch"),
    ),
    *section(
        "Find",
        _opens("slash", SearchScreen, "search", "Search all documents"),
        _opens("h", HistoryScreen, "history", "History: change old labels"),
        _opens("s", PhrasesScreen, "", "Suggest search phrases"),
        _opens("i", InboxScreen, "", "Inbox: the new articles", _has_news),
    ),
    *section("PDF", _opens("f", FilesScreen, "files", "Files: finds in each PDF", _has_pages)),
    *section(
        "Steer",
        _opens("g", ProgressScreen, "gain", "Gain curve and when to stop"),
        _opens("e", CriteriaDialog, "criteria", "Edit criteria and keywords"),
        _opens("r", RankerDialog, "ranker", "Switch the ranker"),
        _opens("S", SecondOpinionScreen, "", "Second opinion from a model", _is_screening),
        key("d", "duplicates", "duplicates", "Check duplicates", True),
        _opens("I", SourcesScreen, "", "Imports, searches and updates"),
        _opens("T", TopicsDialog, "topic", "Switch topic or reviewer"),
        key("w", "clear_scope", "whole", "Lift the review's limit"),
    ),
    *section(
        "Finish",
        _opens("O", OverviewScreen, "", "Overview and next step", _has_stages),
        key("F", "switch_stage", "", "Full text or screening"),
        _opens("U", LeftUnreadScreen, "", "Left unread, by subject", _is_screening),
        _opens("V", ValidationScreen, "", "Validate by a blind sample"),
        _opens("R", RecheckScreen, "", "Recheck doubtful labels"),
        _opens("Q", QualityDialog, "", "Quality control of 10%"),
        _opens("B", VotesScreen, "", "Team: votes and pilot"),
        _opens("C", ConflictsScreen, "", "Settle reviewers' conflicts"),
        _opens("a", ClassifyScreen, "", "Let the model classify"),
        _opens("x", ReviewExportDialog, "export", "Export the labels"),
        _opens("X", ProductionDialog, "", "Produce with Bates numbers", is_collection),
        _opens("exclamation_mark", ExceptionsScreen, "", "Files not read", is_collection),
        _opens("P", ReportDialog, "", "Report and PRISMA diagram"),
    ),
    HELP_KEY,
    QUIT_KEY,
]
OPENING_KEYS = {each.key: each for each in REVIEW_KEYS if isinstance(each, OpeningKey)}
