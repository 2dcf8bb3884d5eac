"""Which column holds what, from the names that databases and people use."""

import re
from collections.abc import Sequence

from tartui.errors import TartuiError
from tartui.ingest.field_names import WEAK_TITLES, names_in
from tartui.ingest.reading import ReadOptions

Roles = dict[str, list[str]]  # for each role, the fields that may hold it, best first


def name_key(name: str) -> str:
    """Separators stay, so that a row cut with the wrong one does not pass for a header."""
    return re.sub(r"[^\w,;|\t]|_", "", name[:200].casefold())


def find_roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """The columns of each role that has any."""
    columns = {name_key(name): name for name in reversed(header)}
    chosen = overrides(options)
    roles = {r: [columns[name_key(n)]] for r, n in chosen.items() if name_key(n) in columns}
    taken = {names[0] for names in roles.values()}
    known = names_in("columns")
    if {"ti", "ut"} <= columns.keys():  # in Web of Science's tags, ID means keywords
        known = known | {r: [*map(name_key, tags)] for r, tags in names_in("wos").items()}
        known["id"] = []
    for role, keys in known.items():
        found = [columns[key] for key in keys if key in columns and columns[key] not in taken]
        if found and role not in chosen:
            roles[role] = found
    if "text" in roles and "title" not in roles and "title" not in chosen:
        weak = [columns[key] for key in WEAK_TITLES if key in columns and columns[key] not in taken]
        roles |= {"title": weak} if weak else {}
    return roles


def overrides(options: ReadOptions) -> dict[str, str]:
    named = {
        "id": options.id_column,
        "title": options.title_column,
        "text": options.text_column,
        "label": options.label_column,
    }
    return {role: name for role, name in named.items() if name}


def listed_columns(header: Sequence[str]) -> str:
    """A table without a header has a document's text in its place, which no message may show."""
    return ", ".join(n if len(n) <= 40 and n.count(" ") < 4 else "…" for n in header[:30] if n)


def check_roles(header: Sequence[str], roles: Roles, options: ReadOptions) -> None:
    shown = listed_columns(header)
    for role, name in overrides(options).items():
        if role not in roles:
            raise TartuiError(f"no column '{name}'. Its columns: {shown}")
    if "title" not in roles and "text" not in roles:
        raise TartuiError(
            f"no title or text column among: {shown}. Name one with --text-column or --title-column"
        )


def distinct_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        unique = name or f"column_{position}"
        while unique in names:
            unique = f"{unique}_{position}"
        names[unique] = None
    return list(names)
