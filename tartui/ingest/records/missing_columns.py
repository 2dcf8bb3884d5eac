"""What to say of a table that gave no titles or no texts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from tartui.ingest.records.columns import Roles, listed_columns
from tartui.model.document import Document
from tartui.model.text import UNSPACED

_SAMPLE = 200
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_]{{2,}}[ ,.]")
_WORDS = {"title": (3, 40), "text": (12, float("inf"))}  # in a typical cell
_HINTS = {"title": re.compile("tit|head|name"), "text": re.compile("abs|summ|text|desc|resum")}
_NEITHER = re.compile("affil|address|author|refer|citation|fund|terms|subject|publisher|sponsor")


def missing_columns(documents: Sequence[Document], roles: Roles) -> list[str]:
    """A list of bare texts or titles is taken to be meant so."""
    notes = []
    for role, noun in (("title", "titles"), ("text", "abstracts or texts")):
        if any(getattr(document, role) for document in documents):
            continue
        if likely := _likely(documents, roles, role):
            notes.append(
                f"no {noun} found. They may be in: {listed_columns(likely[:3])} "
                f"(name the column with --{role}-column)"
            )
        elif roles.keys() & {"authors", "doi"}:
            notes.append(f"no {noun} found (if a column holds them: --{role}-column)")
    return notes


def _likely(documents: Sequence[Document], roles: Roles, role: str) -> list[str]:
    """The columns without a role whose cells are as long and varied as the role's, best first."""
    known = {name for each, names in roles.items() if each != "notes" for name in names}
    columns = defaultdict(list)
    for document in islice(documents, _SAMPLE):
        for name, cell in document.fields.items():
            if name not in known and not _NEITHER.search(name.casefold()):
                columns[name].append(cell)
    fewest, most = _WORDS[role]
    ranked = []
    for name, cells in columns.items():
        words = sum(len(_WORD.findall(f"{cell[:2000]} ")) for cell in cells) / len(cells)
        hinted = _HINTS[role].search(name.casefold()) is not None
        if (fewest <= words <= most or (hinted and words > 1)) and 2 * len(set(cells)) > len(cells):
            ranked.append((not hinted, -words if role == "text" else words, name))
    return [name for *_, name in sorted(ranked)]
