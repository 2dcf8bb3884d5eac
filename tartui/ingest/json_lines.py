"""JSON Lines, and JSON that is a list of records."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tartui.errors import TartuiError
from tartui.ingest.plain import open_text
from tartui.ingest.reading import Reading, ReadOptions, Skip
from tartui.ingest.records import Cells, Source, read_columns
from tartui.text import clean, one_line

MAX_KEYS = 10_000
_NOT_JSON = "what is not a JSON object"


def read_json_lines(path: Path, options: ReadOptions) -> Reading:
    source = Source(path, "jsonl")
    keys: dict[str, Any] = {}
    for record in _objects(path, options, []):  # a first pass finds the columns
        keys |= record
        if len(keys) > MAX_KEYS:
            raise TartuiError(f"over the limit of {MAX_KEYS:,} different keys")
    if not keys:
        raise TartuiError("no JSON object in it. It should hold one on each line")
    names = {key: one_line(key) for key in keys}
    records = (_cells(record, names) for record in _objects(path, options, source.skips))
    return read_columns(records, source, list(dict.fromkeys(names.values())), options, False)


def _objects(path: Path, options: ReadOptions, skips: list[Skip]) -> Iterator[dict[str, Any]]:
    with open_text(path, options) as file:
        opening = next((line for line in file if line.strip()), "")
        is_alone = not any(line.strip() for line in file)
        file.seek(0)
        parsed = _parsed(opening)
        is_line = isinstance(parsed, dict) and (
            path.suffix.lower() in (".jsonl", ".ndjson") or not (is_alone and _inner(parsed))
        )
        if not is_line and opening.lstrip()[:1] in ("[", "{"):
            text = file.read()
            if (whole := _values(text)) is not None:
                yield from _listed(whole, skips)
                return
            file.seek(0)
        for number, line in enumerate(file, 1):
            if isinstance(record := _parsed(line), dict):
                yield _restored(record)
            elif line.strip():
                if not line.endswith("\n") and line.lstrip().startswith("{"):
                    raise TartuiError(f"line {number}: incomplete JSON. The file may be cut short")
                skips.append(Skip(number, _NOT_JSON))


def _parsed(line: str) -> Any:
    try:
        return json.loads(line.lstrip("\ufeff").rstrip().removesuffix(","), strict=False)
    except (ValueError, RecursionError):
        return None


def _values(text: str) -> list[Any] | None:
    """The records of one JSON value, or of indented ones in a row; None if it is neither."""
    decoder, values, end = json.JSONDecoder(strict=False), [], 0
    try:
        while (start := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
            value, end = decoder.raw_decode(text, start)
            values += value if isinstance(value, list) else [value]
    except RecursionError as error:
        raise TartuiError("its JSON is nested too deeply") from error
    except ValueError as error:
        if text.lstrip()[0] == "[" or text.lstrip().startswith("{\n"):
            raise TartuiError(f"broken JSON, or cut short: {error}") from error
        return None
    return (len(values) == 1 and _inner(values[0])) or values


def _inner(value: Any, depth: int = 0) -> list[Any]:
    """The records in a service's answer, such as {"message": {"items": [...]}}."""
    if not isinstance(value, dict) or any(value.get(key) for key in ("title", "text", "abstract")):
        return []
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    lists += [_inner(v, depth + 1) for v in value.values() if depth < 2]
    return max(lists, key=len, default=[])


def _listed(values: list[Any], skips: list[Skip]) -> Iterator[dict[str, Any]]:
    for number, value in enumerate(values, 1):
        if isinstance(value, dict):
            yield _restored(value)
        else:
            skips.append(Skip(number, f"{_NOT_JSON} (counting items, not lines)"))


def _restored(record: dict[str, Any]) -> dict[str, Any]:
    """OpenAlex gives an abstract as the places of each word."""
    if isinstance(index := record.get("abstract_inverted_index"), dict):
        places = [
            (place, word)
            for word, listed in index.items()
            if isinstance(listed, list)
            for place in listed
            if isinstance(place, int)
        ]
        record["abstract"] = " ".join(word for _, word in sorted(places))
        del record["abstract_inverted_index"]
    return record


def _cells(record: dict[str, Any], names: dict[str, str]) -> Cells:
    cells = ((names[key], clean(_written(value)).strip()) for key, value in record.items())
    return {name: cell for name, cell in cells if cell}


def _written(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(_name(item) for item in value if item is not None)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _name(item: Any) -> str:
    """An item of a list. CSL and Crossref give people as objects."""
    if isinstance(item, dict):
        parts = [item.get(key) for key in ("family", "given", "name", "literal")]
        if name := ", ".join(part for part in parts if isinstance(part, str)):
            return name
    return item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
