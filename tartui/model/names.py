"""Authors' names: persons, organisations, and cells that list them."""

import re

_ORGANISATION = re.compile(
    r"\b(group|investigators|committee|consortium|collaborat\w+|network|team|society|association|"
    r"study|trial|task force|organi[sz]ation|cent(er|re)s?|institutes?|university|college|academy|"
    r"department|ministry|agency|administration|council|commission|office|foundation|services?)\b",
    re.IGNORECASE,
)
_ENDS_IN_INITIALS = re.compile(r"\w\w.* ([A-Z]\.?-?){1,4}$")
_LONGEST = 2_000  # characters that are searched


def is_organisation(name: str) -> bool:
    return _ORGANISATION.search(name[:_LONGEST]) is not None


def ends_in_initials(name: str) -> bool:
    return _ENDS_IN_INITIALS.search(name.strip()[-100:]) is not None


def names_in_cell(cell: str) -> list[str]:
    """The names that semicolons, "and" or commas part, in a cell that anybody may have typed."""
    if ";" in cell:
        return re.split(r";\s*(?:and )?", cell)
    pieces = re.split(r",? and ", cell)
    if is_organisation(cell) and not any(map(_is_person, pieces)):
        return [cell]
    names: list[str] = []
    for piece in pieces:
        if names and is_organisation(names[-1]) and not _is_person(piece):
            names[-1] += f" and {piece}"
        else:
            names += _parted_by_commas(piece)
    return names


def _is_person(name: str) -> bool:
    """Beyond doubt: "Lind A" or "Lind, Ada"."""
    first = name.partition(",")[0]
    inverted = "," in name and " " not in first.strip()
    return inverted or ends_in_initials(first) or ends_in_initials(name)


def _parted_by_commas(cell: str) -> list[str]:
    """As in "Lind A, Okafor B" or "Ada Lind, Per Roe, Jo Sun", but not "van Roe, Per Erik"."""
    names = [name.strip() for name in cell.split(",")]
    initialled = all(ends_in_initials(n) or is_organisation(n) for n in names[1:])
    in_full = len(names) > 2 and all(" " in name for name in names)
    return names if (ends_in_initials(names[0]) and initialled) or in_full else [cell]
