"""One document: its heading, label and text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from rich.text import Text

from tartui.model.document import Decision, Document, Kind
from tartui.model.ledger.entry import Entry
from tartui.model.text import one_line
from tartui.ui.styling import MACHINE_MARKS, WORDS, entry_text, highlighted
from tartui.ui.widgets.pager import Pager

_PIECE = re.compile(r"[^\n]{0,1500}(?:\n|\Z)|[^\n]{1,1500} |[^\n]{1500}")
_PAGE_HINT = "[ ] turn · p run · o open"
_MAIL_HEADERS = ("From", "To", "Cc", "Bcc", "Attachments", "Attached to")
_WIDEST = 100  # longer lines are hard to follow


class Reader(Pager):
    document: Document | None = None

    def show(
        self,
        document: Document,
        styles: Mapping[str, str],
        entry: Entry | None,
        by_machine: Decision | None = None,
    ) -> None:
        self._show(lambda: _paragraphs(document, styles, entry, by_machine), document)

    def say(self, *paragraphs: Text | str) -> None:
        self._show(lambda: [Text(p) if isinstance(p, str) else p for p in paragraphs], None)

    def _show(self, paragraphs: Callable[[], Iterable[Text]], document: Document | None) -> None:
        def lay_out(width: int) -> Iterator[Text]:
            return _wrap(paragraphs(), lambda p: p.wrap(self.app.console, min(width, _WIDEST)))

        same = document is not None and document == self.document
        self.document, self.hint = document, _PAGE_HINT if document and document.page else ""
        self.start(lay_out, keep_place=same)


def _wrap(paragraphs: Iterable[Text], wrap: Callable[[Text], Iterable[Text]]) -> Iterator[Text]:
    """A piece that ends in a space was cut from a long paragraph: the next continues its line."""
    unfinished = Text()
    for paragraph in paragraphs:
        lines = list(wrap(unfinished + paragraph if unfinished else paragraph))
        unfinished = Text()
        if paragraph.plain.endswith(" ") and not paragraph.style:
            unfinished = lines.pop()
            unfinished.rstrip()
            unfinished.append(" ")
        yield from lines
    if unfinished:
        yield unfinished


def _pieces(text: str, styles: Mapping[str, str], base: str = "") -> Iterator[Text]:
    for match in _PIECE.finditer(text):
        if piece := match[0]:
            yield highlighted(piece.rstrip() if piece[-1] == "\n" else piece, styles, base)


def _paragraphs(
    document: Document, styles: Mapping[str, str], entry: Entry | None, by_machine: Decision | None
) -> Iterator[Text]:
    yield from _pieces(document.title, styles, "bold")
    about = list(_about(document))
    yield from about
    if entry and (entry.decision or entry.note or entry.tags):
        yield entry_text(entry)
    if by_machine:
        mark, style = MACHINE_MARKS[by_machine]
        yield Text(f"{mark} machine decision, not read: {WORDS[by_machine]}", style)
    if document.title or about or entry:
        yield Text()
    if document.page:
        yield from _page(document, styles)
    elif document.text:
        yield from _pieces(document.text, styles)
    elif document.text_is_missing:
        yield Text("No text could be read from this file. Open it by hand.", "yellow")
    else:
        yield Text("No abstract or text.", "dim")


def _about(document: Document) -> Iterator[Text]:
    """Where it comes from; for a mail, also who wrote to whom."""
    is_mail = document.kind in (Kind.MAIL, Kind.ATTACHMENT)
    headers = {n: document.fields[n] for n in _MAIL_HEADERS if is_mail and n in document.fields}
    for name, value in headers.items():
        yield Text.assemble((f"{name}: ", "dim"), one_line(value[:5_000]))
    authors = "" if "From" in headers else document.authors
    details = [authors, document.date, document.source, document.section, document.file]
    if document.page:
        details.append(_page_name(document))
    elif document.id not in ("", document.file):
        details.append(f"id {document.id}")
    in_title = [part.removesuffix("…") for part in document.title.split(" · ")]
    if shown := dict.fromkeys(_shortened(d) for d in details if d and d not in in_title):
        yield Text(" · ".join(shown), "dim")


def _page_name(page: Document) -> str:
    label = page.details.get("page_label", str(page.page))
    return f"page {label}" if label == str(page.page) else f"page {page.page} (printed {label})"


def _page(page: Document, styles: Mapping[str, str]) -> Iterator[Text]:
    if page.text_is_missing:
        yield Text("This page is an image without text. Press o to read it by eye.", "yellow")
        yield Text("OCR, with a tool such as ocrmypdf, would make it searchable.", "dim")
    elif not page.text:
        yield Text("No text on this page.", "dim")
    headings = page.details.get("headings", "").split("\n")
    previous_was_heading = True
    for line in page.text.splitlines():
        is_heading = any(
            line == heading or (len(line) > 12 and line in heading) for heading in headings
        )
        if is_heading and not previous_was_heading:
            yield Text()
        yield from _pieces(line, styles, "bold" if is_heading else "")
        previous_was_heading = is_heading
    if running := page.details.get("running"):
        yield Text()
        yield Text(running.replace("\n", " · "), "dim")


def _shortened(detail: str) -> str:
    return one_line(detail) if len(detail) <= 60 else one_line(detail[:59]) + "…"
