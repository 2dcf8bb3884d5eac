"""RIS, with the review where ASReview, EndNote and Zotero look for it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from tartui.model.document import Document, Kind, TextState
from tartui.model.names import names_in_cell
from tartui.model.scans import OCR_CONFIDENCE

_Line = tuple[str, str]
_TAG = re.compile(r"[A-Z][A-Z0-9]")
_ASREVIEW = {1: "ASReview_relevant", 0: "ASReview_irrelevant", None: "ASReview_not_seen"}
_OLD_LABEL = re.compile(r"ASReview_(relevant|irrelevant|not_seen)\.? ?|^asreview_label: .*")
_OLD_REVIEW = re.compile(r"(?:<p>)?tartui: (\{.*\})(?:</p>)?")
_OLD_COPY = re.compile(r"tartui(:| rank )\S+|tartui:reason:.*")
_ONE_NAME_A_FIELD = ("bibtex", "medline", "pubmed_xml", "wos", "enw", "endnote_xml")
_DETAILS = {"PY": "year", "VL": "volume", "IS": "issue", "DO": "doi", "SN": "issn", "UR": "url"}
_OF_KIND = {Kind.MAIL: "ICOMM", Kind.ARTICLE: "NEWS"}
_OF_FORMAT = {"html": "ELEC"}
# The first that fits holds. A journal's case reports and book reviews are no reports or books.
_TYPE_WORDS = {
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


def write_ris(
    path: Path, records: Iterable[tuple[Document, Mapping[str, Any]]], digits: int
) -> int:
    """Each document comes with its review. Ranks are padded to `digits`, to sort as text."""
    return _write(path, (_record(document, review, digits) for document, review in records))


def write_citations(path: Path, documents: Iterable[Document]) -> int:
    """Without abstracts, and without a word of the review."""
    return _write(path, ([("TY", ris_type(d)), ("TI", d.title), *_citation(d)] for d in documents))


def _write(path: Path, records: Iterable[Iterable[_Line]]) -> int:
    count = 0
    with path.open("w", encoding="utf-8-sig", newline="\r\n") as file:
        for record in records:
            # A value stays on one line: a second could pass for a tag, or end the record.
            lines = [
                f"{tag}  - {line}\n"
                for tag, value in record
                if (line := value.replace("\n", " ").strip())
            ]
            file.write(f"{''.join(lines)}ER  - \n\n")
            count += 1
    return count


def _record(document: Document, review: Mapping[str, Any], digits: int) -> Iterator[_Line]:
    if document.details.get("format") == "ris":
        own, other_fields = _original(document)
    else:
        own = list(_citation(document))
        written = {document.id, document.authors, document.date, *(value for _, value in own)}
        other_fields = {k: value for k, value in document.fields.items() if value not in written}
    reference_type = next((value for tag, value in own if tag == "TY"), "") or ris_type(document)
    yield from (("TY", reference_type), ("TI", document.title), ("AB", document.text))
    yield "N1", _ASREVIEW[review["label"]]  # ASReview takes the first note that holds a label
    yield from (line for line in own if line[0] not in ("TY", "ER"))

    machine = review["machine_decision"]
    state = review["decision"] or (f"machine-{machine}" if machine else None)
    state = state or review.get("standing", "unread")
    if not any(tag == "LB" for tag, _ in own):
        yield "LB", f"tartui:{state}"
    marks = [f"tartui:{state}"]
    if reason := review.get("reason"):
        marks.append(f"tartui:reason:{reason}")
    if review["duplicate_of"] is not None:
        marks.append("tartui:duplicate")
    if document.is_from_ocr or document.text_state is TextState.SCAN:
        marks.append(f"tartui:{document.text_state.replace(' ', '-')}")
        sure = document.details.get(OCR_CONFIDENCE)
        review = {**review, "text_state": document.text_state, OCR_CONFIDENCE: sure and int(sure)}
    yield from (("KW", word) for word in (*marks, *review["tags"]) if ("KW", word) not in own)
    # The record's own research notes became the start of the review's note when it was added.
    written_notes = {value.strip(" |;") for tag, value in own if tag == "RN"}
    yield from (("RN", line) for line in review["note"].split("\n") if line not in written_notes)
    if review["rank"]:
        yield from ((tag, f"tartui rank {review['rank']:0{digits}}") for tag in ("C8", "M2"))
    exact = {"id": document.id, **review, **({"fields": other_fields} if other_fields else {})}
    exact = {key: value for key, value in exact.items() if value is not None or key == "decision"}
    text = json.dumps(exact, ensure_ascii=False)
    # Reference managers treat a note as HTML, in which runs of spaces collapse too.
    yield "N1", "tartui: " + re.sub(r"[<>&]|(?<= ) ", lambda c: f"\\u{ord(c[0]):04x}", text)


def tags_with_gains(head: Document, filled: Document) -> dict[str, str]:
    """The head's fields, and tags for what its copies gave it.

    Their own tags cannot serve: one database's A1 beside another's AU would name authors twice.
    """
    if head.details.get("format") != "ris":
        return filled.fields
    fields, known = dict(head.fields), {(tag, value.strip()) for tag, value in _citation(head)}
    for tag, value in _citation(filled):
        if value and (tag, value.strip()) not in known and (tag == "KW" or tag not in head.fields):
            fields[tag] = f"{fields[tag]}\n{value}" if tag in fields else value
    return fields


def _original(document: Document) -> tuple[list[_Line], dict[str, Any]]:
    """The record's own tags, less what an earlier export added, and its fields that are no tags."""
    earlier: dict[str, Any] = {}
    if found := _OLD_REVIEW.search(document.fields.get("N1", "")):
        with suppress(ValueError, RecursionError):
            earlier = json.loads(found[1])
    tags, others = earlier.get("tags"), earlier.get("fields")
    stale = {("KW", str(tag)) for tag in (tags if isinstance(tags, list) else ())}
    stale |= {("RN", line.strip()) for line in str(earlier.get("note", "")).split("\n")}
    lines, others = [], dict(others) if isinstance(others, dict) else {}
    for tag, values in document.fields.items():
        if not _TAG.fullmatch(tag):
            others[tag] = values
            continue
        for value in values.split("\n"):
            if tag == "N1":
                value = _OLD_LABEL.sub("", _OLD_REVIEW.sub("", value) if earlier else value)
            if value != "<p></p>" and (tag, value) not in stale and not _OLD_COPY.fullmatch(value):
                lines.append((tag, value))
    return lines, others


