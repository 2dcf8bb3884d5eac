"""The review screen's keys, the screens that they open, and when each is offered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual.screen import Screen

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
    When,
    key,
    pair,
    section,
)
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

# Keys that are offered on these occasions work before them too, as when B starts a team.
_EXPECTED = (When.LABELS, When.FINDS, When.UNREAD, When.TEAM)


@dataclass(frozen=True, kw_only=True)
class OpeningKey(Key):
    screen: Callable[[], Screen[Any]]

    @property
    def needs(self) -> When | None:
        return None if self.when in _EXPECTED else self.when


def _opens(
    name: str, screen: Callable[[], Screen[Any]], label: str, tooltip: str, when: When | None = None
) -> Key:
    """With a label it is a main key, which the footer shows as room allows."""
    action = f"open({name!r})"
    return OpeningKey(name, action, label, bool(label), tooltip=tooltip, when=when, screen=screen)


REVIEW_KEYS = [
    *DOCUMENT_KEYS,
    *SCROLLING_KEYS,
    *section(
        "Read",
        *pair(
            "Move within the batch",
            key("right", "step(1)", "next", "Next in the batch"),
            key("left", "step(-1)", "previous", "Previous in the batch"),
        ),
    ),
    *section(
        "Find",
        _opens("slash", SearchScreen, "search", "Search all documents"),
        _opens("f", FilesScreen, "files", "Files: finds in each PDF", When.PDFS),
        key("i", "inbox", "inbox", "Inbox: the new articles", True, When.NEWS),
        _opens("h", HistoryScreen, "history", "History: change old labels"),
        _opens("s", PhrasesScreen, "", "Suggest search phrases", When.FINDS),
    ),
    *section(
        "Set up",
        key("w", "clear_scope", "lift the limit", "Lift the review's limit", True, When.LIMIT),
        _opens("e", CriteriaDialog, "criteria", "Edit criteria and keywords"),
        _opens("g", ProgressScreen, "when to stop", "Gain curve and when to stop"),
        _opens("I", SourcesScreen, "", "Add files, or see imports"),
        key("d", "duplicates", "", "Check duplicates"),
        _opens("T", TopicsDialog, "", "Switch topic or reviewer"),
        _opens("r", RankerDialog, "", "Switch the ranker"),
        _opens("S", SecondOpinionScreen, "", "Second opinion from a model", When.SCREENING),
        _opens("exclamation_mark", ExceptionsScreen, "", "Files not read", When.COLLECTION),
    ),
    *section(
        "Team",
        _opens("B", VotesScreen, "", "Team: votes and pilot", When.TEAM),
        _opens("C", ConflictsScreen, "", "Settle reviewers' conflicts", When.TEAM),
        _opens("Q", QualityDialog, "", "Quality control of 10%", When.TEAM),
    ),
    *section(
        "Finish",
        _opens("O", OverviewScreen, "", "Overview and next step", When.REFERENCES),
        key("F", "switch_stage", "", "Full text or screening", when=When.REFERENCES),
        _opens("U", LeftUnreadScreen, "", "Left unread, by subject", When.UNREAD),
        _opens("R", RecheckScreen, "", "Recheck doubtful labels", When.FINDS),
        _opens("V", ValidationScreen, "", "Validate by a blind sample", When.FINDS),
        _opens("a", ClassifyScreen, "", "Let the model label the rest", When.FINDS),
        _opens("x", ReviewExportDialog, "export", "Export the labels"),
        _opens("X", ProductionDialog, "", "Produce with Bates numbers", When.COLLECTION),
        _opens("P", ReportDialog, "", "Write the report", When.LABELS),
    ),
    HELP_KEY,
    QUIT_KEY,
]
OPENING_KEYS = {each.key: each for each in REVIEW_KEYS if isinstance(each, OpeningKey)}
