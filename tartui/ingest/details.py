"""A record's DOI, year, pages and so on in one spelling, whatever the database."""

import re
from urllib.parse import unquote

from tartui.ingest.columns import Roles

_SPELLINGS = (
    "na|n/a|n.a|nan|null|none|nil|#n/a|undefined|-|--|---|?|not available|unavailable|no abstract|"
    "no abstract available|no abstract is available|no abstract provided|abstract not available|"
    "abstract unavailable|abstract not provided|no abstract available for this article|"
    "no abstract is available for this article|no abstract is available for this item|"
    "this article does not have an abstract|this article has no abstract|no title available|"
    "no description available|no abstract found|abstract is not available"
)
_PLACEHOLDERS = frozenset(_SPELLINGS.split("|"))
_DOI = re.compile(r"(?:^|doi\.org/|doi:?\s*)(10\.\d[\d.]*(?:/|%2F)\S+)", re.I | re.MULTILINE)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=\d{4}$|\D|$)")
_DASHES = re.compile(r"\s*[-‐-―]+\s*")
_AS_WRITTEN = ("volume", "issue", "issn", "url", "type")


def is_placeholder(cell: str) -> bool:
    return len(cell) < 50 and cell.casefold().strip("[]()<>. ") in _PLACEHOLDERS


def first(cells: dict[str, str], roles: Roles, role: str) -> str:
    """The best of the role's fields that holds something."""
    for name in roles.get(role, ()):
        if (cell := cells.get(name)) and not is_placeholder(cell):
            return cell
    return ""


def details_of(cells: dict[str, str], roles: Roles, kind: str) -> dict[str, str]:
    details = {"format": kind}
    for role in _AS_WRITTEN:
        if role in roles and (cell := first(cells, roles, role)):
            details[role] = cell.partition("\n")[0]
    for name in roles.get("doi", ()):
        if name in cells and (doi := _DOI.search(cells[name])):
            details["doi"] = unquote(doi[1]).rstrip(".,;").lower()
            break
    for name in (*roles.get("year", ()), *roles.get("date", ())):
        if name in cells and (year := _YEAR.search(cells[name])):
            details["year"] = year[0]
            break
    if (pmid := first(cells, roles, "pmid").removesuffix(".0")).isdigit() and pmid.strip("0"):
        details["pmid"] = pmid
    if pages := first(cells, roles, "pages"):
        pages, last = _DASHES.sub("-", pages), first(cells, roles, "last_page")
        details["pages"] = pages if "-" in pages or last in ("", pages) else f"{pages}-{last}"
    if keywords := first(cells, roles, "keywords"):
        details["keywords"] = keywords.replace("\n", "; ")
    return details
