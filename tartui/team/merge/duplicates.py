"""Bringing over how a copy grouped its duplicates."""

from collections.abc import Mapping

from tartui.duplicates import keys
from tartui.model.groups import LinkState, groups_from
from tartui.model.text import counted
from tartui.store.groups import links as duplicates
from tartui.store.groups.regrouping import examine_again
from tartui.store.project import Project
from tartui.store.versions import revision_times


def copy_links(project: Project, other: Project, rows: Mapping[int, int]) -> tuple[int, list[str]]:
    """Take each link that outweighs ours; returns how many changed state, and notes."""
    links = {link[:2]: link for link in duplicates.links(project.database)}
    taken, changed, clashes = [], [], []
    their_times = {rows[row]: time for row, time in revision_times(other.database).items()}
    our_times = revision_times(project.database)
    read_again = {row for row, time in our_times.items() if time > their_times.get(row, "")}
    for link in duplicates.links(other.database):
        one, two = sorted((rows[link.one], rows[link.other]))
        if not link.version and read_again & {one, two}:
            continue  # it was found in a text that has been replaced
        theirs, ours = link._replace(one=one, other=two), links.get((one, two))
        states = {theirs.state, ours.state if ours else None}
        if (
            ours
            and ours.version == theirs.version
            and states == {LinkState.MERGED, LinkState.APART}
        ):
            clashes.append(theirs)
        if ours is None or theirs.weight > ours.weight:
            links[one, two] = theirs
            taken.append(theirs)
            if len(states) > 1:
                changed.append(theirs)
    duplicates.copy_links(project.database, taken)
    if changed:
        if not duplicates.examined(other.database, keys.VERSION):
            examine_again(project.database, 0)  # they were found by other rules
        groups = groups_from(list(links.values()))
        merges = (link for link in links.values() if link.state is LinkState.MERGED)
        clashes += [link for link in merges if not groups.together(link.one, link.other)]
    note = (
        f"{counted(len(clashes), 'choice')} to merge duplicates unused: in one copy the records "
        "were kept apart, and they stay apart"
    )
    return len(changed), [note] if clashes else []