def _citation(document: Document) -> Iterator[_Line]:
    details = document.details
    yield from (("AU", name) for name in _authors(document))
    yield "T2", document.source
    yield from ((tag, details.get(name, "")) for tag, name in _DETAILS.items())
    if document.date != details.get("year"):
        iso = re.match(r"\d{4}-\d\d(-\d\d)?", document.date)
        yield "DA", iso[0].replace("-", "/") if iso else document.date
    pages = details.get("pages", "") or str(document.page or "")
    yield from zip(("SP", "EP"), re.split(r"\s*[-–]+\s*", pages, maxsplit=1), strict=False)
    yield from (("KW", word) for word in details.get("keywords", "").split(";"))
    yield "AN", details.get("pmid", "")
    yield "ID", document.id


def _authors(document: Document) -> list[str]:
    """A format of references gave each name a field of its own, with any "and" or comma in it."""
    if document.details.get("format") in _ONE_NAME_A_FIELD:
        return document.authors.split(";")
    return names_in_cell(document.authors)


def ris_type(document: Document) -> str:
    """From what its database called it."""
    details = document.details
    form, named = details.get("format", ""), details.get("type", "")
    if form in ("medline", "pubmed_xml") and document.source and not _is_in_a_book(document):
        # PubMed's types say what is in an article: a case report, a data set, a congress.
        return "UNPB" if named == "Preprint" else "JOUR"
    if kind := _OF_KIND.get(document.kind) or _OF_FORMAT.get(form) or _WEB_OF_SCIENCE.get(named):
        return kind
    if form in ("medline", "pubmed_xml") and _is_in_a_book(document):
        return "BOOK" if document.source in ("", document.title) else "CHAP"
    found = (k for k, words in _TYPE_WORDS.items() if k == named or re.search(words, named.lower()))
    return next(found, "JOUR" if document.source and document.page is None else "GEN")


def _is_in_a_book(document: Document) -> bool:
    return not document.fields.keys().isdisjoint(("BTI", "PB", "ISBN"))
