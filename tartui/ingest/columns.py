"""Which column holds what, from the names that databases and people use."""

import re
from collections.abc import Sequence

from tartui.errors import TartuiError
from tartui.ingest.reading import ReadOptions

# In order of preference, with letter case, spaces and punctuation removed.
_NAMES = {
    "title": "title articletitle documenttitle primarytitle titleprimary papertitle studytitle "
    "itemtitle coursetitle ti t1 headline displayname titel titre título titulo titolo",
    "text": "abstract abstractnote abstracttext notesabstract ab n2 text body content fulltext "
    "bodytext description coursedescription summary message article abstracts "
    "zusammenfassung résumé resumen resumo samenvatting",
    "id": "id recordid documentid docid",
    # A review tool's own column is newer than the labels that the file came with.
    "label": "asreviewlabel label labelincluded finalincluded includedfinal included includedlabel "
    "includedflag include relevant isrelevant relevance responsive decision screeningdecision "
    "labels",
    "authors": "authors author authornames authors,primary au creator from",
    "source": "journal sourcetitle publicationtitle journaltitle journalbook periodicalfull "
    "source so publication",
    "section": "section department faculty",
    "date": "date publicationdate datepublished published year publicationyear publishedyear "
    "pubyear py",
}
# These name a document only where nothing better does.
_WEAK_TITLES = ["subject", "name", "coursename"]


def name_key(name: str) -> str:
    """Separators stay, so that a row cut with the wrong one does not pass for a header."""
    return re.sub(r"[^\w,;|\t]|_", "", name[:200].casefold())


def find_roles(header: Sequence[str], options: ReadOptions) -> dict[str, int]:
    """The position of each role's column, for the roles that have one."""
    keys = [name_key(name) for name in header]
    chosen = overrides(options)
    roles = {role: keys.index(name_key(n)) for role, n in chosen.items() if name_key(n) in keys}
    # In Web of Science's two-letter headers, ID means keywords.
    skipped = {"id"} if {"ti", "ut"} <= set(keys) else set()
    for role, names in _NAMES.items():
        wanted = names.split() + (_WEAK_TITLES if role == "title" and len(keys) > 1 else [])
        found = [keys.index(name) for name in wanted if name in keys]
        free = [position for position in found if position not in roles.values()]
        if free and role not in chosen and role not in skipped:
            roles[role] = free[0]
    if (
        "text" not in roles
        and "title" not in chosen
        and keys[roles.get("title", 0)] in _WEAK_TITLES
    ):
        roles.pop("title", None)
    return roles


def overrides(options: ReadOptions) -> dict[str, str]:
    named = {
        "id": options.id_column,
        "title": options.title_column,
        "text": options.text_column,
        "label": options.label_column,
    }
    return {role: name for role, name in named.items() if name}


def check_roles(header: Sequence[str], roles: dict[str, int], options: ReadOptions) -> None:
    shown = ", ".join(name[:40] for name in header[:30] if name)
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
