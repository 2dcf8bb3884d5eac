"""The Python interface: these names. Everything else may change between versions."""

from tartui.api.collection import (
    add,
    edit_source,
    get_ocr_language,
    merge,
    ocr,
    restore,
    sources,
    undo_update,
    withdraw,
)
from tartui.api.investigation import (
    custody,
    exceptions,
    open_original,
    produce,
    search,
    search_terms,
    threads,
)
from tartui.api.results import export, report, simulate
from tartui.api.reviewing import OpenReview, ask, open_review
from tartui.api.systematic import attach, overview, searches, studies
from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.review.progress import Progress
from tartui.review.systematic.reasons import PICO_REASONS

__all__ = [
    "PICO_REASONS",
    "Document",
    "OpenReview",
    "Progress",
    "TartuiError",
    "add",
    "ask",
    "attach",
    "custody",
    "edit_source",
    "exceptions",
    "export",
    "get_ocr_language",
    "merge",
    "ocr",
    "open_original",
    "open_review",
    "overview",
    "produce",
    "report",
    "restore",
    "search",
    "search_terms",
    "searches",
    "simulate",
    "sources",
    "studies",
    "threads",
    "undo_update",
    "withdraw",
]
