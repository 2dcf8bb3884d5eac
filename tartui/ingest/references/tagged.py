"""Records written as a tag and a value on each line, as in RIS and its relatives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.records.builder import Cells, RecordFile, read_fields
from tartui.ingest.records.columns import Roles, find_roles
from tartui.ingest.records.field_names import names_in
from tartui.ingest.references.dialects import Dialect
from tartui.ingest.text.encodings import open_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import clean, one_line

_OUTSIDE = "outside any record"
_OPENING = 100_000
# How a record begins in the formats whose files get joined by mistake.
_FIRST_LINE = re.compile(
    r"\ufeff?(?:(?P<ris>TY  - )|(?P<medline>PMID- *\d)|(?P<enw>%0 \w)|(?P<wos>PT [A-Z]$))"
)


def read_tagged(dialect: Dialect, path: Path, options: ReadOptions) -> FileContents:
    with open_text(path, options) as file:
        dialect, roles = _fitted(dialect, file.read(_OPENING).split("\n"), options)

    def records(record_file: RecordFile) -> Iterator[Cells]:
        with open_text(path, options) as file:
            yield from _Splitter(dialect, roles, record_file).records(file)

    return read_fields(records, RecordFile(path, dialect.format, options), dialect.vocabulary)


def _fitted(dialect: Dialect, opening: list[str], options: ReadOptions) -> tuple[Dialect, Roles]:
    """The dialect with what only the file can tell, and the tags of each role."""
    tags = list(dict.fromkeys(match[1] for line in opening if (match := dialect.line.match(line))))
    roles = names_in(dialect.vocabulary) if dialect.vocabulary else find_roles(tags, options)
    titles = roles.get("title", [])
    if dialect.loose_line and {*dialect.openers, *titles[:2]}.isdisjoint(tags):
        dialect = replace(dialect, line=dialect.loose_line)
    return replace(dialect, openers=dialect.openers or (*tags[:1], *titles[:1])), roles


class _Splitter:
    def __init__(self, dialect: Dialect, roles: Roles, record_file: RecordFile) -> None:
        self._dialect, self._record_file = dialect, record_file
        self._texts = roles.get("text", [])
        self._content = {*roles.get("title", ()), *self._texts}
        self._parts: dict[str, list[str]] = {}
        self._lines: list[int] = []
        self._has_records = False
        self._foreign_line = 0  # where another format seems to begin in the open record

    def records(self, lines: Iterable[str]) -> Iterator[Cells]:
        dialect, parts = self._dialect, self._parts
        tag = first_tag = ""
        after_gap, number = False, 0
        for number, line in enumerate(lines, 1):
            if (start := _FIRST_LINE.match(line)) and start.lastgroup != dialect.format:
                self._foreign_line = self._foreign_line or number
                if not (parts and dialect.closer):
                    self._refuse_other_format()
            match = dialect.line.match(line.lstrip("\ufeff"))  # files get joined end to end
            if match is None:
                if not (value := line.strip()) or (dialect.filler and dialect.filler.match(line)):
                    after_gap = True
                    continue
                if parts:
                    parts[tag] += [self._joint(tag, after_gap), value]
                    self._lines.append(number)
                else:
                    self._record_file.skips.append(Skip(number, _OUTSIDE))
            elif match[1] not in dialect.ignored:
                new, value = match[1], (match[2] or "").strip()
                first_tag = first_tag or new
                if new == dialect.closer:  # before its closer, a record may quote anything
                    self._foreign_line = 0
                if new == dialect.closer or self._opens(new, first_tag, after_gap):
                    yield from self._close()
                if new != dialect.closer:
                    tag = new
                    if tag in parts:
                        parts[tag] += "\n", value
                    else:
                        parts[tag] = [value]
                    self._lines.append(number)
            after_gap = False
        for record in self._close():
            yield record
            if dialect.closer:
                self._record_file.notes.append(
                    f"line {number}: the last record has no {dialect.closer} line. It is kept, "
                    "but the file may be cut short"
                )
        if not self._has_records:
            raise TartuiError("no records in it")

    def _refuse_other_format(self) -> None:
        if number := self._foreign_line:
            raise TartuiError(
                f"line {number}: records in another format begin. Add them as another file"
            )

    def _opens(self, tag: str, first_tag: str, after_gap: bool) -> bool:
        dialect, parts = self._dialect, self._parts
        if tag in dialect.openers and tag in parts:
            return True
        if dialect.closer:  # stray tags between records are not the next record's
            return tag in dialect.openers and (after_gap or self._content.isdisjoint(parts))
        return after_gap and tag in (dialect.openers[0], first_tag) and not self._is_stray()

    def _joint(self, tag: str, after_gap: bool) -> str:
        if tag in self._dialect.listing or after_gap:
            return "\n"
        # In RIS, a line of an abstract that ends a sentence mostly ends a paragraph too.
        ends_sentence = self._parts[tag][-1].endswith((".", "?", "!", ":"))
        return (
            "\n" if self._dialect.format == "ris" and tag in self._texts and ends_sentence else " "
        )

    def _is_stray(self) -> bool:
        return self._parts.keys().isdisjoint((*self._dialect.openers, *self._content))

    def _close(self) -> Iterator[Cells]:
        """The record so far, if it is one."""
        self._refuse_other_format()
        if self._is_stray():
            self._record_file.skips += [Skip(line, _OUTSIDE) for line in self._lines]
        else:
            self._has_records = True
            cells = {tag: clean("".join(parts)).strip() for tag, parts in self._parts.items()}
            if not self._dialect.vocabulary:  # and its labels may be anything
                cells = {one_line(tag): cell for tag, cell in cells.items()}
            yield {tag: cell for tag, cell in cells.items() if cell}
        self._parts.clear()
        self._lines.clear()
