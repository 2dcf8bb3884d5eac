"""CSV and TSV files."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tartui.documents import Decision, Document
from tartui.errors import TartuiError
from tartui.ingest.cells import split_rows
from tartui.ingest.columns import check_roles, distinct_names, find_roles, name_key
from tartui.ingest.labels import clear_labels, labels_by_value
from tartui.ingest.plain import decode
from tartui.ingest.reading import Reading, ReadOptions, listed
from tartui.text import clean, counted, one_line

DELIMITERS = ",;\t|"
_HEADER_ROWS = 100
_HEADER_CHARACTERS = 200_000
_NO_DELIMITER = "\x1f"  # a one-column file is not cut at its commas
_PLACEHOLDERS = {"[no abstract available]", "no abstract available", "na", "n/a", "nan", "null"}

Rows = list[tuple[int, list[str]]]


def read_cells(text: str, fit: Callable[[list[str]], int]) -> tuple[list[str], Rows, list[str]]:
    """Header, rows of the header's width, and notes. `fit` says how much a row is like a header."""
    delimiter, header_line, header = _find_header(text[:_HEADER_CHARACTERS], fit)
    width, header_keys = len(header), [name_key(name) for name in header]
    rows: Rows = []
    above, asides, short = [], [], []
    for line, raw in split_rows(text, delimiter):
        cells = [clean(cell).strip() for cell in raw]
        if line == header_line or not any(cells):
            continue
        if line < header_line:
            above.append(line)
        elif any(cells[width:]):
            raise TartuiError(
                f"line {line}: {len(cells)} cells under a header of {width}. "
                f"Put quotes around text that holds {delimiter!r}"
            )
        elif len(cells[0]) <= len(header[0]) + 2 and list(map(name_key, cells)) == header_keys:
            asides.append(line)
        else:
            if len(cells) < width:
                short.append(line)
            rows.append((line, (cells + [""] * (width - len(cells)))[:width]))
    if len(rows) > 1 and short == [rows[-1][0]] and text[-1] not in "\r\n":
        raise TartuiError(f"line {short[0]}: the last row is incomplete. The file may be cut short")
    notes = [
        f"{what}: {listed('line', lines)}"
        for what, lines in [
            ("skipped above the header", above),
            ("skipped a repeated header", asides),
            ("fewer cells than the header, the rest taken as empty", short),
        ]
        if lines
    ]
    return header, rows, notes


def _find_header(opening: str, fit: Callable[[list[str]], int]) -> tuple[str, int, list[str]]:
    """The delimiter and the row that fit best; the earlier row and then the wider win a tie."""
    candidates = []
    for delimiter in DELIMITERS:
        with suppress(TartuiError):  # the opening may end inside a quoted cell
            for line, cells in islice(split_rows(opening, delimiter), _HEADER_ROWS):
                names = [one_line(cell) for cell in cells]
                if any(names):
                    merit = fit(cells)
                    width = sum(map(bool, names))
                    rank = (merit, -line, len(names)) if merit else (0, min(width, 2), -line)
                    candidates.append((rank, delimiter, line, names))
    if not candidates:
        raise TartuiError("no header row. The file may be cut short")
    _, delimiter, line, header = max(candidates, key=lambda candidate: candidate[0])
    return delimiter if len(header) > 1 else _NO_DELIMITER, line, header


def read_table(path: Path, options: ReadOptions) -> Reading:
    def fit(names: list[str]) -> int:
        roles = find_roles(names, options)
        return len(roles) if "title" in roles or "text" in roles else 0

    header, rows, notes = read_cells(decode(path, options.encoding), fit)
    roles = find_roles(header, options)
    check_roles(header, roles, options)
    names = distinct_names(header)
    content = {roles.get("title"), roles.get("text")}
    kept = [
        position
        for position, name in enumerate(header)
        if position not in content and (name or any(cells[position] for _, cells in rows))
    ]

    documents, label_cells, remarks = [], [], []
    file = one_line(path.name)
    for line, cells in rows:
        value = {role: cells[position] for role, position in roles.items()}.get
        title, text = value("title", ""), value("text", "")
        if not title and not text and _is_remark(cells):
            remarks.append(line)
            continue
        documents.append(
            Document(
                id=" ".join(value("id", "").split()),
                title=" ".join(title.split()),
                text="" if len(text) < 30 and text.casefold() in _PLACEHOLDERS else text,
                file=file,
                source=value("source", ""),
                section=value("section", ""),
                date=value("date", ""),
                authors=value("authors", ""),
                fields={names[position]: cells[position] for position in kept if cells[position]},
            )
        )
        label_cells.append(value("label", ""))
    if not documents:
        raise TartuiError("a header but no records")
    if remarks:
        notes.append(f"skipped a remark between records: {listed('line', remarks)}")
    if blank := sum(not document.title and not document.text for document in documents):
        if blank == len(documents):
            raise TartuiError(
                "its title and text columns are empty. Name others with --text-column"
            )
        notes.append(f"{counted(blank, 'record')} with neither title nor text")

    text_column, label_column = (names[roles[r]] if r in roles else "" for r in ("text", "label"))
    labels: list[Decision | None]
    if options.relevant and label_column:
        labels = labels_by_value(label_cells, options.relevant)
    else:
        labels, label_notes = clear_labels(label_cells, label_column)
        notes += label_notes
    columns = [names[position] for position in kept]
    return Reading(documents, labels, "record", columns, text_column, label_column, notes)


def _is_remark(cells: list[str]) -> bool:
    """Whether a row without title or text is a heading, a total or a rule, and so no record."""
    heading = " " in cells[0] and not any(cells[1:])
    total = name_key(cells[0]) in ("total", "totals", "sum", "grandtotal")
    return heading or total or not any(character.isalnum() for character in "".join(cells))
