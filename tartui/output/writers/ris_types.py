"""The RIS type of a document, from what its database called it."""

import re

from tartui.model.document import Document, Kind

_OF_KIND = {Kind.MAIL: "ICOMM", Kind.ARTICLE: "NEWS"}
_OF_FORMAT = {"html": "ELEC"}
# The first that fits holds. A journal's case reports and book reviews are no reports or books.
_WORDS = {
    "CHAP": r"chapter|in ?collection|in ?book|book ?(section|part)",
    "NEWS": r"newspaper",
    "MGZN": r"magazine",
    "CPAPER": r"conference|proceedings|meeting abstract",
    "THES": r"\b(phd|masters)?thes[ei]s|dissertation",
    "UNPB": r"preprint|unpublished|manuscript|posted.content",
    "JOUR": r"article|journal|review|editorial|letter|(case|brief|short|meeting) ?reports?",
    "RPRT": r"report|working paper",
    "BOOK": r"book|monograph",
    "PAT": r"patent",
    "DATA": r"data ?set",
    "COMP": r"software|computer ?program",
    "ELEC": r"web ?(page|site)|online|^electronic$|trial registration",
}
_WEB_OF_SCIENCE = {"J": "JOUR", "B": "BOOK", "C": "CPAPER", "P": "PAT"}


def ris_type(document: Document) -> str:
    details = document.details
    form, named = details.get("format", ""), details.get("type", "")
    if form in ("medline", "pubmed_xml") and document.source and not _is_in_a_book(document):
        # PubMed's types say what is in an article: a case report, a data set, a congress.
        return "UNPB" if named == "Preprint" else "JOUR"
    if kind := _OF_KIND.get(document.kind) or _OF_FORMAT.get(form) or _WEB_OF_SCIENCE.get(named):
        return kind
    if form in ("medline", "pubmed_xml") and _is_in_a_book(document):
        return "BOOK" if document.source in ("", document.title) else "CHAP"
    found = (k for k, words in _WORDS.items() if k == named or re.search(words, named.lower()))
    return next(found, "JOUR" if document.source and document.page is None else "GEN")


def _is_in_a_book(document: Document) -> bool:
    return not document.fields.keys().isdisjoint(("BTI", "PB", "ISBN"))
