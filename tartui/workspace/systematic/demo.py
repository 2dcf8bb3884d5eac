"""The demo of a whole systematic review, which two synthetic reviewers have left part-way."""

import csv
from pathlib import Path
from tempfile import TemporaryDirectory

from tartui.model.document import Decision
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.search import SearchChange
from tartui.review.live import Review
from tartui.review.systematic.reasons import PICO_REASONS
from tartui.store.project_path import project_path
from tartui.store.topics import DEFAULT, everyone
from tartui.workspace.adding import add_files
from tartui.workspace.demos import DEMOS, DemoName
from tartui.workspace.sources import edit_searches
from tartui.workspace.systematic.attaching import FullTexts
from tartui.workspace.workspace import Workspace

_DEMO = DEMOS[DemoName.SYSTEMATIC]
_YOU, _COLLEAGUE = "first reviewer", "second reviewer"
_QUERY = "(remind* OR prompt*) AND (appointment* OR attend*)"
_SEARCHES = {
    "medical.ris": SearchChange("Example Medical Index", "database", "2025-01-13", _QUERY),
    "nursing.ris": SearchChange("Example Nursing Index", "database", "2025-01-13", _QUERY),
    "trials.ris": SearchChange("Example Trials Register", "register", "2025-01-14", "reminder"),
    "citations.ris": SearchChange("Citation searching", "other", "2025-02-03"),
}


def systematic_demo(name: Path) -> Workspace:
    """Set it up, unless an earlier visit has. Its votes never go into a project of the user's."""
    path = project_path(name)
    if not path.exists():
        try:
            with TemporaryDirectory(dir=path.parent) as folder:  # it appears whole or not at all
                _set_up(draft := Path(folder, path.name))
                draft.rename(path)
        except OSError as error:
            raise TartuiError(f"{path}: cannot be written: {error.strerror}") from error
    workspace = Workspace.open(path)
    if _COLLEAGUE not in everyone(workspace.project.database):
        workspace.close()
        raise TartuiError(f"{path} is another project. Give the demo a new one with --project")
    workspace.open_review(reviewer=_YOU)
    return workspace


def _set_up(path: Path) -> None:
    add_files(path, [_DEMO.path / name for name in _SEARCHES], ReadOptions(), DEFAULT)
    with (_DEMO.path / "votes.csv").open(encoding="utf-8", newline="") as file:
        votes = list(csv.DictReader(file))
    with Workspace.open(path) as workspace:
        for name, search in _SEARCHES.items():
            edit_searches(workspace, [name], search)
        review = workspace.open_review(DEFAULT, _YOU, _DEMO.criteria, _DEMO.keywords, votes=2)
        review.agree(reasons=list(PICO_REASONS), full_text_votes=1)
        for role in (_COLLEAGUE, _YOU):
            _vote(workspace.open_review(reviewer=role), votes, role)
        FullTexts(workspace).attach([_DEMO.path / "pdfs"])
        _vote(workspace.open_review(reviewer=_COLLEAGUE, stage="full-text"), votes, "full text")


def _vote(review: Review, votes: list[dict[str, str]], column: str) -> None:
    """A cell holds a decision, or the reason for an exclusion.

    Whoever judges every record does so in the ranker's batches, as a person would.
    """
    documents = enumerate(review.project.documents())
    rows = {document.details["doi"]: review.ledger.head(row) for row, document in documents}
    due = {rows[cells["doi"]]: cells[column] for cells in votes if cells[column]}
    review.reads_on = True
    while due:
        batch = review.open_batch() if len(due) == review.tally.unread.sum() else None
        for row in review.unread_in(batch) if batch else list(due):
            if (vote := due.pop(row)) in list(Decision):
                review.decide(row, Decision(vote))
            else:
                review.decide(row, Decision.IRRELEVANT, vote)
