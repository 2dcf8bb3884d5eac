"""A record's DOI, year, pages and so on in one spelling, whatever the database."""

import re
from urllib.parse import unquote

from tartui.ingest.records.columns import Roles

_SPELLINGS = (
    "na|n/a|n.a|nan|null|none|nil|#n/a|undefined|-|--|---|?|not available|unavailable|no abstract|"
    "no abstract available|no abstract is available|no abstract provided|abstract not available|"
    "abstract unavailable|abstract not provided|no abstract available for this article|"
    "no abstract is available for this article|no abstract is available for this item|"
    "this article does not have an abstract|this article has no abstract|no title available|"
    "no description available|no abstract found|abstract is not available|none available|"
    "not provided at time of registration|no authors listed|no author name available|"
    "无|暂无摘要|なし"
)
_PLACEHOLDERS = frozenset(_SPELLINGS.split("|"))
_DOI = re.compile(r"(?:^|doi\.org/|doi:?\s*)(10\.\d[\d.]*(?:/|%2F)\S+)", re.I | re.MULTILINE)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?=\d{4}$|\D|$)")
_DASHES = re.compile(r"\s*[-‐-―]+\s*")
_AS_WRITTEN = ("volume", "issue", "issn", "url", "type", "language")
_PMID = re.compile(r"(?:https?://\S*/)?(0*[1-9]\d*)(?:\.0|/)?")
_BETWEEN_ITEMS = re.compile(r"[\n；;](?<!;(?=[a-z]))[\s;；]*")  # and not the end of an entity


def is_placeholder(cell: str) -> bool:
    return len(cell) < 50 and cell.casefold().strip("[]()<>. ") in _PLACEHOLDERS


def first(cells: dict[str, str], roles: Roles, role: str) -> str:
    """The best of the role's fields that holds something, other than a nested object of JSON."""
    for name in roles.get(role, ()):
        if (cell := cells.get(name)) and not is_placeholder(cell) and not cell.startswith('{"'):
            return cell
    return ""


def items_of(cell: str) -> str:
    """Authors or keywords with "; " between them, whatever parted them."""
    return cell and _BETWEEN_ITEMS.sub("; ", cell).strip("; ")


def details_of(cells: dict[str, str], roles: Roles, file_format: str) -> dict[str, str]:
    details = {"format": file_format}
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
    if "pmid" in roles and (pmid := _PMID.fullmatch(first(cells, roles, "pmid"))):
        details["pmid"] = pmid[1]
    last = first(cells, roles, "last_page")
    # CNKI puts the whole range where the last page belongs.
    if pages := first(cells, roles, "pages") or (last if "-" in last else ""):
        pages = _DASHES.sub("-", pages)
        details["pages"] = pages if "-" in pages or last in ("", pages) else f"{pages}-{last}"
    if keywords := first(cells, roles, "keywords"):
        details["keywords"] = items_of(keywords)
    return details
