"""Which column holds what, from the names that databases and people use."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from math import inf
from operator import itemgetter

from tartui.ingest.records.field_names import LANGUAGES, STAND_INS, WEAK_TITLES, names_in
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import UNSPACED

Roles = dict[str, list[str]]  # for each role, the fields that may hold it, best first

_LONGEST_NAME = 100
_BILINGUAL = re.compile(
    rf"([A-Za-z]{{2,20}})-([{UNSPACED}]{{1,12}})|"
    rf"([{UNSPACED} ]{{1,12}})[(（]([A-Za-z ]{{2,30}})[)）]"
)
_LANGUAGE = re.compile(r"^(?:{0})|(?:{0})\d*$".format(LANGUAGES.replace(" ", "|")))
# Beside these, a column "source" says which database the record is from, and not which journal.
_SOURCE_IS_DATABASE = frozenset({"containertitle", "authorstring", "eid"})


def name_key(name: str) -> str:
    """Separators stay, so that a row cut with the wrong one does not pass for a header."""
    return re.sub(r"[^\w,;|\t]|_", "", name[:200].casefold())


def find_roles(header: Sequence[str], options: ReadOptions) -> Roles:
    """The columns of each role that has any."""
    columns = {name_key(name): name for name in reversed(header)}
    chosen = overrides(options)
    roles = {r: [columns[name_key(n)]] for r, n in chosen.items() if name_key(n) in columns}
    passed_over = {names[0] for names in roles.values()}
    if (scores := name_key(options.score_column or "")) and scores in columns:
        passed_over.add(columns[scores])
    if "source" in columns and not _SOURCE_IS_DATABASE.isdisjoint(columns):
        passed_over.add(columns["source"])
    is_wos = {"ti", "ut"} <= columns.keys()
    names = [n for n in dict.fromkeys(header) if len(n) <= _LONGEST_NAME and n not in passed_over]
    found = [(rank, role, name) for name in names for role, rank in _ranks(name, is_wos).items()]
    for _, role, name in sorted(found, key=itemgetter(0)):
        if role not in chosen:
            roles.setdefault(role, []).append(name)
    if "text" in roles and "title" not in roles and "title" not in chosen:
        weak = [columns[key] for key in WEAK_TITLES if columns.get(key) in names]
        roles |= {"title": weak} if weak else {}
    return roles


def stands_in(name: str, role: str) -> bool:
    """Whether a further title or text column says the same as the best one."""
    return name_key(name) in STAND_INS.split() or role in _translated(name)


@lru_cache(maxsize=10_000)
def _ranks(name: str, is_wos: bool) -> dict[str, float]:
    """The roles that a column may have, each with its place among that role's names."""
    ranks = dict.fromkeys(_translated(name), inf)
    for key in (*_halves(name), name_key(name)):
        ranks |= _known_keys(is_wos).get(key, {})
    return ranks


@cache
def _known_keys(is_wos: bool) -> dict[str, dict[str, float]]:
    nested = names_in("json")
    names = {role: [*nested.get(role, ()), *keys] for role, keys in names_in("columns").items()}
    if is_wos:  # in Web of Science's tags, ID means keywords
        names |= names_in("wos") | {"id": []}
    known: dict[str, dict[str, float]] = {}
    for role, each in names.items():
        for rank, name in enumerate(each):
            known.setdefault(name_key(name), {}).setdefault(role, rank)
    return known


def _halves(name: str) -> list[str]:
    """The keys of a name in two languages, such as "Title-题名" or "초록 (Abstract)"."""
    match = None if name.isascii() else _BILINGUAL.fullmatch(name)
    return [name_key(half) for half in match.groups() if half] if match else []


def _translated(name: str) -> set[str]:
    """The role, if the name is one for a title or a text with a language: "Abstract (English)"."""
    keys = {name_key(name), *_halves(name)}
    bare = {_LANGUAGE.sub("", key) for key in keys} - keys - {"ti", "ab", "article"}
    return {role for key in bare for role in _known_keys(False).get(key, ())} & {"title", "text"}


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
