"""One document: its heading, label and text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text

from tartui.model.document import PASTED_BY, Decision, Document, Kind, TextState
from tartui.model.ledger.entry import Entry
from tartui.model.scans import scan_remark
from tartui.model.text import one_line
from tartui.output.record_facts import RecordFacts
from tartui.suggest.stored import Suggestion
from tartui.ui.styling import KEYWORD, MACHINE_MARKS, WORDS, entry_text, first_keyword, highlighted
from tartui.ui.widgets.pager import Pager
from tartui.ui.word_lists import WordLists

_Paint = Callable[..., Text]  # highlights a text, and takes its `base` style

_PIECE = re.compile(r"[^\n]{0,1500}(?:\n|\Z)|[^\n]{1,1500} |[^\n]{1500}")
_PAGE_HINT = "[ ] turn · p run · o open"
_MOST_PATHS = 5
_WIDEST = 100  # longer lines are hard to follow
_LINES_BELOW = 2  # a hit, so that its sentence can be read
_LEAD = 5_000  # characters before a hit that are laid out at a time; more than a screen holds
_OPENS_AT_KEYWORD = (Kind.PAGE, Kind.FILE, Kind.ATTACHMENT)  # the others are read from the top


class SoughtText(NamedTuple):
    marks: Callable[[str, str], Iterable[tuple[int, int]]]  # in a piece of "title" or "text"
    first_hit: int | None  # in the document's text


class Reader(Pager):
    """A document opens with its first hit in view, and its name stays in the top line."""

    document: Document | None = None
    _sought: SoughtText | None = None
    _skipped = 0  # characters of the text that are not laid out until the user scrolls up to them
    _hit_in_view: int | None = None  # until the user scrolls
    _laid_out_before: Callable[[int], str]  # that place in the document's text

    def show(
        self,
        document: Document,
        styles: Mapping[str, str],
        entry: Entry | None,
        by_machine: Decision | None = None,
        facts: RecordFacts | None = None,
        words: WordLists | None = None,
        suggestion: Suggestion | None = None,
        pdf_pages: Sequence[str] = (),
        sought: SoughtText | None = None,
        relatives: Text | None = None,
        keywords: str = "",
    ) -> None:
        """`facts` are for a screen with the keys that open a DOI and take an abstract."""

        def paint(
            field: str, text: str, styles: Mapping[str, str] = styles, base: str = ""
        ) -> Text:
            painted = highlighted(text, styles, base, words)
            for span in sought.marks(text, field) if sought else ():
                painted.stylize(KEYWORD, *span)
            return painted

        def heading() -> Iterator[Text]:
            yield from _heading(
                document, partial(paint, "title"), entry, by_machine, facts, relatives
            )
            yield from _suggested(suggestion) if suggestion else ()
            yield from _scan_notice(document)

        def laid_out_before(place: int) -> str:
            above = "" if self._skipped else "".join(paragraph.plain for paragraph in heading())
            return above + document.text[self._skipped : place]

        def paragraphs() -> Iterator[Text]:
            if not self._skipped:
                yield from heading()
            yield from _body(document, self._skipped, partial(paint, "text"), facts)
            yield from _found_at(document, facts) if facts else ()
            for number, page in enumerate(pdf_pages, 1):
                yield from (Text(), Text(f"Page {number} of the PDF", "bold dim"))
                yield from _pieces(page, partial(paint, "text"))

        if (document, sought) != (self.document, self._sought):
            hit = sought.first_hit if sought else None
            if not sought and document.kind in _OPENS_AT_KEYWORD:
                hit = first_keyword(document.text, keywords)
            self._hit_in_view, self._skipped = hit, _lead_in(document.text, hit or 0)
            self.document = None
        self._sought, self._laid_out_before = sought, laid_out_before
        self._show(paragraphs, document)
        self._show_hit()

    def say(self, *paragraphs: Text | str) -> None:
        self._hit_in_view, self._skipped = None, 0
        self._show(lambda: [Text(p) if isinstance(p, str) else p for p in paragraphs], None)

    def _show_hit(self) -> None:
        if self._hit_in_view is not None and (height := self.size.height):
            number = self.line_after(self._laid_out_before(self._hit_in_view))
            on_first_screen = number < height - _LINES_BELOW and not self._skipped
            self._top = 0 if on_first_screen else max(number - max(height // 3, 1), 0)
            self.scroll_lines(0)

    def on_resize(self) -> None:
        self._show_hit()

    def scroll_lines(self, step: int) -> None:
        if step:
            self._hit_in_view = None
        if self.document and self._skipped and self._top + step < 1 and step:
            known_from, self._skipped = self._skipped, _lead_in(self.document.text, self._skipped)
            top = self._top
            self.start(self._lay_out)
            self._top = top + self.line_after(self._laid_out_before(known_from))
        super().scroll_lines(step)

    def line(self, y: int) -> Text | None:
        if y == 0 and self.document and (self._top or self._skipped):
            return _name_line(self.document)
        return super().line(y)

    def _show(self, paragraphs: Callable[[], Iterable[Text]], document: Document | None) -> None:
        def lay_out(width: int) -> Iterator[Text]:
            return _wrap(paragraphs(), lambda p: p.wrap(self.app.console, min(width, _WIDEST)))

        same = document is not None and document == self.document
        self.document, self.hint = document, _PAGE_HINT if document and document.page else ""
        self.start(lay_out, keep_place=same)


def _lead_in(text: str, place: int) -> int:
    """Where to begin laying out so as to show that place: well before it, at a line or word."""
    if place <= 2 * _LEAD:
        return 0
    start, end = place - 2 * _LEAD, place - _LEAD
    return (text.rfind("\n", start, end) + 1) or (text.rfind(" ", start, end) + 1) or end


def _name_line(document: Document) -> Text:
    where = [document.file, _page_name(document)] if document.page else []
    parts = [part for part in where if part not in document.title] + [document.title[:300]]
    return Text(f"↑ {one_line(' · '.join(filter(None, parts)) or document.id)}", "bold dim")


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


def _pieces(text: str, paint: _Paint, base: str = "") -> Iterator[Text]:
    for match in _PIECE.finditer(text):
        if piece := match[0]:
            yield paint(piece.rstrip() if piece[-1] == "\n" else piece, base=base)


def _heading(
    document: Document,
    paint: _Paint,
    entry: Entry | None,
    by_machine: Decision | None,
    facts: RecordFacts | None,
    relatives: Text | None,
) -> Iterator[Text]:
    yield from _pieces(document.title, paint, "bold")
    about = list(_about(document))
    yield from about
    if facts and facts.custody and (names := facts.custody.custodians):
        label = "Custodian: " if len(names) == 1 else "Custodians: "
        yield Text.assemble((label, "dim"), one_line("; ".join(names)))
    if facts:
        doi = facts.doi and f"doi:{facts.doi} (o opens)"
        if line := " · ".join(filter(None, [*facts.types, *facts.languages, doi])):
            yield paint(line[:500], styles={}, base="dim")
    if relatives:
        yield relatives
    if entry and (entry.decision or entry.note or entry.tags):
        yield entry_text(entry)
    if by_machine:
        mark, style = MACHINE_MARKS[by_machine]
        yield Text(f"{mark} machine decision, not read: {WORDS[by_machine]}", style)
    if document.title or about or entry:
        yield Text()


def _suggested(suggestion: Suggestion) -> Iterator[Text]:
    style = "dim" if suggestion.stale else "magenta"
    yield Text(f"◇ {suggestion.headline}. {suggestion.reason}".rstrip(), style)
    if suggestion.quote:
        yield Text(f"“{suggestion.quote}”", f"{style} italic")
    yield Text()


def _body(
    document: Document, skipped: int, paint: _Paint, facts: RecordFacts | None
) -> Iterator[Text]:
    if document.page:
        yield from _page(document, skipped, paint)
    elif document.text:
        yield from _pieces(document.text[skipped:], paint)
    elif document.text_state is TextState.UNREADABLE:
        yield Text("No text could be read from this file. Press o to open it.", "yellow")
    elif document.text_state is TextState.EXTRACTED:
        offer = " Press A to paste one in." if facts and document.kind is Kind.RECORD else ""
        yield Text(f"No abstract or text.{offer}", "dim")
    if facts is None:
        return
    if name := document.details.get(PASTED_BY):
        by = "" if name == "default" else f" by {name}"
        yield Text(f"This abstract was pasted in{by}. A corrects it.", "dim")
    for name, terms in (("Keywords", facts.keywords), ("MeSH", facts.mesh)):
        if terms:
            yield Text()
            yield Text.assemble((f"{name}: ", "dim"), paint("; ".join(terms), styles={}))


def _found_at(document: Document, facts: RecordFacts) -> Iterator[Text]:
    custody = facts.custody
    if custody and custody.paths and (custody.custodians or not document.page):
        yield Text()
        yield from (Text(f"Found at {one_line(p)}", "dim") for p in custody.paths[:_MOST_PATHS])
        if (more := len(custody.paths) - _MOST_PATHS) > 0:
            yield Text(f"and at {more:,} more: `tartui custody` lists them", "dim")
        if custody.sha256:
            yield Text(f"SHA-256 {custody.sha256}", "dim")


def _scan_notice(document: Document) -> Iterator[Text]:
    if not (remark := scan_remark(document)):
        return
    if document.text_is_missing:
        advice = "Press o to read it by eye." if document.page else "Check it by eye."
        yield Text(f"{remark} {advice}", "yellow")
    else:
        yield Text(remark, "dim")
    if document.text_state is TextState.SCAN:
        yield Text("`tartui ocr` reads it, or I and then s in a review.", "dim")
    yield Text()


def _about(document: Document) -> Iterator[Text]:
    """Where it comes from; for a mail, also who wrote to whom."""
    headers = document.mail_headers
    for name, value in headers.items():
        yield Text.assemble((f"{name}: ", "dim"), one_line(value[:5_000]))
    origin = [] if headers else [document.authors, document.date]
    details = [*origin, document.source, document.section, document.file]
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


def _page(page: Document, skipped: int, paint: _Paint) -> Iterator[Text]:
    if not page.text and page.text_state is TextState.EXTRACTED:
        yield Text("No text on this page.", "dim")
    headings = page.details.get("headings", "").split("\n")
    previous_was_heading = True
    for line in page.text[skipped:].splitlines():
        is_heading = any(
            line == heading or (len(line) > 12 and line in heading) for heading in headings
        )
        if is_heading and not previous_was_heading:
            yield Text()
        yield from _pieces(line, paint, "bold" if is_heading else "")
        previous_was_heading = is_heading
    if running := page.details.get("running"):
        yield Text()
        yield Text(running.replace("\n", " · "), "dim")


def _shortened(detail: str) -> str:
    return one_line(detail) if len(detail) <= 60 else one_line(detail[:59]) + "…"
