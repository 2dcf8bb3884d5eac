"""The records among JSON values, which may be a service's answers that wrap them."""

from functools import lru_cache
from typing import Any

from tartui.ingest.records.columns import find_roles, overrides
from tartui.ingest.records.field_names import names_in
from tartui.ingest.records.json_fields import values_at
from tartui.model.read_options import ReadOptions

_TOTALS = (
    *("meta.count", "message.total-results", "hitCount", "total", "totalCount", "totalHits"),
    *("totalResults", "search-results.opensearch:totalResults", "hits.total.value"),
    "response.numFound",
)
_LISTS = (
    *("items", "results", "records", "entries", "articles"),
    *("documents", "papers", "studies", "data"),
)
_DEPTH = 3


class Unwrapper:
    """Opens one value after another, and notes how many results the search had in all."""

    def __init__(self, options: ReadOptions) -> None:
        chosen = overrides(options)
        self._named = [chosen[role] for role in ("title", "text") if role in chosen]
        self._paths = [*names_in("json")["title"], *self._named]
        self.total = 0

    def records(self, value: dict[str, Any], is_alone: bool) -> list[Any]:
        if {dict, list}.isdisjoint(map(type, value.values())):  # the common case
            return [value]
        inner: list[Any]
        if is_alone and (rows := _rows_of_columns(value)) and self._are_records(rows):
            return rows
        if self._has_content(value):
            # A list may have a title of its own, as a JSON Feed has.
            lists = [value[key] for key in _LISTS if key in value and (is_alone or _total(value))]
            inner = next(filter(self._are_records, lists), [])
        else:
            inner = self._inner(value, is_alone, _DEPTH)
            if not inner and (wrapped := self._unwrapped(value)) is not value:
                return [wrapped]
            if not inner and is_alone:  # the message will list their keys
                inner = max(filter(_are_objects, value.values()), key=len, default=[])
            if not inner and _total(value) and any([] in values for values in _levels(value)):
                return []  # the page after the last
        if inner:
            self.total = max(self.total, _total(value))
        return [self._unwrapped(item) for item in inner] or [value]

    def _inner(self, value: Any, is_alone: bool, depth: int) -> list[Any]:
        if not isinstance(value, dict) or not depth or self._has_content(value):
            return []
        children = list(value.values())
        lists = [child for child in children if self._are_records(child)]
        lists += [self._inner(child, is_alone, depth - 1) for child in children]
        by_id = [child for child in children if self._has_content(child)]
        if is_alone and len(by_id) > 1 and len(by_id) >= len(children) - 1:
            lists.append(by_id)
        # Records may be sorted into several lists. Those of links or facets have other keys.
        longest: list[Any] = max(lists, key=len, default=[])
        return [item for each in lists if each and _alike(each[0], longest[0]) for item in each]

    def _are_records(self, value: Any) -> bool:
        return _are_objects(value) and any(
            self._has_content(self._unwrapped(item)) for item in value[:20]
        )

    def _unwrapped(self, value: Any) -> Any:
        """{"score": 1, "paper": {"title": ...}} as one record."""
        if isinstance(value, dict) and not self._has_content(value):
            for key, child in value.items():
                if self._has_content(child) and not _has_role(key):
                    return {k: v for k, v in value.items() if k != key} | child
        return value

    def _has_content(self, value: Any) -> bool:
        if not isinstance(value, dict):
            return False
        for name in _content_keys(tuple(value), *self._named):
            if not isinstance(value[name], dict) and not _are_objects(value[name]):
                return True
        return any(values_at(value, path) for path in self._paths)


def _rows_of_columns(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Of a table saved column by column, each a list or numbered as pandas does. Else none."""
    columns = [
        list(each.values()) if isinstance(each, dict) and "".join(each).isdecimal() else each
        for each in value.values()
    ]
    lengths = {len(each) if isinstance(each, list) else 0 for each in columns}
    if len(lengths) > 1 or max(lengths) < 2 or all(map(_are_objects, columns)):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _alike(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return one is other or 2 * len(one.keys() & other.keys()) > min(len(one), len(other))


def _total(page: dict[str, Any]) -> int:
    totals = (str(total) for path in _TOTALS for total in values_at(page, path))
    return next((int(total) for total in totals if total.isdecimal() and len(total) < 15), 0)


def _levels(page: dict[str, Any]) -> list[list[Any]]:
    """Its values, and those of each object among them."""
    return [list(each.values()) for each in (page, *page.values()) if isinstance(each, dict)]


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


@lru_cache(maxsize=1000)
def _content_keys(keys: tuple[str, ...], *named: str) -> list[str]:
    roles = find_roles(keys, ReadOptions())
    folded = {name.casefold() for name in named}
    chosen = [key for key in keys if key.casefold() in folded]
    return [*chosen, *roles.get("title", ()), *roles.get("text", ())]


def _has_role(key: str) -> bool:
    """A record without a title must not take that of its journal."""
    roles = find_roles([key], ReadOptions())
    return key != "_source" and ("source" in roles or "authors" in roles)
