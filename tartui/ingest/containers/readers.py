"""The readers of mails, mail stores and Office files."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from tartui.ingest.archive import Allowance
from tartui.ingest.containers.gathering import Gathering, WholeDocument
from tartui.ingest.containers.held import Held
from tartui.ingest.containers.opening import held_in, open_mail
from tartui.ingest.contents import UNREAD_EMBEDDED, FileContents, Skip, single
from tartui.ingest.guard.ahead import read_ahead
from tartui.ingest.recognition import AnyFormat, Format
from tartui.ingest.spool import Spool
from tartui.model.document import Document, Kind, Native, TextState
from tartui.model.errors import TartuiError, cause_of
from tartui.model.read_options import ReadOptions
from tartui.model.text import first_few, one_line

_Family = list[tuple[Document, str]]  # each with the cause if it has no text


def read_office(
    found: AnyFormat, whole: WholeDocument, path: Path, options: ReadOptions
) -> FileContents:
    document = Gathering(path.stat().st_size, options, whole).office_document(path, found)
    contents = single(document, path, document.details["format"])
    contents.notes += _on_embedded([document.details.get(UNREAD_EMBEDDED, "")])
    return contents


def read_mail(
    found: AnyFormat, whole: WholeDocument, path: Path, options: ReadOptions
) -> FileContents:
    return _contents(path, [_family(Held("", path), found, one_line(path.name), options, whole)])


def read_mail_store(
    found: AnyFormat, whole: WholeDocument, path: Path, options: ReadOptions
) -> FileContents:
    skips: list[Skip] = []
    read = partial(_stored_family, one_line(path.name), options.for_another_process(), whole)

    def families() -> Iterator[_Family]:
        mails = enumerate(held_in(path, found, options, Allowance(0), bool), 1)
        with closing(read_ahead(read, mails, lambda m: len(m[1].data()), options.jobs)) as results:
            for result in results:
                if isinstance(result, Skip):
                    skips.append(result)
                else:
                    yield result

    contents = _contents(path, families())
    if not contents.documents:
        raise TartuiError("no mail in it")
    contents.skips = skips
    return contents


def add_pdf_attachments(
    pages: FileContents, whole: WholeDocument, path: Path, options: ReadOptions
) -> None:
    """The files that are embedded in a PDF follow its pages, attached to the first."""
    first = pages.documents[0]
    if UNREAD_EMBEDDED not in first.details:
        return
    names, count = first.details[UNREAD_EMBEDDED], len(pages.documents)
    try:
        gathering = Gathering(path.stat().st_size, options, whole)
        attached = _contents(path, [list(gathering.pdf_attachments(path, first))])
    except (TartuiError, OSError) as error:  # which must not cost the PDF its pages
        cause = cause_of(error) if isinstance(error, OSError) else error
        first.details[UNREAD_EMBEDDED] = f"{names} ({cause})"
    else:
        pages.documents = [*pages.documents, *attached.documents]
        pages.labels += attached.labels
        pages.columns += attached.columns
        pages.notes += attached.notes
        pages.without_text = {count + at: cause for at, cause in attached.without_text.items()}
    pages.notes += _on_embedded([first.details.get(UNREAD_EMBEDDED, "")])


def _stored_family(
    store: str, options: ReadOptions, whole: WholeDocument, mail: tuple[int, Held]
) -> _Family | Skip:
    number, held = mail
    id = f"{store}#{number}"
    try:
        family = _family(held, Format.MAIL, id, options, whole)
    except TartuiError as error:
        if held.line:
            return Skip(held.line, f"a message ({error})")
        family = [(_unread_mail(held, id), f"{held.name} ({error})")]
    if folder := held.name.rpartition("/")[0]:
        family[0][0].details["folder"] = folder
    return family


def _family(
    held: Held, found: AnyFormat, id: str, options: ReadOptions, whole: WholeDocument
) -> _Family:
    if held.problem:
        raise TartuiError(held.problem)
    content = held.data()
    mail, native = open_mail(content, found), Native(held.name, Held("", content).digest())
    return list(Gathering(len(content), options, whole).family(mail, native, id))


def _unread_mail(held: Held, id: str) -> Document:
    """It stands for a mail that a person must look up in the store."""
    native = Native(held.name, "" if held.problem else held.digest())
    return Document(
        id, held.name, "", kind=Kind.MAIL, text_state=TextState.UNREADABLE, native=native
    )


def _contents(path: Path, families: Iterable[_Family]) -> FileContents:
    documents, columns, unread, embedded = Spool(), dict[str, str](), {}, []
    file = one_line(path.name)
    for family in families:
        for document, cause in family:
            document.file = file
            if cause:
                unread[len(documents)] = cause
            if UNREAD_EMBEDDED in document.details:
                embedded.append(f"{document.details[UNREAD_EMBEDDED]} in {document.title}")
            documents.append(document)
            columns |= document.fields
    contents = FileContents(documents, [None] * len(documents), "mail", list(columns))
    contents.without_text, contents.notes = unread, _on_embedded(embedded)
    return contents


def _on_embedded(unread: list[str]) -> list[str]:
    return [f"embedded and not read: {first_few(unread, 3)}"] if any(unread) else []
