"""Threads, families and near-duplicates, as a command or a call lists them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from tartui.model.arrays import Ints, Mask
from tartui.model.document import Document, Kind
from tartui.model.text import counted, one_line
from tartui.review.investigation.differences import differences
from tartui.review.investigation.quoting import unquoted
from tartui.review.investigation.ties import NONE, ties_of
from tartui.store.documents.families import attachment_pairs, family_tops
from tartui.store.documents.rows import cells_at
from tartui.store.project import Project
from tartui.workspace.workspace import Workspace

_LISTED = ("id", "title", "date", "from")


def compared(old: Document, new: Document) -> str:
    """The new text with its differences marked. The marks of quoting are none."""
    texts = (unquoted(d.text) if d.kind is Kind.MAIL else d.text for d in (old, new))
    return "".join(run.marked() for run in differences(*texts))


def describe_ties(workspace: Workspace, id: str | None = None) -> dict[str, Any]:
    """All groups, or those of one document, with how its near-duplicates differ from it."""
    project = workspace.project
    size, row = project.count(), None if id is None else project.require_row(id)
    ties, tops = ties_of(project, size), family_tops(project.database, size)
    parents = dict(attachment_pairs(project.database, size))
    present = np.ones(size, bool)
    present[project.withdrawn(size)] = False
    is_head = ties.head == np.arange(size)
    mail = row if row is None or ties.thread[row] != NONE else int(tops[row])
    threads = _groups(ties.thread, is_head, mail)
    families, near = _groups(tops, present, row), _groups(ties.near, is_head, row)
    about = _about(project, sorted({r for group in (*threads, *families, *near) for r in group}))

    def id_of(other: Any) -> str | None:
        return None if other == NONE else about[int(other)]["id"]

    def in_thread(mail: int) -> dict[str, Any]:
        return about[mail] | {
            "reply_to": id_of(ties.answers[mail]),
            "inclusive": ties.is_inclusive(mail),
            "covered_by": id_of(ties.covered_by[mail]),
        }

    def version(other: int) -> dict[str, Any]:
        cells = about[other] | {"shared": None if (s := int(ties.shared[other])) < 0 else s / 100}
        if row is not None and other != ties.head[row]:
            cells["differences"] = compared(project.document(row), project.document(other))
        return cells

    def in_family(member: int) -> dict[str, Any]:
        return about[member] | {"parent": id_of(parents.get(member, NONE))}

    for rows in threads:
        rows.sort(key=lambda mail: int(ties.place[mail]))
    return {
        "threads": [{"id": id_of(g[0]), "mails": list(map(in_thread, g))} for g in threads],
        "families": [
            {"id": id_of(tops[g[0]]), "documents": list(map(in_family, g))} for g in families
        ],
        "near_duplicates": [{"id": id_of(g[0]), "documents": list(map(version, g))} for g in near],
    }


def _groups(firsts: Ints, listed: Mask, row: int | None) -> list[list[int]]:
    listed = listed & (firsts != NONE)
    if row is not None:
        listed &= firsts == firsts[row]
    groups = defaultdict(list)
    for member in np.flatnonzero(listed).tolist():
        groups[firsts[member]].append(member)
    return [group for group in groups.values() if len(group) > 1]


def _about(project: Project, rows: list[int]) -> dict[int, dict[str, Any]]:
    cells = cells_at(project.database, "row, id, title, date, authors", rows)
    return {row: dict(zip(_LISTED, rest, strict=True)) for row, *rest in cells}


def tie_lines(described: dict[str, Any]) -> Iterator[str]:
    def line(member: dict[str, Any], remark: str) -> str:
        parts = (member["id"], member["date"][:16], member["title"][:50], remark)
        return "  " + "  ".join(one_line(part) for part in parts if part)

    for thread in described["threads"]:
        yield f"Thread of {counted(len(thread['mails']), 'mail')}"
        for mail in thread["mails"]:
            yield line(mail, "(inclusive)" if mail["inclusive"] else f"(in {mail['covered_by']})")
    for family in described["families"]:
        yield f"Family of {counted(len(family['documents']), 'document')}"
        yield from (line(member, "") for member in family["documents"])
    for group in described["near_duplicates"]:
        yield f"Group of {counted(len(group['documents']), 'near-duplicate')}"
        for member in group["documents"]:
            yield line(member, f"({member['shared']:.0%} alike)" if member["shared"] else "")
            yield from (f"    {each}" for each in member.get("differences", "").splitlines())


def tie_summary(described: dict[str, Any]) -> str:
    mails = [mail for thread in described["threads"] for mail in thread["mails"]]
    threads = counted(len(described["threads"]), "thread")
    if mails:
        threads += f" ({sum(m['inclusive'] for m in mails):,} of {len(mails):,} mails inclusive)"
    families = counted(len(described["families"]), "family", "families")
    groups = counted(len(described["near_duplicates"]), "group")
    return f"{threads}, {families} and {groups} of near-duplicates"
