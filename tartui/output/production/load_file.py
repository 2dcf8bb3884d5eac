"""The text files and the DAT file of a volume. Only the fields named here ever leave."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tartui.model.document import FILE_NAME, Document, Kind
from tartui.model.text import one_line
from tartui.model.watching import OnStep
from tartui.output.production.items import Family, VolumeItem
from tartui.output.production.natives import place_in_volume
from tartui.store.custody.places import FILE_KINDS, SEPARATOR
from tartui.store.places import parts_of
from tartui.store.project import Project

FIELDS = (
    "BEGBATES", "ENDBATES", "BEGATTACH", "ENDATTACH", "PARENTBATES", "CUSTODIAN", "ALLCUSTODIANS",
    "FROM", "TO", "CC", "BCC", "SUBJECT", "TITLE", "AUTHOR", "DATE", "FILENAME", "MESSAGEID",
    "SHA256", "WITHHELD", "TEXTPATH", "NATIVEPATH",
)  # fmt: skip
_HEADERS = {"FROM": "From", "TO": "To", "CC": "Cc", "BCC": "Bcc", "MESSAGEID": "Message-ID"}
_QUOTE, _DELIMITER = "þ", "\x14"


def write_load_file(
    path: Path,
    project: Project,
    families: Sequence[Family],
    withheld: Mapping[int, str],
    on_step: OnStep,
) -> None:
    """A withheld member of a family keeps its number, and nothing else."""
    items = [(family, item) for family in families for item in family]
    with path.open("w", encoding="utf-8-sig", newline="\r\n") as file:
        file.write(_line({name: name for name in FIELDS}))
        for position, (family, item) in enumerate(items):
            on_step("Text", position, len(items))
            cells = dict(_numbers(family, item))
            if all(row in withheld for row in item.rows):
                text, cells["WITHHELD"] = f"{item.number} is withheld.", "Document"
            else:
                documents = [project.document(row) for row in item.rows]
                texts = (
                    f"[Page {each.page} is withheld.]" if row in withheld else each.text_in_file
                    for row, each in zip(item.rows, documents, strict=True)
                )
                text = "\n\f".join(texts)
                cells |= _about(item, documents[0])
                if any(row in withheld for row in item.rows):
                    cells["WITHHELD"] = "Pages"
                elif item.no_native and item.originals:
                    cells["WITHHELD"] = "Native"
            place = place_in_volume("TEXT", position, f"{item.number}.txt")
            (path.parent / place).parent.mkdir(parents=True, exist_ok=True)
            (path.parent / place).write_text(text, encoding="utf-8", newline="\r\n")
            for name, own in (("TEXTPATH", place), ("NATIVEPATH", item.native)):
                cells[name] = own.replace("/", "\\")
            file.write(_line(cells))


def _line(cells: Mapping[str, str]) -> str:
    values = (one_line(cells.get(name, "")).replace(_QUOTE, 2 * _QUOTE) for name in FIELDS)
    return _DELIMITER.join(f"{_QUOTE}{value}{_QUOTE}" for value in values) + "\n"


def _numbers(family: Family, item: VolumeItem) -> Iterator[tuple[str, str]]:
    yield from (("BEGBATES", item.number), ("ENDBATES", item.number))
    yield from (("BEGATTACH", family[0].number), ("ENDATTACH", family[-1].number))
    yield "PARENTBATES", item.parent.number if item.parent else ""


def _about(item: VolumeItem, document: Document) -> dict[str, str]:
    own = next((name for each in item.holdings for name in each.custodians), "")
    cells = {"CUSTODIAN": own, "ALLCUSTODIANS": SEPARATOR.join(item.custodians)}
    if item.native:
        cells["SHA256"] = item.originals[0].digest
    if item.originals or item.kind in FILE_KINDS:
        path = document.details.get(FILE_NAME) or (item.originals and item.originals[0].path)
        cells["FILENAME"] = "".join(parts_of((path or "").replace("\\", "/"))[-1:])
    if item.kind is Kind.PAGE:  # whose title may come from a heading on another page
        return cells
    cells["DATE"] = document.date
    if item.kind is Kind.MAIL:
        headers = {name: document.fields.get(header, "") for name, header in _HEADERS.items()}
        return cells | headers | {"SUBJECT": document.title}
    return cells | {"TITLE": document.title, "AUTHOR": document.authors}
