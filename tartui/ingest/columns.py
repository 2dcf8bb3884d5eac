"""Which column holds what, from the names that databases and people use."""

import re
from collections.abc import Sequence
from functools import cache

from tartui.errors import TartuiError
from tartui.ingest.field_names import LANGUAGES, STAND_INS, WEAK_TITLES, names_in
from tartui.ingest.reading import ReadOptions
from tartui.text import UNSPACED

Roles = dict[str, list[str]]  # for each role, the fields that may hold it, best first

_BILINGUAL = re.compile(
    rf"([A-Za-z]{{2,20}})-([{UNSPACED}]{{1,12}})|"
    rf"([{UNSPACED} ]{{1,12}})[(（]([A-Za-z ]{{2,30}})[)）]"
)
_LANGUAGE = re.compile("^(?:{0})|(?:{0})$".format(LANGUAGES.replace(" ", "|")))
# Beside these, a column "source" says which database the record is from, and not which journal.
_SOURCE_IS_DATABASE = frozenset({"containertitle", "authorstring", "eid"})


def name_key(name: str) -> str:
    """Separators stay, so that a row cut with the wrong one does not pass for a header."""
    return re.sub(r"[^\w,;|\t]|_", "", name[:200].casefold())


def find_roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """The columns of each role that has any."""
    columns = {key: name for name in reversed(header) for key in _halves(name)}
    columns |= {name_key(name): name for name in reversed(header)}
    chosen = overrides(options)
    roles = {r: [columns[name_key(n)]] for r, n in chosen.items() if name_key(n) in columns}
    taken = {names[0] for names in roles.values()}
    known = _known_keys()
    if {"ti", "ut"} <= columns.keys():  # in Web of Science's tags, ID means keywords
        known = known | {r: [*map(name_key, tags)] for r, tags in names_in("wos").items()}
        known["id"] = []
    if not _SOURCE_IS_DATABASE.isdisjoint(columns):
        columns.pop("source", None)
    for role, keys in known.items():
        found = [columns[key] for key in keys if key in columns]
        if role in ("title", "text"):
            found += [name for name in header if _translates(name, role)]
        found = [name for name in dict.fromkeys(found) if name not in taken]
        if found and role not in chosen:
            roles[role] = found
    if "text" in roles and "title" not in roles and "title" not in chosen:
        weak = [columns[key] for key in WEAK_TITLES if key in columns and columns[key] not in taken]
        roles |= {"title": weak} if weak else {}
    return roles


def stands_in(name: str, role: str) -> bool:
    """Whether a further title or text column says the same as the best one."""
    return name_key(name) in STAND_INS.split() or _translates(name, role)


@cache
def _known_keys() -> Roles:
    nested = names_in("json")
    return {
        role: [*map(name_key, nested.get(role, ())), *keys]
        for role, keys in names_in("columns").items()
    }


def _halves(name: str) -> list[str]:
    """The keys of a name in two languages, such as "Title-题名" or "초록 (Abstract)"."""
    match = None if name.isascii() else _BILINGUAL.fullmatch(name)
    return [name_key(half) for half in match.groups() if half] if match else []


def _translates(name: str, role: str) -> bool:
    """Whether it names the role and a language, as "Abstract (English)" does."""
    for key in (name_key(name), *_halves(name)):
        bare = _LANGUAGE.sub("", key)
        if bare != key and bare not in ("ti", "ab", "article") and bare in _known_keys()[role]:
            return True
    return False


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
    return ", ".join(name if _is_showable(name) else "…" for name in header[:30] if name)


def _is_showable(name: str) -> bool:
    is_path = re.fullmatch(r"\w+(\.\w+)+", name[:200], re.ASCII) is not None
    return is_path or (len(name) <= 40 and name.count(" ") < 4)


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
