"""Any Office file as one text. This runs in a guarded process."""

from collections.abc import Callable
from pathlib import Path

from tartui.ingest.archive import member_names, open_archive
from tartui.ingest.containers.held import Held
from tartui.ingest.office.compound import unwrapped
from tartui.ingest.office.old_formats import OldFormat, old_office_text
from tartui.ingest.office.open_document import open_document_text
from tartui.ingest.office.package import Package
from tartui.ingest.office.pictures import add_pictures
from tartui.ingest.office.rtf import rtf_text
from tartui.ingest.office.sheets import sheets_text
from tartui.ingest.office.slides import slides_text
from tartui.ingest.office.text import OfficeText
from tartui.ingest.office.word import word_text
from tartui.ingest.recognition import Format
from tartui.model.errors import DAMAGED
from tartui.model.text import clean

_OLD: dict[Format, OldFormat] = {
    Format.OLD_WORD: "doc",
    Format.OLD_SLIDES: "ppt",
    Format.WORKBOOK: "xls",
}
_PACKAGES = {Format.WORD: word_text, Format.SLIDES: slides_text}


def office_text(job: tuple[Path, Format], beat: Callable[[], None]) -> OfficeText:
    path, found = job
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if found is Format.RTF:
        office = rtf_text(path.read_bytes(), beat)
    elif not is_zip:
        office = old_office_text(path, _OLD[found])
    elif found is Format.WORKBOOK and "content.xml" not in member_names(path):
        office = sheets_text(path, beat)
    else:
        with open_archive(path) as archive:
            office = _PACKAGES.get(found, open_document_text)(Package(archive))
    office.text = clean(office.text).strip()
    office.embedded = [file for held in office.embedded for file in _files(held)]
    add_pictures(office, path, beat)
    return office


def _files(held: Held) -> list[Held]:
    is_object = not held.problem and (held.name.endswith(".bin") or held.name.startswith("Object "))
    try:
        return unwrapped(held) if is_object else [held]
    except (OSError, ValueError):  # as olefile reports damage
        return [held._replace(problem=DAMAGED)]
