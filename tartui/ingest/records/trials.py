"""Entries of trial registries: their numbers, and a text for those that have no summary."""

import re

from tartui.ingest.records.columns import Roles, name_key
from tartui.ingest.records.details import first, is_placeholder
from tartui.ingest.text.markup import plain_text
from tartui.model.document import Document
from tartui.model.text import clean

_NUMBER = re.compile(
    r"(?:EUCTR|CTIS|\b)(?P<european>20\d\d-\d{6}-\d\d)|\b(?:JPRN-)?(?P<other>"
    r"NCT\d{8}|ISRCTN\d{8}|ACTRN\d{14}|DRKS\d{8}|ChiCTR[-A-Z]*\d{8,10}|CTRI/\d{4}/\d+/\d+|"
    r"IRCT\d+N\d+|UMIN\d{9}|jRCT\w?\d{9,10}|JapicCTI-\d+|KCT\d{7}|PACTR\d{15,16}|TCTR\d{11}|"
    r"RBR-\w{6,8}|NTR\d{2,4}|NL-OMON\d+|SLCTR/\d{4}/\d+|RPCEC\d{8}|LBCTR\d{10}|ITMCTR\d{10})",
    re.IGNORECASE,
)
_REGISTRY_PAGE = re.compile(
    r"https?://[\w.]*(?:clinicaltrials\.gov|who\.int/(?:trialsearch|Trial2)|isrctn\.com|"
    r"clinicaltrialsregister\.eu|euclinicaltrials\.eu)\S*",
    re.IGNORECASE,
)


def registry_numbers(document: Document, roles: Roles) -> list[str]:
    """Its own number first. A paper that reports a trial has none, even if it names one."""
    cells, details = document.fields, document.details
    if "volume" in details or "pmid" in details:
        return []
    own = "" if document.authors or document.source else first(cells, roles, "registry")
    if own.isdigit() and name_key(roles["registry"][0]) == "isrctn":
        own = f"ISRCTN{own}"
    # Cochrane's CENTRAL gives the registry's page as the journal.
    page = _REGISTRY_PAGE.match(document.source) or _REGISTRY_PAGE.match(details.get("url", ""))
    numbers = _numbers(own) or _numbers(page[0] if page else "")
    if not numbers and own and "trial" in roles:  # of a registry that is not listed above
        numbers = [own.upper()] if re.fullmatch(r"[A-Za-z]{2}\S*\d{3}\S*", own) else []
    if numbers:
        for name in roles.get("other_registries", ()):
            numbers += _numbers(cells.get(name, ""))
    return list(dict.fromkeys(numbers))


def trial_text(document: Document, roles: Roles) -> str:
    parts = []
    for name in roles.get("trial", ()):
        content = clean(plain_text(document.fields.get(name, ""))).strip()
        if content and content != document.title and not is_placeholder(content):
            heading = name.rpartition(".")[2].lstrip("0123456789 ").replace("_", " ")
            parts.append(f"{heading}: {content}")
    return "\n".join(parts)


def _numbers(text: str) -> list[str]:
    return [
        f"EUCTR{match['european']}" if match["european"] else match["other"].upper()
        for match in _NUMBER.finditer(text)
    ]
