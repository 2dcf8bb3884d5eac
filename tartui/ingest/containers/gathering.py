"""The documents in containers.

A mail is a document, and so is each of its attachments. An archive or a mail store gives way to
what it holds. A file that is embedded in an Office file is part of that file's text, and one
that is embedded in a PDF is that PDF's attachment.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tartui.ingest.archive import MAX_DEPTH, Allowance, is_no_litter
from tartui.ingest.containers.held import Held, joined
from tartui.ingest.containers.opening import held_in, open_mail
from tartui.ingest.contents import UNREAD_EMBEDDED
from tartui.ingest.guard.pool import guarded
from tartui.ingest.mail.messages import attachment_document, mail_document
from tartui.ingest.mail.parts import Attached, Mail
from tartui.ingest.recognition import MAILS, OFFICE, AnyFormat, Format, container_format, holds_pdf
from tartui.ingest.text.prose import first_line
from tartui.model.document import Document, Native, TextState
from tartui.model.errors import TartuiError
from tartui.model.read_options import Company, ReadOptions
from tartui.model.scans import EMBEDDED_SCANS, mark_scanned, scanned_pages
from tartui.model.text import counted, one_line

MAX_BYTES = 200 * 1024**2
_SHOWN_HEADERS = ("From", "To", "Cc", "Bcc", "Date")
# Handed in, because containers are among the formats that it reads.
WholeDocument = Callable[[Path, ReadOptions], Document]


class _Opened(NamedTuple):
    name: str
    native: Native
    depth: int
    content: Mail | Document | TartuiError
    embedded: Sequence["_Opened"] = ()  # in a PDF


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise TartuiError(f"over the limit of {MAX_BYTES // 1024**2} MB for one document")


class Gathering:
    """Opens one mail or Office file of some size, and all inside it, within shared limits."""

    def __init__(
        self,
        size: int,
        options: ReadOptions,
        whole_document: WholeDocument,
        on_scan: Callable[[Path], None] | None = None,
    ) -> None:
        """`on_scan` is shown each picture, and each PDF with scanned pages, while it is on disk."""
        self._on_scan, self._scanned_pages = on_scan, 0
        self._allowance, self._whole_document = Allowance(size), whole_document
        self._given = options

    @cached_property
    def _options(self) -> ReadOptions:
        return replace(self._given, encoding=None, on_bytes_read=None, company=Company.MAIL)

    def family(
        self, mail: Mail, native: Native, id: str, depth: int = 0, parent: str = ""
    ) -> Iterator[tuple[Document, str]]:
        """Each document, with the cause if it is an attachment without text."""
        if depth > MAX_DEPTH:
            raise TartuiError(f"attachments nested over the limit of {MAX_DEPTH} deep")
        head, numbers = mail_document(mail, id, native), count(1)
        head.parent = parent
        yield head, ""
        for attached in (each for each in mail.attached if not each.is_decor):
            for opened in self._attached(attached, native, depth + 1):
                yield from self._members(opened, head, f"{id}/{next(numbers)}", attached.digest)

    def pdf_attachments(self, path: Path, first_page: Document) -> Iterator[tuple[Document, str]]:
        """As `family`, for the files in a PDF that was added page by page."""
        embedded = self._take_embedded(path, first_page, "", 1)
        yield from self._below(replace(first_page, title=first_page.file), embedded)

    def _members(
        self, opened: _Opened, parent: Document, id: str, digest: str
    ) -> Iterator[tuple[Document, str]]:
        name, native, depth, content, embedded = opened
        if isinstance(content, Mail):
            yield from self.family(content, native, id, depth, parent.id)
            return
        read = content if isinstance(content, Document) else Document("", "", "")
        document = attachment_document(parent, id, name, read, digest)
        document.native = native
        cause = f"{name} ({content})" if isinstance(content, TartuiError) else name
        is_scan = document.text_state is TextState.SCAN  # which OCR is yet to read
        yield document, "" if document.text or is_scan else cause
        yield from self._below(document, embedded)

    def _below(self, pdf: Document, embedded: Sequence[_Opened]) -> Iterator[tuple[Document, str]]:
        for number, opened in enumerate(embedded, 1):
            yield from self._members(opened, pdf, f"{pdf.id}/{number}", opened.native.digest)

    def _take_embedded(self, path: Path, pdf: Document, place: str, depth: int) -> list[_Opened]:
        """If they cannot be had, the PDF's document goes on naming them as unread."""
        if UNREAD_EMBEDDED not in pdf.details or depth > MAX_DEPTH or not holds_pdf(path):
            return []
        try:
            files = list(held_in(path, Format.PDF, self._options, self._allowance, bool))
        except TartuiError as error:
            pdf.details[UNREAD_EMBEDDED] += f" ({error})"
            return []
        del pdf.details[UNREAD_EMBEDDED]
        return [
            opened
            for held in files
            for opened in self._opened(held, held.name, joined(place, held.name), depth)
        ]

    def office_document(self, path: Path, found: AnyFormat, depth: int = 0) -> Document:
        from tartui.ingest.office.reading import office_text

        check_size(path)
        job, size = (path.absolute(), found), path.stat().st_size
        office = guarded.run("Office", office_text, job, beats=True, size=size)
        texts, unread, before = [office.text], list[str](), self._scanned_pages
        self._allowance.spend(
            sum(len(held.data()) for held in office.embedded), len(office.embedded)
        )
        for held in office.embedded:
            for opened in self._opened(held, held.name, "", depth + 1):
                texts += self._embedded_texts(opened, unread)
        text = "\n\n".join(dict.fromkeys(filter(None, texts)))
        # The title among a file's properties is often that of the template that it began as.
        document = Document("", first_line(text) or one_line(office.title), text)
        document.authors, document.date = one_line(office.authors), one_line(office.date)
        document.details["format"] = office.format
        if scanned := self._scanned_pages - before:
            mark_scanned(document, range(1, scanned + 1))
            document.details[EMBEDDED_SCANS] = str(scanned)
            document.details["content_digest"] = Held("", path).digest()  # its text tells little
        if office.illustrations:
            unread.append(counted(office.illustrations, "illustration"))
        if office.metafiles:
            unread.append(counted(office.metafiles, "Windows metafile"))
        if unread:
            document.details[UNREAD_EMBEDDED] = "; ".join(unread)
        return document

    def _embedded_texts(self, opened: _Opened, unread: list[str]) -> Iterator[str]:
        name, native, depth, content, embedded = opened
        if isinstance(content, Mail):
            for document, cause in self.family(content, native, "", depth):
                headers = (f"{n}: {v}" for n, v in document.fields.items() if n in _SHOWN_HEADERS)
                yield "\n".join([document.title, *headers, document.text]).strip()
                unread += filter(None, [cause, document.details.get(UNREAD_EMBEDDED)])
        elif isinstance(content, Document):
            yield content.text
            is_lacking = content.text_is_missing or not content.text
            lacking = name if is_lacking and content.text_state is not TextState.SCAN else ""
            unread += filter(None, [content.details.get(UNREAD_EMBEDDED, lacking)])
        else:
            unread.append(f"{name} ({content})")
        for inner in embedded:
            yield from self._embedded_texts(inner, unread)

    def _attached(self, attached: Attached, mail: Native, depth: int) -> Iterator[_Opened]:
        held = Held(attached.place, attached.content, attached.problem)
        place = joined(mail.inside, attached.place)
        if attached.text is None or attached.problem:
            yield from self._opened(held, attached.name, place, depth)
        else:
            document = Document("", "", attached.text)
            yield _Opened(attached.name, Native(place, held.digest()), depth, document)

    def _opened(self, held: Held, name: str, place: str, depth: int) -> Iterator[_Opened]:
        """The file itself or, if it is an archive or a mail store, all that it holds."""
        native = Native(place, "" if held.problem else held.digest())
        try:
            if held.problem:
                raise TartuiError(held.problem)
            with held.on_disk() as path:
                found = container_format(path)
                if found is None:
                    document = self._plain_file(path)
                    embedded = self._take_embedded(path, document, place, depth + 1)
                    yield _Opened(name, native, depth, document, embedded)
                elif found in MAILS:
                    yield _Opened(name, native, depth, open_mail(held.data(), found))
                elif depth > MAX_DEPTH:
                    raise TartuiError(f"nested over the limit of {MAX_DEPTH} deep")
                elif found in OFFICE:
                    yield _Opened(name, native, depth, self.office_document(path, found, depth))
                else:
                    yield from self._inside(path, found, name, place, depth + 1)
        except TartuiError as error:
            yield _Opened(name, native, depth, error)

    def _plain_file(self, path: Path) -> Document:
        document = self._whole_document(path, self._options)
        if document.text_state is TextState.SCAN:
            self._scanned_pages += len(scanned_pages(document))
            if self._on_scan:
                self._on_scan(path)
        return document

    def _inside(
        self, path: Path, found: AnyFormat, name: str, place: str, depth: int
    ) -> Iterator[_Opened]:
        held = None
        for held in held_in(path, found, self._options, self._allowance, is_no_litter):
            yield from self._opened(held, joined(name, held.name), joined(place, held.name), depth)
        if held is None:
            raise TartuiError("nothing in it")
