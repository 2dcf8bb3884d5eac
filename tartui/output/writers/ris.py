"""RIS, with the review where ASReview, EndNote and Zotero look for it."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from tartui.model.document import Document, Kind, TextState
from tartui.model.names import names_in_cell
from tartui.model.scans import OCR_CONFIDENCE
from tartui.output.writers.blocks import Column

_Line = tuple[str, str]
_TAG = re.compile(r"[A-Z][A-Z0-9]")
_ASREVIEW = {1: "ASReview_relevant", 0: "ASReview_irrelevant", None: "ASReview_not_seen"}
_OLD_LABEL = re.compile(r"ASReview_(relevant|irrelevant|not_seen)\.? ?|^asreview_label: .*")
_OLD_REVIEW = re.compile(r"(?:<p>)?tartui: (\{.*\})(?:</p>)?")
_OLD_COPY = re.compile(r"tartui(:| rank )\S+|tartui:reason:.*")
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")
_PAGE_DASH = re.compile(r"\s*[-–]+\s*")
_OF_SCANS = {TextState.SCAN, TextState.OCR, TextState.POOR_OCR}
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
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def write_ris(
    path: Path, blocks: Iterable[tuple[Sequence[Document], Mapping[str, Column]]], digits: int
) -> int:
    """Documents come with their review's columns. Ranks are padded to `digits`, to sort as text."""

    def records() -> Iterator[list[_Line]]:
        for documents, review in blocks:
            for document, *cells in zip(documents, *review.values(), strict=True):
                yield _record(document, dict(zip(review, cells, strict=True)), digits)

    return _write(path, records())


def write_citations(path: Path, documents: Iterable[Document]) -> int:
    """Without abstracts, and without a word of the review."""
    return _write(path, ([("TY", ris_type(d)), ("TI", d.title), *_citation(d)] for d in documents))


def _write(path: Path, records: Iterable[Iterable[_Line]]) -> int:
    count = 0
    with path.open("wb", buffering=2**18) as file:
        file.write(BOM_UTF8)
        for record in records:
            # A value stays on one line: a second could pass for a tag, or end the record.
            lines = [
                f"{tag}  - {line}\r\n"
                for tag, value in record
                if value and (line := value.replace("\n", " ").strip())
            ]
            file.write(f"{''.join(lines)}ER  - \r\n\r\n".encode())
            count += 1
    return count


def _record(document: Document, review: dict[str, Any], digits: int) -> list[_Line]:
    if document.details.get("format") == "ris":
        own, other_fields = _original(document)
    else:
        own = _citation(document)
        written = {"", document.id, document.authors, document.date, *[value for _, value in own]}
        other_fields = {k: value for k, value in document.fields.items() if value not in written}
    firsts = dict(reversed(own))
    lines = [
        ("TY", firsts.get("TY") or ris_type(document)),
        ("TI", document.title),
        ("AB", document.text),
        ("N1", _ASREVIEW[review["label"]]),  # ASReview takes the first note that holds a label
        *[line for line in own if line[0] not in ("TY", "ER")],
    ]
    machine = review["machine_decision"]
    state = review["decision"] or (f"machine-{machine}" if machine else None)
    state = state or review.get("standing", "unread")
    marks = [f"tartui:{state}"]
    if "LB" not in firsts:
        lines.append(("LB", marks[0]))
    if reason := review.get("reason"):
        marks.append(f"tartui:reason:{reason}")
    if review["duplicate_of"] is not None:
        marks.append("tartui:duplicate")
    if document.text_state in _OF_SCANS:
        marks.append(f"tartui:{document.text_state.replace(' ', '-')}")
        sure = document.details.get(OCR_CONFIDENCE)
        review |= {"text_state": document.text_state, OCR_CONFIDENCE: sure and int(sure)}
    lines += [("KW", word) for word in (*marks, *review["tags"]) if ("KW", word) not in own]
    if review["note"]:
        # The record's own research notes became the start of the review's note when it was added.
        written_notes = {value.strip(" |;") for tag, value in own if tag == "RN"}
        lines += [("RN", line) for line in review["note"].split("\n") if line not in written_notes]
    if review["rank"]:
        rank = f"tartui rank {review['rank']:0{digits}}"
        lines += [("C8", rank), ("M2", rank)]
    exact = {"id": document.id}
    exact |= {key: value for key, value in review.items() if value is not None or key == "decision"}
    text = _to_json(exact | {"fields": other_fields} if other_fields else exact)
    # Reference managers treat a note as HTML, in which runs of spaces collapse too.
    if "<" in text or ">" in text or "&" in text or "  " in text:
        text = re.sub(r"[<>&]|(?<= ) ", lambda c: f"\\u{ord(c[0]):04x}", text)
    return [*lines, ("N1", f"tartui: {text}")]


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


def _citation(document: Document) -> list[_Line]:
    """Only the tags that it has something for."""
    details, date = document.details, document.date
    lines = [("AU", name) for name in _authors(document)] if document.authors else []
    lines.append(("T2", document.source))
    lines += [(tag, details[name]) for tag, name in _DETAILS.items() if name in details]
    if date and date != details.get("year"):
        iso = _ISO_DATE.match(date)
        lines.append(("DA", iso[0].replace("-", "/") if iso else date))
    if pages := details.get("pages") or str(document.page or ""):
        lines += zip(("SP", "EP"), _PAGE_DASH.split(pages, maxsplit=1), strict=False)
    if "keywords" in details:
        lines += [("KW", word) for word in details["keywords"].split(";")]
    lines += [("AN", details.get("pmid", "")), ("ID", document.id)]
    return [line for line in lines if line[1]]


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
    return _type_named(named) or ("JOUR" if document.source and document.page is None else "GEN")


@lru_cache(maxsize=1_000)
def _type_named(named: str) -> str:
    found = (k for k, words in _TYPE_WORDS.items() if k == named or re.search(words, named.lower()))
    return next(found, "")


def _is_in_a_book(document: Document) -> bool:
    return not document.fields.keys().isdisjoint(("BTI", "PB", "ISBN"))
