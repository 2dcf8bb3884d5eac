"""The search behind a source, as users describe it."""

import re
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import Any

from tartui.model.errors import TartuiError
from tartui.model.text import clean, one_line

FIELDS = ("database", "kind", "search_date", "search_string", "round")
LONGEST_STRING = 200_000

_REGISTER = re.compile(
    r"clinical ?trials?\W?gov|\b(ictrp|isrctn|euctr|ctis|anzctr|chictr|drks|prospero|registry)\b"
    r"|^eu clinical trials",
    re.IGNORECASE,
)
_OTHER_METHOD = re.compile(
    r"citation (search|chas|track)|snowball|hand\W?search|reference list|^web ?sites?$",
    re.IGNORECASE,
)


class SearchKind(StrEnum):
    DATABASE = "database"
    REGISTER = "register"
    OTHER = "other"  # any other method, such as citation chasing


def usual_kind(database: str) -> SearchKind:
    """For a search whose kind nobody gave."""
    if _OTHER_METHOD.search(database):
        return SearchKind.OTHER
    return SearchKind.REGISTER if _REGISTER.search(database) else SearchKind.DATABASE


@dataclass(frozen=True)
class SearchChange:
    """As it was typed. None leaves a field as it is, and "" empties it."""

    database: str | None = None
    kind: str | None = None
    search_date: str | date | None = None
    search_string: str | None = None
    round: int | None = None
    update: bool = False  # whether the files are the new searches of a later round

    def beyond(self, shown: "SearchChange") -> "SearchChange":
        """Only what differs from that, as of a form which began with it."""
        same = (name for name in FIELDS if getattr(self, name) == getattr(shown, name))
        return replace(self, **dict.fromkeys(same))  # type: ignore[arg-type]

    def checked(self) -> dict[str, Any]:
        """The fields that were given, as a project stores them."""
        readers: list[Any] = [one_line, _kind, _day, _search_string, _round]
        given = {name: getattr(self, name) for name in FIELDS}
        return {
            name: read(str(value))
            for (name, value), read in zip(given.items(), readers, strict=True)
            if value is not None
        }


NO_CHANGE = SearchChange()


def _kind(typed: str) -> str:
    word = one_line(typed).casefold()
    if not word:
        return ""
    if word in ("database", "databases"):
        return SearchKind.DATABASE.value
    if re.fullmatch(r"(trials?\W)?regist(ers?|ry|ries)", word):
        return SearchKind.REGISTER.value
    if re.fullmatch(r"other(\Wmethods?)?|citations?", word) or _OTHER_METHOD.search(word):
        return SearchKind.OTHER.value
    raise TartuiError(f"no kind of search '{typed}'. Choose from: {', '.join(SearchKind)}")


def _day(typed: str) -> str:
    from tartui.model.dates import iso_day, typed_day  # which loads NumPy

    if not typed.strip():
        return ""
    day = typed_day(typed)
    if day > date.today().toordinal() + 1:  # a colleague's time zone may be ahead
        raise TartuiError(f"the search date {iso_day(day)} lies in the future")
    return iso_day(day)


def _search_string(typed: str) -> str:
    if len(typed) > LONGEST_STRING:
        raise TartuiError(f"a search string may have up to {LONGEST_STRING:,} characters")
    return clean(typed).strip()


def _round(typed: str) -> int:
    if not typed.strip().isdecimal() or int(typed) < 1:
        raise TartuiError(f"no round '{typed}'. Rounds are numbered from 1")
    return int(typed)
