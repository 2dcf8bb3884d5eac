"""Which of a file's documents are stored already, when it is read again or has changed."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from tartui.ingest.contents import FileContents
from tartui.ingest.pdf.scans import look_alike
from tartui.ingest.text.markup import plain_text
from tartui.model.document import CONTROL_NUMBER, Document
from tartui.model.scans import SCANNED_PAGES

Stored = Callable[[], Iterable[tuple[int, Document]]]  # goes through documents, with their rows
Pairs = dict[int, int]  # rows, by position in the file

_IDENTIFIERS = ("doi", "pmid", "message_id", "url")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_REMARKS = re.compile("label|decision|note|comment|tag|asreview", re.IGNORECASE)
_OPENING = 60  # characters
_REFLOWED = 90  # percent that a page's text has in common with itself after OCR of the file


def _words(text: str) -> str:
    """Without markup, which documents stored by format 1 still have."""
    return " ".join(plain_text(text).split())


def _record(d: Document) -> Hashable:
    identifiers = (d.details.get(name) for name in _IDENTIFIERS)
    is_picture = d.details.get("format") == "picture"
    text = d.details["content_digest"] if is_picture else _words(d.text_in_file)
    return _words(d.title), text, d.page, d.authors, d.date, d.section, *identifiers


def _attached_scan(d: Document) -> Hashable:
    """The same before and after OCR."""
    digest = d.details.get("content_digest")
    return SCANNED_PAGES in d.details and digest and (digest, d.title, d.authors, d.date)


def _cells(d: Document) -> Hashable:
    """The same whichever columns are title and text, and in whatever code page."""
    written = d.title, d.text_in_file, *d.fields.values()
    cells = (_NOT_ASCII.sub("?", cell) for cell in written if cell)
    return tuple(sorted(" ".join(cell.split()) for cell in cells))


_SAME_FILE: list[Callable[[Document], Hashable]] = [
    lambda d: d.page or d.details.get(CONTROL_NUMBER),
    _record,
    _cells,
    lambda d: d.title and (d.title, d.authors, d.date),
    lambda d: d.text_in_file,
    lambda d: d.title,
]


def _pair_by(
    key: Callable[[Document], Hashable], stored: Stored, documents: Sequence[Document], pairs: Pairs
) -> list[int]:
    """Add to `pairs` those with equal keys, in their order; returns the rows that are left."""
    taken, rows = set(pairs.values()), []
    free: defaultdict[int, deque[int]] = defaultdict(deque)
    for row, document in stored():
        if row not in taken:
            rows.append(row)
            if value := key(document):
                free[hash(value)].append(row)
    for position, document in enumerate(documents if free else ()):
        if position not in pairs and (candidates := free.get(hash(key(document)))):
            pairs[position] = candidates.popleft()
    taken.update(pairs.values())
    return [row for row in rows if row not in taken]


def pair_records(stored: Stored, documents: Sequence[Document], pairs: Pairs) -> list[int]:
    """Those that are the same in every respect that tells records apart."""
    left = _pair_by(_record, stored, documents, pairs)
    return _pair_by(_attached_scan, stored, documents, pairs) if left and pairs else left


def pair_same_file(stored: Stored, documents: Sequence[Document], pairs: Pairs) -> list[int]:
    """For the same bytes read in another way; returns the rows that found no partner."""
    left: list[int] = []
    for key in _SAME_FILE:
        if not (left := _pair_by(key, stored, documents, pairs)):
            return []
    positions = [position for position in range(len(documents)) if position not in pairs]
    if len(positions) != len(left):
        return left
    pairs.update(zip(positions, left, strict=True))
    return []


def pair_later_state(stored: Stored, contents: FileContents, score_column: str) -> Pairs | None:
    """None unless the file is the stored one saved anew or put through OCR, perhaps with more."""
    documents, may_change = contents.documents, {contents.label_column, score_column}
    if documents and documents[0].page:
        pages = [(row, old) for row, old in stored() if old.page]
        paired = _pair_pages(pages, [document for document in documents if document.page])
        return None if paired is None or pair_records(stored, documents, paired) else paired
    pairs: Pairs = {}
    if pair_records(stored, documents, pairs) or not pairs:
        return None
    anonymous = {
        pairs[position]: document.fields
        for position, document in enumerate(documents)
        if position in pairs and not (document.authors or document.details.get("doi"))
    }
    for row, old in stored() if anonymous else ():
        if row in anonymous and _cells_differ(old.fields, anonymous[row], may_change):
            return None
    return pairs


def _cells_differ(old: dict[str, str], new: dict[str, str], may_change: set[str]) -> bool:
    """Without authors, only its other cells tell a record from one of the same wording."""
    free = {name.casefold() for name in may_change}
    return any(
        new.get(name, cell) != cell and name.casefold() not in free and not _REMARKS.search(name)
        for name, cell in old.items()
    )


def _pair_pages(stored: list[tuple[int, Document]], documents: Sequence[Document]) -> Pairs | None:
    from rapidfuzz import fuzz

    pairs = {(old.page or 1) - 1: row for row, old in stored}
    if not pairs or max(pairs) >= len(documents):
        return None
    pages = [(old, documents[(old.page or 1) - 1]) for _, old in stored]
    scans = [(old, new) for old, new in pages if old.text_is_missing or old.is_from_ocr]
    texts = [(old, new) for old, new in pages if not (old.text_is_missing or old.is_from_ocr)]
    ocr = any(gains_text(old, new) for old, new in scans)
    for old, new in texts:
        before, after = _words(old.text), _words(new.text)
        if before != after and not (ocr and fuzz.ratio(before, after) >= _REFLOWED):
            return None
    vouched = any(old.text for old, _ in texts)  # its other pages show that it is the same file
    for old, new in scans:
        before, after = old.details.get("scan", ""), new.details.get("scan", "")
        if before and after:
            same = look_alike(before, after) if ocr else before == after
        else:  # older releases kept no thumbnails
            same = ocr and (vouched or bool(after))
        if not same:
            return None
    return pairs


def gains_text(old: Document, new: Document) -> bool:
    """Whether a scan, or a locked attachment, has become readable."""
    return (old.text_is_missing or old.is_from_ocr) and not new.unreadable


def same_columns(old: Document, new: Document) -> bool:
    """Whether its title and text came from where they now do, and not from other columns."""
    cells = [_outline(cell) for cell in new.fields.values()]
    for before, after in ((old.title, new.title), (old.text, new.text)):
        start = _outline(before)
        if not _outline(after).startswith(start) and any(c.startswith(start) for c in cells):
            return False
    return True


def same_encoding(old: Document, new: Document) -> bool:
    """Or else the old one is Windows-1252, as which older releases read all they did not know."""
    letters = set(f"{old.title}{old.text}") - set(f"{new.title}{new.text}")
    return all(letter.encode("cp1252", "ignore") for letter in letters if letter.isalpha())


def _outline(text: str) -> str:
    """Its opening, the same in any code page."""
    return _NOT_ASCII.sub("?", _words(text)[: 4 * _OPENING])[:_OPENING]
