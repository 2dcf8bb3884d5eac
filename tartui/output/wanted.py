"""The list of records whose full texts are still wanted, for a library or a reference manager."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from tartui.model.document import Document
from tartui.output.destination import TABLE_SUFFIXES, replacing, write_table
from tartui.output.export import check_export
from tartui.output.filling import filled_in
from tartui.output.provenance import Provenance
from tartui.output.writers.ris import write_citations
from tartui.store.documents.rows import whole_documents
from tartui.store.project import Project

_DETAILS = ("year", "volume", "issue", "pages", "issn", "pmid", "doi")
_COLUMNS = ("id", "title", "authors", "source", *_DETAILS, "url")


def write_wanted(project: Project, rows: Sequence[int], path: Path) -> int:
    """It goes to outsiders, so it holds no label or note."""
    check_export(project, path, suffixes=(*TABLE_SUFFIXES, ".ris"))
    provenance = Provenance(project, project.count())
    found = whole_documents(project.database, rows)
    records = (filled_in(record, provenance.copies(row)) for row, _, record in found)
    if path.suffix.lower() == ".ris":
        with replacing(path) as draft:
            return write_citations(draft, records)
    return write_table(path, _COLUMNS, map(_cells, records))


def _cells(record: Document) -> dict[str, str]:
    cells = {name: record.details.get(name, "") for name in (*_DETAILS, "url")}
    if cells["doi"]:
        cells["url"] = f"https://doi.org/{quote(cells['doi'])}"
    return cells | {name: getattr(record, name) for name in _COLUMNS[:4]}
