"""Rows of cells, from delimited text or a sheet, as records under the header among them."""

import re
from collections.abc import Callable, Iterable, Iterator

from tartui.errors import TartuiError
from tartui.ingest.columns import Roles, distinct_names, find_roles, name_key
from tartui.ingest.reading import ReadOptions, Skip, listed
from tartui.ingest.records import Cells, Source
from tartui.text import clean

HEADER_ROWS = 100
Row = tuple[int, list[str]]
Fit = Callable[[list[str]], int]

_TOTALS = re.compile(r"(grand|sub)?totals?|sum|summe|gesamt")


def header_fit(options: ReadOptions) -> Fit:
    """How much a row is like the header of a table of documents: 0 if not at all."""

    def fit(names: list[str]) -> int:
        roles = find_roles(names, options)
        return len({c[0] for c in roles.values()}) if "title" in roles or "text" in roles else 0

    return fit


def header_rank(line: int, names: list[str], fit: Fit) -> tuple[int, int, int]:
    """The row that fits best is the header; the earlier row and then the wider win a tie."""
    merit = fit(names)
    return (merit, -line, len(names)) if merit else (0, min(sum(map(bool, names)), 2), -line)


def rows_under(header: Row, rows: Iterable[Row], skips: list[Skip]) -> Iterator[Row]:
    """The cleaned rows that hold something, without empty cells past the header's width."""
    header_line, names = header
    keys, width = [name_key(name) for name in names], len(names)
    longest = max(map(len, names)) + 10  # of a header that is repeated in another spelling
    for line, raw in rows:
        cells = [clean(cell).strip() for cell in raw]
        if line == header_line or not any(cells):
            continue
        while len(cells) > width and not cells[-1]:
            cells.pop()
        if line < header_line:
            skips.append(Skip(line, "above the header"))
        elif max(map(len, cells)) <= longest and list(map(name_key, cells)) == keys:
            skips.append(Skip(line, "a repeated header"))
        else:
            yield line, cells


def records_in(
    header: Row, rows: Iterable[Row], source: Source, options: ReadOptions, delimiter: str = ""
) -> Iterator[Cells]:
    names = distinct_names(header[1])
    roles, width = find_roles(names, options), len(names)
    content = [roles[role][0] for role in ("text", "title") if role in roles]
    short, long, count = [], [], 0
    for line, cells in rows_under(header, rows, source.skips):
        if len(cells) > width:
            long.append((line, len(cells)))
            record = _overlong(names, cells, content[0], roles, delimiter)
        else:
            record = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
        if record.keys().isdisjoint(content) and _is_remark(cells):
            source.skips.append(Skip(line, "a remark between records"))
            continue
        if len(cells) < width:
            short.append(line)
        count += 1
        yield record
    if 2 * len(long) > count:
        raise TartuiError(
            f"line {long[0][0]}: {long[0][1]} cells under a header of {width}. "
            f"Name each column, and put quotes around text that holds {delimiter!r}"
        )
    if long:
        at = listed("line", [line for line, _ in long])
        source.notes.append(f"more cells than the header, joined to the text and unlabelled: {at}")
    if short:
        at = listed("line", short)
        source.notes.append(f"fewer cells than the header, the rest taken as empty: {at}")


def _overlong(names: list[str], cells: list[str], text: str, roles: Roles, delimiter: str) -> Cells:
    """Most likely the text was cut at a delimiter. If not, it still shows all that shifted."""
    start = names.index(text)
    end = start + len(cells) - len(names) + 1
    cells = [*cells[:start], f"{delimiter} ".join(cells[start:end]), *cells[end:]]
    doubtful = roles.get("label", ())
    return {n: cell for n, cell in zip(names, cells, strict=True) if cell and n not in doubtful}


def _is_remark(cells: list[str]) -> bool:
    """Whether a row without title or text is a heading, a total or a rule, and so no record."""
    heading = " " in cells[0] and not any(cells[1:])
    total = _TOTALS.fullmatch(name_key(cells[0])) is not None
    return heading or total or not any(character.isalnum() for character in "".join(cells))
