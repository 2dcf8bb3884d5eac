"""The documents of a container: one for each mail, and one linked to it for each attachment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from tartui.ingest.archive import Allowance, is_no_litter
from tartui.ingest.containers.held import Held, joined
from tartui.ingest.containers.opening import MAIL_STORES, MAILS, held_in, open_mail
from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.mail.messages import attachment_document, mail_document
from tartui.ingest.mail.parts import Attached, Mail
from tartui.ingest.recognition import AnyFormat, Format, container_format
from tartui.ingest.spool import Spool
from tartui.model.document import Document, Native
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

MAX_DEPTH = 20
# Handed in, because containers are among the formats that it reads.
WholeText = Callable[[Path, ReadOptions], str]


@dataclass
class _Opened:
    """A mail, a file's text, or why it has none."""

    name: str
    native: Native
    depth: int
    content: Mail | str | TartuiError


def read_mail(
    found: AnyFormat, whole_text: WholeText, path: Path, options: ReadOptions
) -> FileContents:
    """A file that is one mail."""
    gathering = _Gathering(path, options, whole_text)
    gathering.add(Held("", path), found, one_line(path.name))
    return gathering.contents()


def read_mail_store(
    found: AnyFormat, whole_text: WholeText, path: Path, options: ReadOptions
) -> FileContents:
    gathering, skips = _Gathering(path, options, whole_text), []
    mails = held_in(path, found, options, Allowance(0), lambda _: True)
    for number, held in enumerate(mails, 1):
        try:
            gathering.add(held, Format.MAIL, f"{one_line(path.name)}#{number}")
        except TartuiError as error:
            skips.append(Skip(held.line, f"a message ({error})"))
    contents = gathering.contents()
    if not contents.documents:
        raise TartuiError("no mail in it")
    contents.skips = skips
    return contents


class _Gathering:
    """The mails of one file."""

    def __init__(self, path: Path, options: ReadOptions, whole_text: WholeText) -> None:
        self._file, self._whole_text = one_line(path.name), whole_text
        self._options = replace(options, encoding=None, on_bytes_read=None)
        self._documents = Spool()
        self._columns: dict[str, str] = {}
        self._unread: dict[int, str] = {}

    def add(self, held: Held, found: AnyFormat, id: str) -> None:
        """Raises TartuiError, and adds nothing, if this is no message or is past the limits."""
        data = held.data()
        mail, native = open_mail(data, found), Native(held.name, held.digest())
        family = list(self._family(mail, native, id, 0, Allowance(len(data))))
        for document, cause in family:
            document.file = self._file
            if cause:
                self._unread[len(self._documents)] = cause
            self._documents.append(document)
            self._columns |= document.fields

    def contents(self) -> FileContents:
        documents, columns = self._documents, list(self._columns)
        return FileContents(
            documents, [None] * len(documents), "mail", columns, without_text=self._unread
        )

    def _family(
        self, mail: Mail, native: Native, id: str, depth: int, allowance: Allowance
    ) -> Iterator[tuple[Document, str]]:
        """Each document, with the cause if it is an attachment without text."""
        if depth > MAX_DEPTH:
            raise TartuiError(f"attachments nested over the limit of {MAX_DEPTH} deep")
        parent, numbers = mail_document(mail, id, native), count(1)
        yield parent, ""
        for attached in (each for each in mail.attached if not each.is_decor):
            for found in self._attached(attached, native.inside, depth + 1, allowance):
                own_id, content = f"{id}/{next(numbers)}", found.content
                if isinstance(content, Mail):
                    family = list(
                        self._family(content, found.native, own_id, found.depth, allowance)
                    )
                    family[0][0].parent = id
                    yield from family
                    continue
                text = content if isinstance(content, str) else ""
                document = attachment_document(parent, own_id, found.name, text, attached.digest)
                document.native = found.native
                cause = f"{found.name} ({content})" if content else found.name
                yield document, "" if text else cause

    def _attached(
        self, attached: Attached, place: str, depth: int, allowance: Allowance
    ) -> Iterator[_Opened]:
        held, place = Held(attached.place, attached.content), joined(place, attached.place)
        if attached.text is not None:
            yield _Opened(attached.name, Native(place, held.digest()), depth, attached.text)
        else:
            yield from self._opened(held, attached.name, place, depth, allowance)

    def _opened(
        self, held: Held, name: str, place: str, depth: int, allowance: Allowance
    ) -> Iterator[_Opened]:
        """The file itself or, if it is an archive or a mail store, all that it holds."""
        native = Native(place, "" if held.problem else held.digest())
        try:
            if held.problem:
                raise TartuiError(held.problem)
            with held.on_disk() as path:
                found = container_format(path)
                if found is None:
                    yield _Opened(name, native, depth, self._whole_text(path, self._options))
                elif found in MAILS:
                    yield _Opened(name, native, depth, open_mail(held.data(), found))
                elif depth > MAX_DEPTH:
                    raise TartuiError(f"nested over the limit of {MAX_DEPTH} deep")
                else:
                    is_empty = True
                    for each in held_in(path, found, self._options, allowance, is_no_litter):
                        is_empty = False
                        names = joined(name, each.name), joined(place, each.name)
                        yield from self._opened(each, *names, depth + 1, allowance)
                    if is_empty:
                        raise TartuiError("no mail in it" if found in MAIL_STORES else "empty")
        except TartuiError as error:
            yield _Opened(name, native, depth, error)
