"""What each kind of container holds, under the names that custody paths are made of."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from tartui.ingest.archive import Allowance, unpack
from tartui.ingest.containers.held import Held, Wanted
from tartui.ingest.mail.mbox import mbox_messages
from tartui.ingest.mail.parts import Mail, parse_mail
from tartui.ingest.recognition import AnyFormat, Format
from tartui.model.read_options import ReadOptions

MAILS = (Format.MAIL,)
MAIL_STORES = (Format.MBOX,)


def open_mail(data: bytes, found: AnyFormat) -> Mail:
    return parse_mail(data)


def held_in(
    path: Path, found: AnyFormat, options: ReadOptions, allowance: Allowance, wanted: Wanted
) -> Iterator[Held]:
    """The files of an archive, the mails of a store, or the attachments of a mail."""
    if found is Format.ZIP:
        with tempfile.TemporaryDirectory() as folder:
            for member in unpack(path, Path(folder), allowance, wanted):
                yield Held(member.name, member.path, member.problem)
                member.path.unlink(missing_ok=True)
    elif found is Format.MBOX:
        for number, (line, content) in enumerate(mbox_messages(path, options), 1):
            if wanted(name := f"{number}.eml"):
                yield Held(name, content, line=line)
    elif found in MAILS:
        attached = open_mail(path.read_bytes(), found).attached
        yield from (Held(each.place, each.content) for each in attached if wanted(each.place))
