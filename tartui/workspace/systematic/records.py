"""A record as it is shown, its DOI in the browser, and an abstract that is pasted into it."""

from dataclasses import replace
from typing import NamedTuple

from tartui.model.document import PASTED_BY, Document, Kind
from tartui.model.errors import TartuiError
from tartui.model.text import clean, counted
from tartui.output.filling import filled_in
from tartui.output.record_facts import RecordFacts, doi_link, facts_of
from tartui.review.live import Review
from tartui.store.custody.places import FILE_KINDS
from tartui.store.documents.rows import groups_with
from tartui.store.events import Action, record
from tartui.store.topics import DEFAULT
from tartui.store.versions import revise
from tartui.workspace.investigation.custody import custody_of
from tartui.workspace.viewer import open_link
from tartui.workspace.workspace import Workspace

LONGEST_ABSTRACT = 50_000  # characters
_MOST_COPIES = 10  # that are read for one key
_MOST_HOLDERS = 200


class ShownRecord(NamedTuple):
    document: Document
    facts: RecordFacts

    @property
    def takes_abstract(self) -> bool:
        """The words of a database stay as they are."""
        return self.document.kind is Kind.RECORD and not self.document.text_in_file


def _group(review: Review, row: int) -> list[int]:
    """That row first."""
    groups = groups_with(review.project.database, [int(row)])
    return [int(row), *(other for group in groups for other in group if other != row)]


def shown_record(review: Review, row: int) -> ShownRecord:
    """With what only its duplicates hold."""
    group = [review.document(row)]
    if group[0].kind is Kind.RECORD:
        group += map(review.document, _group(review, row)[1 : _MOST_COPIES + 1])
    facts = facts_of(group)
    if group[0].kind in (*FILE_KINDS, Kind.PAGE):
        facts = replace(facts, custody=custody_of(review, int(row), _MOST_HOLDERS))
    return ShownRecord(filled_in(group[0], group[1:]), facts)


def open_doi(workspace: Workspace, row: int) -> str:
    """Starts the browser without waiting for it, and returns what to tell the user."""
    doi = shown_record(workspace.review, row).facts.doi
    if not (link := doi_link(doi)):
        raise TartuiError(f"“{doi}” is no well-formed DOI" if doi else "This record has no DOI")
    workspace.jobs.submit("Opening the DOI", lambda: open_link(link))
    return f"Opening {link}"


def paste_abstract(review: Review, row: int, text: str) -> None:
    """It becomes a new version of the record and of its duplicates. No text takes it out again."""
    project, text = review.project, clean(text).strip()
    if len(text) > LONGEST_ABSTRACT:
        raise TartuiError(f"an abstract can have {LONGEST_ABSTRACT:,} characters at most")
    with project.database.writing():
        shown, was_current = shown_record(review, row), not review.outdated
        name, old = shown.document.id, shown.document.text
        if not shown.takes_abstract:
            raise TartuiError(f"{name} is no record without an abstract, so its text stays")
        if text == old:
            return
        group = {each: review.document(each) for each in _group(review, row)}
        changed = {
            r: _with(d, text, review.reviewer) for r, d in group.items() if not d.text_in_file
        }
        revise(project, changed)
        verb = "Corrected" if old and text else "Pasted in" if text else "Removed"
        summary = f"{verb} the abstract of {name} ({counted(len(text.split()), 'word')})"
        reviewer = "" if review.reviewer == DEFAULT else review.reviewer
        record(project.database, Action.ABSTRACT_PASTED, summary, "", reviewer, id=name)
        revision = project.revision()
    if was_current:
        review.take_in_texts(revision)


def _with(document: Document, text: str, reviewer: str) -> Document:
    bare = document.as_in_file()
    return replace(bare, text=text, details=bare.details | {PASTED_BY: reviewer}) if text else bare
