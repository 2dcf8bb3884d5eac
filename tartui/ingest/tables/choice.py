"""Whether a table in a folder or an archive is an export of records, or one document."""

from collections.abc import Iterable
from pathlib import Path

from tartui.ingest.records.columns import find_roles, name_key, overrides
from tartui.ingest.records.review_tools import EXPORT_COLUMNS, MATCH_COLUMNS
from tartui.model.read_options import Company, ReadOptions

_MAIL = (".eml", ".emlx", ".mbox", ".mbx", ".msg", ".pst", ".ost")
_EXPORTS = (".ris", ".bib", ".bibtex", ".nbib", ".enw", ".ciw", ".isi", ".ovd", ".asreview")
_DOCUMENTS = (
    ".pdf",
    ".doc",
    ".docx",
    ".rtf",
    ".odt",
    ".ppt",
    ".pptx",
    ".odp",
    ".txt",
    ".tif",
    ".tiff",
)
_OF_REFERENCES = {"abstract", "abstractnote", "ab", "doi", "pmid", "nctnumber", "trialid"}
_OF_TEXTS = {"text", "body", "content", "fulltext"}


def company_of(paths: Iterable[Path]) -> Company:
    suffixes = {path.suffix.lower() for path in paths if path.stem.lower() != "readme"}
    if not suffixes.isdisjoint(_MAIL):
        return Company.MAIL
    if not suffixes.isdisjoint(_EXPORTS):
        return Company.EXPORTS
    return Company.TABLES if suffixes.isdisjoint(_DOCUMENTS) else Company.DOCUMENTS


def settled_reading(options: ReadOptions) -> str | None:
    """As `ReadOptions.tables`; None if it depends on the table's columns."""
    names_columns = overrides(options) or options.relevant or options.all_relevant
    return options.tables or (
        "records" if names_columns or options.company is Company.EXPORTS else None
    )


def is_export(header: list[str], is_workbook: bool, options: ReadOptions) -> bool:
    roles, keys = find_roles(header, options).keys(), set(map(name_key, header))
    if EXPORT_COLUMNS.issubset(header) or MATCH_COLUMNS.issubset(header):
        return True
    if roles.isdisjoint({"title", "text"}):
        return False
    of_references = keys & _OF_REFERENCES or {"title", "authors", "source"} <= roles
    if of_references or {"title", "text", "label"} <= roles:
        return True
    if options.company is Company.TABLES:
        return "title" in roles or bool(keys & _OF_TEXTS)
    return not is_workbook and bool(keys & _OF_TEXTS)
