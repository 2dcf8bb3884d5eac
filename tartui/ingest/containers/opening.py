"""What each kind of container holds, under the names that custody paths are made of."""

from collections.abc import Iterator
from pathlib import Path

from tartui.ingest.archive import Allowance, packed_files
from tartui.ingest.containers.held import Held, Wanted, temporary_file
from tartui.ingest.guard.pool import guarded
from tartui.ingest.mail.mbox import mbox_messages
from tartui.ingest.mail.parts import Mail, parse_mail
from tartui.ingest.outlook.store import stored_mails
from tartui.ingest.recognition import MAILS, AnyFormat, Format
from tartui.model.read_options import ReadOptions


def open_mail(content: bytes, found: AnyFormat) -> Mail:
    if found is Format.MSG:
        from tartui.ingest.outlook.msg import msg_as_mime

        content = guarded.run("Outlook", msg_as_mime, content, size=len(content))
    elif found is Format.TNEF:
        content = _unpacked_winmail(content)
    elif found is Format.APPLE_MAIL:  # its size, the mail, and Apple's notes on it
        size, _, rest = content.partition(b"\n")
        content = rest[: int(size)] if size.strip().isdigit() else content
    return parse_mail(content, _unpacked_winmail)


def _unpacked_winmail(content: bytes) -> bytes:
    from tartui.ingest.outlook.tnef import tnef_as_mime

    return guarded.run("Outlook", tnef_as_mime, content, size=len(content))


def held_in(
    path: Path, found: AnyFormat, options: ReadOptions, allowance: Allowance, wanted: Wanted
) -> Iterator[Held]:
    """The files of an archive or a PDF, the mails of a store, or the attachments of a mail."""
    if found is Format.ZIP:
        for name, extract in packed_files(path, allowance):
            if wanted(name):
                with temporary_file(name) as copy:
                    yield Held(name, copy, extract(copy))
    elif found is Format.MBOX:
        for number, (line, content) in enumerate(mbox_messages(path, options), 1):
            if wanted(name := f"{number}.eml"):
                yield Held(name, content, line=line)
    elif found is Format.PST:
        yield from stored_mails(path, wanted)
    elif found is Format.PDF:
        from tartui.ingest.pdf.pool import files_in_pdf  # slow to load

        files = files_in_pdf(path, options)
        allowance.spend(sum(len(held.data()) for held in files), len(files))
        yield from (held for held in files if wanted(held.name))
    elif found in MAILS:
        attached = open_mail(path.read_bytes(), found).attached
        yield from (Held(each.place, each.content) for each in attached if wanted(each.place))
