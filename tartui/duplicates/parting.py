"""Taking apart the groups that were found under other rules, and hold different things."""

from tartui.duplicates.loaded import Profiles
from tartui.model.groups import LinkState
from tartui.model.text import counted
from tartui.store.events import Action, record
from tartui.store.groups import links as duplicates
from tartui.store.groups.regrouping import dissolve_found_groups
from tartui.store.project import Project


def part_different_things(project: Project) -> int:
    """Returns how many groups. Search for duplicates afterwards, to join the true copies again.

    A label stays on the record that it was given to. A group that a user merged is left alone.
    """
    database, profiles = project.database, Profiles(project.database)
    chosen = {link.one for link in duplicates.links(database, LinkState.MERGED)}
    groups = ([head, *copies] for head, copies in duplicates.groups(database).items())
    wrong = [g for g in groups if chosen.isdisjoint(g) and profiles.are_different_things(g)]
    if wrong:
        with database.writing():
            rows, ids = [row for group in wrong for row in group], project.ids()
            dissolve_found_groups(project, rows)
            summary = parted_notice(len(wrong))
            record(database, Action.DUPLICATES_PARTED, summary, ids=[ids[row] for row in rows])
    return len(wrong)


def parted_notice(groups: int) -> str:
    return (
        f"Took apart {counted(groups, 'group')} in which an earlier release had merged "
        "different documents. Those without a label of their own are unread again."
    )
