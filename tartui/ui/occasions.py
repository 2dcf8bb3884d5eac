"""Whether the occasion for a key has come."""

from tartui.model.document import Kind
from tartui.model.stage import Stage
from tartui.review.tally import RELEVANT
from tartui.ui.keyboard.bindings import When
from tartui.workspace.exporting import has_colleagues
from tartui.workspace.investigation.custody import is_collection
from tartui.workspace.investigation.tagging import tags_on_keys
from tartui.workspace.systematic.records import shown_record
from tartui.workspace.workspace import Workspace


def has_come(occasion: When, workspace: Workspace, row: int | None = None) -> bool:
    """`row` is that of the document on the screen."""
    review = workspace.review
    match occasion:
        case When.LABELS:
            return review.tally.read > 0
        case When.FINDS:
            return review.tally.count(RELEVANT) > 0
        case When.UNREAD:
            return review.stage is Stage.SCREENING and 0 < review.tally.read < review.tally.size
        case When.TEAM:
            return bool(review.votes_needed or review.pilot) or has_colleagues(review)
        case When.LIMIT:
            return bool(review.scope)
        case When.SCREENING:
            return review.stage is Stage.SCREENING
        case When.FULL_TEXT:
            return review.stage is Stage.FULL_TEXT
        case When.REFERENCES:
            return review.stage is Stage.FULL_TEXT or review.has_stages
        case When.REASONS:
            return bool(review.topic.plan.reasons)
        case When.EXCLUDING:
            return has_come(When.REASONS, workspace) or has_come(When.REFERENCES, workspace)
        case When.PDFS:
            return bool(review.features.pages.any())
        case When.NEWS:
            return _has_news(workspace)
        case When.COLLECTION:
            return is_collection(workspace)
        case When.TAGS:
            return bool(tags_on_keys(workspace))
        case When.TAGGING:
            return has_come(When.TAGS, workspace) or has_come(When.MAIL_OR_FILE, workspace, row)
        case When.PAGE:
            return row is not None and bool(review.features.pages[row])
        case When.MAIL_OR_FILE:
            return row is not None and workspace.relatives.concern(review, row)
        case When.MAIL:
            has_mail = workspace.relatives.has_mail(review)
            return has_mail and has_come(When.MAIL_OR_FILE, workspace, row)
        case When.NO_ABSTRACT:
            return row is not None and shown_record(review, row).takes_abstract
        case When.ORIGINAL:
            if row is None:
                return False
            document, facts = shown_record(review, row)
            has_file = document.kind not in (Kind.RECORD, Kind.ARTICLE, Kind.EXAMPLE)
            return has_file or bool(facts.doi) or review.stage is Stage.FULL_TEXT


def _has_news(workspace: Workspace) -> bool:
    """Feeds, or a newest document that is dated to the day and is no mail."""
    newest = workspace.review.document(workspace.review.size - 1)
    is_mail = newest.kind in (Kind.MAIL, Kind.ATTACHMENT)
    dated = len(newest.date) >= len("YYYY-MM-DD")
    return (dated and not is_mail) or workspace.has_feeds
