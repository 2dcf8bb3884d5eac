"""A project's groups of duplicates and doubtful pairs, as data and as text."""

from collections.abc import Iterator
from typing import Any

from tartui.model.groups import LinkState
from tartui.model.text import counted, first_few, one_line
from tartui.store.groups import links as duplicates
from tartui.store.project import Project

_IDS_SHOWN = 8


def list_duplicates(project: Project) -> dict[str, Any]:
    """A group's `id` is its head's, the record that is read."""
    database, ids = project.database, project.ids()
    records, groups = len(ids) - len(project.withdrawn(len(ids))), duplicates.groups(database)
    head_of = {row: head for head, copies in groups.items() for row in copies}
    reasons: dict[int, dict[str, None]] = {head: {} for head in groups}
    for verdict in (LinkState.SAME, LinkState.MERGED):
        for link in duplicates.links(database, verdict):
            if (head := head_of.get(link.one, link.one)) == head_of.get(link.other, link.other):
                reasons[head][link.reason] = None
    return {
        "records": records,
        "unique": records - len(head_of),
        "duplicates": len(head_of),
        "groups": [
            {
                "id": ids[head],
                "title": project.heading(head),
                "copies": [ids[row] for row in copies],
                "reasons": list(reasons[head]),
            }
            for head, copies in groups.items()
        ],
        "doubtful": [
            {
                "ids": [ids[link.one], ids[link.other]],
                "titles": [project.heading(link.one), project.heading(link.other)],
                "reason": link.reason,
            }
            for link in duplicates.pairs(database)
        ],
    }


def listing_lines(listing: dict[str, Any]) -> Iterator[str]:
    for group in listing["groups"]:
        yield f"{group['id']}  {one_line(group['title'])}"
        yield f"  = {first_few(group['copies'], _IDS_SHOWN)} ({'; '.join(group['reasons'])})"
    for pair in listing["doubtful"]:
        yield f"Doubtful: {pair['reason']}"
        for name, title in zip(pair["ids"], pair["titles"], strict=True):
            yield f"  {name}  {one_line(title)}"


def summary(listing: dict[str, Any]) -> str:
    groups, doubtful = len(listing["groups"]), len(listing["doubtful"])
    copies = counted(listing["duplicates"], "surplus copy", "surplus copies")
    found = f"{copies} in {counted(groups, 'group')}" if groups else "no duplicates"
    line = f"{counted(listing['records'], 'record')}, {found}: {listing['unique']:,} to read."
    if doubtful:
        line += (
            f"\n{counted(doubtful, 'doubtful pair')} left unmerged. To settle one, press d in "
            "`tartui review`, or use --merge or --apart with its two ids."
        )
    return line
