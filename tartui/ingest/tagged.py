"""Records written as a tag and a value on each line, as in RIS and its relatives."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tartui.errors import TartuiError
from tartui.ingest.field_names import names_in
from tartui.ingest.plain import open_text
from tartui.ingest.reading import Reading, ReadOptions, Skip
from tartui.ingest.records import Cells, Source, read_references
from tartui.text import clean

_OUTSIDE = "outside any record"


@dataclass(frozen=True)
class Dialect:
    """`line` has groups for the tag and the value. A record has each of `openers` once."""

    kind: str
    line: re.Pattern[str]
    openers: tuple[str, ...]
    closer: str = ""
    listing: tuple[str, ...] = ()  # tags whose untagged further lines are items, not wrapping
    ignored: tuple[str, ...] = ()  # tags of the file, not of a record


def read_tagged(path: Path, options: ReadOptions, dialect: Dialect) -> Reading:
    source = Source(path, dialect.kind)
    with open_text(path, options) as file:
        records = _Splitter(dialect, source).records(file)
        return read_references(records, source, dialect.kind, options)


class _Splitter:
    def __init__(self, dialect: Dialect, source: Source) -> None:
        self._dialect, self._source = dialect, source
        names = names_in(dialect.kind)
        self._texts, self._content = names["text"], {*names["title"], *names["text"]}
        self._parts: dict[str, list[str]] = {}
        self._lines: list[int] = []

    def records(self, lines: Iterable[str]) -> Iterator[Cells]:
        dialect, parts = self._dialect, self._parts
        tag = first_tag = ""
        after_gap, number, found = False, 0, False
        for number, line in enumerate(lines, 1):
            match = dialect.line.match(line.lstrip("\ufeff"))  # files get joined end to end
            if match is None:
                if not (value := line.strip()):
                    after_gap = True
                    continue
                if parts:
                    parts[tag] += [self._joint(tag, after_gap), value]
                    self._lines.append(number)
                else:
                    self._source.skips.append(Skip(number, _OUTSIDE))
            elif match[1] not in dialect.ignored:
                new, value = match[1], (match[2] or "").strip()
                first_tag = first_tag or new
                if new == dialect.closer or self._opens(new, first_tag, after_gap):
                    for record in self._close():
                        found = True
                        yield record
                if new != dialect.closer:
                    tag = new
                    parts.setdefault(tag, []).extend(("\n", value))
                    self._lines.append(number)
            after_gap = False
        for record in self._close():
            found = True
            yield record
            if dialect.closer:
                self._source.notes.append(
                    f"line {number}: the last record has no {dialect.closer} line. It is kept, "
                    "but the file may be cut short"
                )
        if not found:
            raise TartuiError("no records in it")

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
        return "\n" if self._dialect.kind == "ris" and tag in self._texts and ends_sentence else " "

    def _is_stray(self) -> bool:
        return self._parts.keys().isdisjoint((*self._dialect.openers, *self._content))

    def _close(self) -> list[Cells]:
        """The record so far, if it is one."""
        joined = ((tag, clean("".join(parts)).strip()) for tag, parts in self._parts.items())
        records = [] if self._is_stray() else [{tag: cell for tag, cell in joined if cell}]
        if not records:
            self._source.skips += [Skip(line, _OUTSIDE) for line in self._lines]
        self._parts.clear()
        self._lines.clear()
        return records
