"""The registry numbers of clinical trials, which tell apart studies that are alike in all else."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_NUMBER = re.compile(
    r"(NCT|ISRCTN|ACTRN|DRKS|UMIN|PACTR|TCTR|KCT|NTR|IRCT|RPCEC|CRD|CTRI|SLCTR|jRCT|ChiCTR|"
    r"JapicCTI|EUCTR|EudraCT|CTIS|RBR)[ :#/-]{0,2}(?:(?:[Nn]umber|[Nn]o\.?):? )?"
    r"(\d{4}-\d{6}-\d\d|\d{4}/\d\d/\d{6}|\d{4}/\d{3}|(?<=RBR-)\w{6,8}|"
    r"(?:[A-Z]{3,4}-|[A-Za-z])?\d{4,}(?:N\d+)?)"
)
_SYNONYMS = {"EUDRACT": "EUCTR"}


class TrialNumber(NamedTuple):
    registry: str
    number: str


def trials_in(texts: Iterable[str]) -> list[TrialNumber]:
    found = _NUMBER.findall("\n".join(texts))
    return [TrialNumber(_SYNONYMS.get(name.upper(), name.upper()), n.upper()) for name, n in found]


def registered_as(numbers: str) -> list[TrialNumber]:
    """A registry entry's own number and then its others, also in registries not listed here."""
    found = []
    for number in filter(None, numbers.upper().split("; ")):
        registry = re.split(r"[^A-Z]", number, maxsplit=1)[0]
        found += trials_in([number]) or [TrialNumber(registry, number[len(registry) :].lstrip("-"))]
    return found


def name_different_trials(ours: set[TrialNumber], theirs: set[TrialNumber]) -> bool:
    """One record may name more trials than its copy, or one trial in more registries."""
    if ours and theirs and ours.isdisjoint(theirs):
        return True
    return not {t.registry for t in ours - theirs}.isdisjoint(t.registry for t in theirs - ours)
