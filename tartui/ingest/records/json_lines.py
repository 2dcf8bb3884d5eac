"""JSON Lines, and JSON that is a list of records."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tartui.ingest.contents import FileContents, Skip
from tartui.ingest.records.builder import RecordFile, header_of, read_columns
from tartui.ingest.records.columns import find_roles, overrides
from tartui.ingest.records.field_names import names_in
from tartui.ingest.records.json_fields import cells_of, flattened, nested_texts
from tartui.ingest.records.json_pages import Unwrapper
from tartui.ingest.text.encodings import open_text
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import one_line

_DECODER = json.JSONDecoder(strict=False)
_NOT_JSON = "what is not a JSON object"
_NOT_AN_ITEM = f"{_NOT_JSON} (counting items, not lines)"


def read_json_lines(path: Path, options: ReadOptions) -> FileContents:
    keys = header_of(_records(RecordFile(path, "jsonl", options)))
    header = list(dict.fromkeys(map(one_line, keys)))
    record_file = RecordFile(path, "jsonl", options)
    records = map(cells_of, _records(record_file))
    return read_columns(records, record_file, header, fixed_columns=False)


def _records(record_file: RecordFile) -> Iterator[dict[str, Any]]:
    options = record_file.options
    unwrapper, count = Unwrapper(options), 0
    paths: list[str] = [name for name in overrides(options).values() if "." in name]
    paths += [path for known in names_in("json").values() for path in known]
    for value, is_alone in _objects(record_file):
        for number, record in enumerate(unwrapper.records(value, is_alone), 1):
            if not isinstance(record, dict):
                record_file.skips.append(Skip(number, _NOT_AN_ITEM))
                continue
            if not count and not {"title", "text"} <= _roles(record, paths, options):
                paths += list(nested_texts(record))[:20]  # for the account to suggest
            count += 1
            yield flattened(record, paths)
    if not count:
        raise TartuiError("no JSON object in it. It should hold one on each line")
    if count < unwrapper.total:
        record_file.notes.append(
            f"holds {count:,} of {unwrapper.total:,} results of the search: add its other pages too"
        )


def _roles(record: dict[str, Any], paths: list[str], options: ReadOptions) -> set[str]:
    return set(find_roles(list(map(one_line, flattened(record, paths))), options))


def _objects(record_file: RecordFile) -> Iterator[tuple[dict[str, Any], bool]]:
    """Each outermost object, and whether it is the whole file."""
    path, skips = record_file.path, record_file.skips
    with open_text(path, record_file.options) as file:
        opening = next((line for line in file if line.strip()), "")
        is_alone = not any(line.strip() for line in file)
        file.seek(0)
        if not isinstance(_parsed(opening), dict) and opening.lstrip()[:1] in ("[", "{"):
            if (values := _values(text := file.read())) is not None:
                is_alone = len(values) == 1 and text.lstrip().startswith("{")
                for number, value in enumerate(values, 1):
                    if isinstance(value, dict):
                        yield value, is_alone
                    else:
                        skips.append(Skip(number, _NOT_AN_ITEM))
                return
            file.seek(0)
        is_alone = is_alone and path.suffix.lower() not in (".jsonl", ".ndjson")
        for number, line in enumerate(file, 1):
            if isinstance(record := _parsed(line), dict):
                yield record, is_alone
            elif line.strip():
                if not line.endswith("\n") and line.lstrip().startswith("{"):
                    raise TartuiError(f"line {number}: incomplete JSON. The file may be cut short")
                skips.append(Skip(number, _NOT_JSON))


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
    except (ValueError, RecursionError):
        return None


def _values(text: str) -> list[Any] | None:
    """The records of one JSON value, or of indented ones in a row; None if it is neither."""
    values, end = [], 0
    try:
        while (start := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
            value, end = _DECODER.raw_decode(text, start)
            values += value if isinstance(value, list) else [value]
    except RecursionError as error:
        raise TartuiError("its JSON is nested too deeply") from error
    except ValueError as error:
        if text.lstrip()[0] == "[" or text.lstrip().startswith("{\n"):
            raise TartuiError(f"broken JSON, or cut short: {error}") from error
        return None
    return values
