"""A file that lists the relevant documents, as `file,page` rows or as ids."""

from collections.abc import Callable, Sequence
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from tartui.ingest.contents import listed
from tartui.ingest.records.columns import listed_columns, name_key
from tartui.ingest.records.labels import column_labels
from tartui.ingest.tables.delimited import read_cells
from tartui.ingest.text.encodings import decode
from tartui.model.document import Decision, Document
from tartui.model.errors import TartuiError
from tartui.model.lists import spelling

_KEYS = {"filename": "file", "pdf": "file", "pagenumber": "page"}


def _keys(names: list[str]) -> list[str]:
    return [_KEYS.get(name_key(name), name_key(name)) for name in names]


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()  # macOS may store accents apart from their letters


def read_label_list(
    path: Path, documents: Sequence[Document], tell: Callable[[str], None]
) -> list[Decision | None]:
    """Listed documents are relevant, unless a `label` column says otherwise; the rest are not."""
    try:
        return _read(path, documents, tell)
    except TartuiError as error:
        raise TartuiError(f"{path}: {error}") from error


def _read(
    path: Path, documents: Sequence[Document], tell: Callable[[str], None]
) -> list[Decision | None]:
    header, rows = read_cells(decode(path), lambda n: len({"file", "page", "id"} & {*_keys(n)}))
    keys = _keys(header)
    if not {"file", "page"} <= set(keys) and "id" not in keys:
        raise TartuiError(
            f"needs the columns file and page, or id. It has: {listed_columns(header)}"
        )
    files = {_folded(document.file) for document in documents}
    wanted, elsewhere = [], []
    for line, cells in rows:
        record = dict(zip(keys, cells, strict=True))
        name = record.get("id", "")
        if "file" in record and "page" in record:
            file = PureWindowsPath(record["file"]).name
            if _folded(file) not in files:  # one list may serve several datasets
                elsewhere.append(line)
                continue
            name = f"{file}#{spelling(record['page'])}"
        wanted.append((line, name, record.get("label", "1")))
    given, unclear = column_labels([cell for _, _, cell in wanted], "label")
    if unclear and not any(given):
        raise TartuiError("its column 'label' should hold 1 for relevant and 0 for irrelevant")
    exact = {document.id: row for row, document in enumerate(documents)}
    folded = {_folded(document_id): row for document_id, row in exact.items()}
    labels: list[Decision | None] = [Decision.IRRELEVANT] * len(documents)
    for (line, name, _), label in zip(wanted, given, strict=True):
        row = exact.get(name, folded.get(_folded(name)))
        if row is None:
            raise TartuiError(f"line {line}: {name} is not among the documents")
        labels[row] = label
    if elsewhere:
        tell(f"{path}: skipped {listed('line', elsewhere)}, on files that are not in this dataset")
    return labels
