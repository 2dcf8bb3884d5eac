"""The title and text that a ranker learns from, which take in a record's keywords."""

import re

from tartui.model.document import Document

_SHORTEST_ABSTRACT = 200  # characters
_OWN_MARKS = "tartui:"  # in an export, the reviewer's tags follow them
_VERDICT = re.compile(r"asreview_\w+|(?:in|ex)clu(?:ded?|sion)|(?:ir|not )?relevant|maybe", re.I)


def wording(title: str, text: str, keywords: str | None) -> tuple[str, str]:
    """Keywords and subject headings join the abstract, or the title if there is none to speak of.

    A record without an abstract thus stays one. Reference managers keep tags among the keywords;
    those that give a decision away are left out, as a simulation would learn its answers from them.
    """
    if not keywords:
        return title, text
    items = map(str.strip, keywords.partition(_OWN_MARKS)[0].split(";"))
    added = "".join(f"\n{item}" for item in items if item and not _VERDICT.fullmatch(item))
    return (title + added, text) if len(text) < _SHORTEST_ABSTRACT else (title, text + added)


def wording_of(document: Document) -> tuple[str, str]:
    return wording(document.title, document.text, document.details.get("keywords"))
