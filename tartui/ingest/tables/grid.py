"""Rows of cells, from delimited text or a sheet, as records under the header among them."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, islice

from tartui.ingest.contents import Skip, listed
from tartui.ingest.records.builder import Cells, RecordFile
from tartui.ingest.records.columns import Roles, check_roles, distinct_names, find_roles, name_key
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

Row = tuple[int, list[str]]
Fit = Callable[[list[str]], int]

_EARLY_ROWS, _LATE_ROWS = 100, 2_000  # that hold something, and may be the header
_GOOD_FIT = 2
_LONGEST_NAME = 100
_TOTAL = re.compile(
    r"\W*(?:(?:grand|sub)\W?)?(?:totals?|totale|totaal|sum|summe|gesamt(?:summe|ergebnis)?|"
    r"合计|合計|总计|합계|итого)(?:\W+(?:records|rows|count|general|général|n))?[\W\d_]*",
    re.IGNORECASE,
)


def header_fit(options: ReadOptions) -> Fit:
    """How much a row is like the header of a table of documents: 0 if not at all."""

    def fit(names: list[str]) -> int:
        roles = find_roles(names, options)
        return len({c[0] for c in roles.values()}) if "title" in roles or "text" in roles else 0

    return fit


def header_rank(row: Row, fit: Fit) -> tuple[int, int, int]:
    """The row that fits best is the header; the earlier row and then the wider win a tie."""
    line, names = row
    filled = list(filter(None, names))
    merit = fit(filled)
    return (merit, -line, len(names)) if merit else (0, min(len(filled), 2), -line)


def header_among(rows: Iterable[Row], fit: Fit, far: bool = True) -> Row | None:
    """None if no row holds anything. `far` looks further down if no early row fits well."""
    named = (
        (line, [one_line(cell[:1000]) if cell else "" for cell in cells]) for line, cells in rows
    )
    filled = (row for row in named if any(row[1]))
    early = list(islice(filled, _EARLY_ROWS))
    if not early:
        return None
    best = max(early, key=lambda row: header_rank(row, fit))
    if far and not fits_well(best, fit):
        late = islice(filled, _LATE_ROWS - _EARLY_ROWS)
        return next((row for row in late if _are_names(row[1]) and fits_well(row, fit)), best)
    return best


def fits_well(header: Row, fit: Fit) -> bool:
    return header_rank(header, fit)[0] >= _GOOD_FIT


def _are_names(cells: list[str]) -> bool:
    """Unlike a record whose type is "Article" and whose source is "Journal"."""
    filled = list(filter(None, cells))
    return len(filled) > 1 and not any(
        len(cell) > _LONGEST_NAME or cell.isdigit() for cell in filled
    )


def check_header(names: list[str], options: ReadOptions) -> None:
    try:
        check_roles(names, find_roles(names, options), options)
    except TartuiError as error:
        where = f"The header must be among the first {_LATE_ROWS:,} rows"
        raise TartuiError(f"{error}. {where}") from error


def trimmed(cells: list[str], least: int = 0) -> list[str]:
    """Without the empty cells at its end, of which there may be thousands, down to `least`."""
    if len(cells) <= least or cells[-1]:
        return cells
    last = next(filter(None, reversed(cells)), None)
    end = len(cells) - cells[::-1].index(last) if last else 0
    return cells[: max(end, least)]


def rows_under(header: Row, rows: Iterable[Row], skips: list[Skip]) -> Iterator[Row]:
    """The cleaned rows that hold something, without empty cells past the header's last name."""
    header_line, names = header[0], trimmed(header[1])
    keys, width = trimmed([name_key(name) for name in names]), len(names)
    longest = max(map(len, names)) + 10  # of a header that is repeated in another spelling
    folded = [name.casefold() for name in names]
    for line, raw in rows:
        cells = [cell and clean(cell).strip() for cell in trimmed(raw)]
        if line == header_line or not (length := max(map(len, cells), default=0)):
            continue
        if line < header_line:
            skips.append(Skip(line, "above the header"))
        elif length <= longest and trimmed(list(map(name_key, cells))) == keys:
            skips.append(Skip(line, "a repeated header"))
        elif length <= _LONGEST_NAME and _is_other_header(cells, folded):
            raise TartuiError(
                f"line {line}: a second header, with other columns. Add its rows as another file"
            )
        else:
            cells = trimmed(cells)
            yield line, cells + [""] * (min(len(raw), width) - len(cells))


def _is_other_header(cells: list[str], names: list[str]) -> bool:
    """As where two exports were stacked: mostly the header's names, but in other places."""
    filled = {place: cell.casefold() for place, cell in enumerate(cells) if cell}
    known = {place: cell for place, cell in filled.items() if cell in names}
    has_moved = any(names[place : place + 1] != [cell] for place, cell in known.items())
    return has_moved and len({*known.values()}) > 1 and 2 * len(known) >= len(filled)


def records_in(
    header: Row, rows: Iterable[Row], record_file: RecordFile, delimiter: str = ""
) -> Iterator[Cells]:
    """Without a delimiter the rows are a sheet's, in which no cell can have shifted."""
    names, named = distinct_names(header[1]), len(trimmed(header[1]))
    roles, width = find_roles(names[:named], record_file.options), len(names)
    content = [roles[role][0] for role in ("text", "title") if role in roles]
    short, long, count, skips = [], [], 0, record_file.skips
    for line, cells in _above_totals(rows_under(header, rows, skips), skips):
        if not any(cells[:named]):
            skips.append(Skip(line, "a stray cell beside the table"))
            continue
        if not delimiter:
            names += (f"column_{n}" for n in range(len(names) + 1, len(cells) + 1))
        if delimiter and len(cells) > width:
            long.append((line, len(cells)))
            record = _overlong(names, cells, content[0], roles, delimiter)
        else:
            record = dict(compress(zip(names, cells, strict=False), trimmed(cells)))
        if record.keys().isdisjoint(content) and _is_remark(cells):
            skips.append(Skip(line, "a remark between records"))
            continue
        if delimiter and len(cells) < named:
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
        record_file.notes.append(
            f"more cells than the header, joined to the text and unlabelled: {at}"
        )
    if short:
        at = listed("line", short)
        record_file.notes.append(f"fewer cells than the header, the rest taken as empty: {at}")


def _above_totals(rows: Iterable[Row], skips: list[Skip]) -> Iterator[Row]:
    """Without the rows at the end that say "Total" and hold numbers. Earlier ones may be titles."""
    held: list[Row] = []
    for row in rows:
        filled = filter(None, row[1])
        if _TOTAL.fullmatch(next(filled)) and not any(map(str.isalpha, "".join(filled))):
            held.append(row)
            continue
        if held:
            yield from held
            held = []
        yield row
    skips += (Skip(line, "a row of totals") for line, _ in held)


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
    total = _TOTAL.fullmatch(cells[0]) is not None
    return heading or total or not any(character.isalnum() for character in "".join(cells))
