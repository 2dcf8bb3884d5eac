"""A JSON object as named cells: its own keys, and the nested fields that have a role."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from tartui.ingest.records.builder import Cells
from tartui.model.text import clean, one_line

_NAME_KEYS = ("name", "literal", "display_name", "fullName")
_column = lru_cache(maxsize=1000)(one_line)


def flattened(record: dict[str, Any], paths: Iterable[str]) -> dict[str, Any]:
    """With a key for each of the paths that leads to something."""
    if {dict, list}.isdisjoint(map(type, record.values())):
        return record
    record = _restored(record)
    inner = (path for path in paths if path.partition(".")[0] in record)
    return record | {path: found for path in inner if (found := values_at(record, path))}


def cells_of(record: dict[str, Any]) -> Cells:
    """Nested values stay JSON, under their outermost key."""
    cells = ((key, clean(_written(value)).strip()) for key, value in record.items())
    return {_column(key): cell for key, cell in cells if cell}


def values_at(record: dict[str, Any], path: str) -> list[Any]:
    """What a path such as "authors.name" leads to, through each item of a list on the way."""
    values: list[Any] = [record]
    for key in path.split("."):
        found = (value.get(key) for value in values if isinstance(value, dict))
        values = [item for each in found for item in (each if isinstance(each, list) else [each])]
    return [value for value in values if value is not None]


def nested_texts(record: dict[str, Any], prefix: str = "") -> Iterator[str]:
    """The paths of the nested fields that hold several words."""
    for key, value in record.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and prefix.count(".") < 5:
            yield from nested_texts(inner, f"{prefix}{key}.")
        elif prefix and isinstance(inner, str) and (" " in inner or not inner.isascii()):
            yield prefix + key


def _restored(record: dict[str, Any]) -> dict[str, Any]:
    """OpenAlex gives an abstract as the places of each word."""
    if isinstance(index := record.get("abstract_inverted_index"), dict):
        places = [
            (float(place), word)
            for word, listed in index.items()
            if isinstance(listed, list)
            for place in listed
            if str(place).removesuffix(".0").isdecimal() and len(str(place)) < 10  # as saved again
        ]
        record["abstract"] = " ".join(word for _, word in sorted(places))
        del record["abstract_inverted_index"]
    return record


def _written(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(_item(item) for item in value if item is not None)
    if isinstance(value, dict) and isinstance(dates := value.get("date-parts"), list):
        parts = dates[0] if dates and isinstance(dates[0], list) else []
        return "-".join(str(part).zfill(2) for part in parts if part)
    if type(value) is int:  # common, and slow to write as JSON
        return str(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _item(item: Any) -> str:
    """An item of a list. People and keywords are often objects."""
    if isinstance(item, dict):
        texts = {key: value for key, value in item.items() if isinstance(value, str) and value}
        family = " ".join(texts[k] for k in ("non-dropping-particle", "family") if k in texts)
        given = " ".join(texts[k] for k in ("given", "dropping-particle") if k in texts)
        named = next((texts[key] for key in _NAME_KEYS if key in texts), "")
        if name := ", ".join(filter(None, (family, given))) or named:
            return name
    return item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
