"""Whether a text that would become one document is an export in a layout that is not known."""

import csv
import re
from collections import Counter, defaultdict
from contextlib import suppress

from tartui.ingest.records.columns import find_roles
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions

_OPENING = 200_000
_IF_ONE = "If it is one document, save it as text with the suffix .md"
_LABELLED = re.compile(
    r"^[ \t]*(?:\[?\d+[\].)][ \t]*)?"
    r"(?:[{【\[]([^\W\d][^\n}】\]]{0,30})[}】\]][:：]?|"
    r"([^\W\d][^\n:：\t=]{0,30}?)(?: *[:：\t=]| +- |- |$))"
    r"[ \t]*(.*)",
    re.MULTILINE,
)
_OF_MAIL = frozenset({"from", "sent", "date", "to", "cc", "subject", "name", "message"})
_OF_REFERENCES = frozenset(
    {"title", "text", "authors", "source", "year", "doi", "pmid", "registry"}
)
_YEAR = re.compile(r"(?:19|20)\d\d\.?")
_COUNTER = re.compile(
    r"^[^\w\n]{0,40}"
    r"(?:(?:record|document|result) #?\d+ of \d+|\d+ of \d+ documents|end of document|"
    r"document (?=\w*\d{8})\w{20,30})[^\w\n]*$",  # the last is Factiva's
    re.IGNORECASE | re.MULTILINE,
)
_ABSTRACT = re.compile(r"^[ \t]*(?:abstract|摘要) ?[:：]", re.IGNORECASE | re.MULTILINE)
_BEFORE_CITATION = re.compile(r"\n(?=\[?\d{1,5}(?:\]|[.):] )|[\w'’ -]{2,30},? [A-Z]{1,3}[.,])")
_CITATION = re.compile(
    r"\b10\.\d{4,}/|\[[JDMC](?:/OL)?\]|\bPMID\b|"
    r"\b(?:19|20)\d\d\b.{0,300}?\d\)?[:,] ?(?:pp?\. ?)?\d+[-–]\d",
    re.DOTALL,
)


def refuse_many_records(text: str) -> None:
    opening = text[:_OPENING]
    is_marked = len(_COUNTER.findall(opening)) > 1 or len(_ABSTRACT.findall(opening)) > 2
    if is_marked or _repeats_labels(opening) or _lists_citations(opening):
        raise TartuiError(
            "seems to hold many records, in a layout that tartui does not read. Export them as "
            f"RIS or CSV. {_IF_ONE}"
        )


def refuse_rows(text: str) -> None:
    """For plain text, which is a table only if its header is known."""
    lines = [line for line in text[:_OPENING].split("\n")[:100] if line.strip()]
    for delimiter in ",;|\t":
        if len(lines) > 4 and lines[0].count(delimiter) > 1:
            with suppress(csv.Error):
                header, *rows = csv.reader(lines, delimiter=delimiter)
                even = sum(len(row) == len(header) for row in rows)
                if max(map(len, header)) <= 40 and even > max(3, 0.9 * len(rows) - 1):
                    raise TartuiError(
                        "seems to be a table. Name its columns with --title-column or "
                        f"--text-column. {_IF_ONE}"
                    )


def _repeats_labels(text: str) -> bool:
    """Minutes, interviews and threads of mail repeat labels too, but not those of references."""
    values = defaultdict(list)
    for bracketed, plain, value in _LABELLED.findall(text):
        if (label := (bracketed or plain).strip()).casefold() not in _OF_MAIL:
            values[label].append(value.strip())
    repeated = {label: len(each) for label, each in values.items() if len(each) > 1}
    if len(repeated) < 2:
        return False
    roles = find_roles(sorted(repeated, key=repeated.__getitem__, reverse=True), ReadOptions())
    thrice = {role for role in roles if any(repeated[label] > 2 for label in roles[role])}
    is_abstract = any("abstract" in label.casefold() for label in roles.get("text", ()))
    if len(thrice & _OF_REFERENCES) > 1 and (thrice & {"title", "doi"} or is_abstract):
        return True
    has_content = "title" in thrice or ("text" in thrice and is_abstract)
    if has_content and thrice & {"url", "keywords"}:
        return True
    if len(roles.keys() & _OF_REFERENCES) > 2 and roles.keys() & {"title", "text"}:
        return True
    # In a language that is not known: labels that recur in step, one of them for a year or a DOI.
    in_step = Counter(count for count in repeated.values() if count > 2)
    return any(
        in_step[count] > 2 and all(_YEAR.fullmatch(v) or v.startswith("10.") for v in values[label])
        for label, count in repeated.items()
    )


def _lists_citations(text: str) -> bool:
    """A paper has references too, but also as much or more of its own."""
    items = _BEFORE_CITATION.split(text)
    if len(items) < 3:
        return False
    cited = [len(item) for item in items if len(item) < 600 and _CITATION.search(item)]
    return len(cited) > 2 and sum(cited) > 0.75 * len(text)
