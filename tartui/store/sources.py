"""Where a project's documents came from, and withdrawing or restoring such a source."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from tartui.model.clock import time_after
from tartui.model.document import Origin
from tartui.model.errors import TartuiError
from tartui.model.ledger.entry import Entry, standing
from tartui.model.search import SearchKind, usual_kind
from tartui.model.source import ListedSource, Source
from tartui.model.text import counted, first_few, one_line
from tartui.store import events
from tartui.store.database import Database
from tartui.store.documents.rows import groups_with
from tartui.store.groups.grouping import Grouping
from tartui.store.groups.regrouping import examine_again
from tartui.store.ledger import append_entries, ledgers_held, read_entries
from tartui.store.places import parts_of, place_of, short_names
from tartui.store.project import Project


def list_sources(project: Project, size: int | None = None) -> list[ListedSource]:
    """Oldest first. With a `size`, only that many of the first documents are counted."""
    database, stored = project.database, project.sources.all()
    sql = "SELECT input, count(*) FROM documents WHERE ?1 IS NULL OR +row < ?1 GROUP BY input"
    sizes = dict(database.read(sql, (size,)))
    labels, copies = source_labels(stored), copies_by_source(database)
    listed: dict[int | str, ListedSource] = {}
    names, kinds = _databases(stored)
    for number, source in stored.items():
        key = source.database.casefold()
        kind = SearchKind(source.kind or kinds.get(key) or usual_kind(source.database))
        entry = ListedSource(
            number, source.name, labels[number], source.path, source.time, 0,
            source.withdrawn, source.unfinished, copies[number], names.get(key, source.database),
            kind, source.search_date, source.search_string, source.round,
        )  # fmt: skip
        entry = listed.setdefault(number if source.path else source.name, entry)
        entry.records += sizes.get(number, 0)
    return list(listed.values())


def _databases(sources: dict[int, Source]) -> tuple[dict[str, str], dict[str, str]]:
    """By a database's folded name: its first spelling, and the kind that was first given for it."""
    named = [source for source in sources.values() if source.database and not source.withdrawn]
    # Copies number their sources differently, but agree on these times. Typed names come first.
    named.sort(key=lambda s: (s.search_edits.get("database", "~"), s.database), reverse=True)
    names = {source.database.casefold(): source.database for source in named}
    return names, {source.database.casefold(): source.kind for source in named if source.kind}


def source_labels(sources: dict[int, Source]) -> dict[int, str]:
    return labels_of([(number, source.name, source.path) for number, source in sources.items()])


def labels_of(sources: Sequence[tuple[int, str, str]]) -> dict[int, str]:
    """For example "a/export.ris", and "export.ris (2)" for a second file at one place.

    `sources` has each one's number, name and path.
    """
    names = short_names({path for _, _, path in sources})
    labels, seen = {}, Counter[str]()
    for number, name, path in sources:
        label = one_line(names[path]) or name
        seen[label] += 1
        labels[number] = f"{label} ({seen[label]})" if path and seen[label] > 1 else label
    return labels


def unfinished_warning(names: Sequence[str]) -> str:
    return (
        f"Only part of {first_few(names, 3)} is here, if any. Run the same import again, "
        "or withdraw what is missing with `tartui sources`."
    )


def copies_by_source(database: Database) -> defaultdict[int, list[str]]:
    copies = defaultdict(list)
    for number, place in database.read("SELECT input, path FROM input_copies"):
        copies[number].append(place)
    return copies


def record_copy(database: Database, number: int, place: str) -> None:
    database.write("INSERT OR IGNORE INTO input_copies VALUES (?, ?)", (number, place))


def forget_copy(database: Database, number: int, place: str) -> None:
    database.write("DELETE FROM input_copies WHERE input = ? AND path = ?", (number, place))


def relink(project: Project, number: int, place: str) -> None:
    with project.database.writing():
        project.sources.update(number, path=place)
        forget_copy(project.database, number, place)


def sources_named(sources: Sequence[ListedSource], typed: str) -> list[ListedSource]:
    """By number, label, path or its end, also a copy's. A folder or archive means all in it."""
    place, ending = parts_of(place_of(Path(typed))), parts_of(typed.replace("\\", "/"))
    copied = [(s, parts_of(copy)) for s in sources for copy in s.copies]
    found = (
        [s for s in sources if typed == str(s.number)]
        or [s for s in sources if s.path and parts_of(s.path) == place]
        or [s for s, copy in copied if copy == place]
        or [s for s in sources if typed == s.label]
        or [s for s in sources if ending and parts_of(s.path)[-len(ending) :] == ending]
        or [s for s, copy in copied if ending and copy[-len(ending) :] == ending]
    )
    if len(found) > 1:
        choices = ", ".join(f"{source.number} ({source.label})" for source in found[:10])
        raise TartuiError(f"'{typed}' may be any of several sources. Give its number: {choices}")
    found = found or [s for s in sources if typed and parts_of(s.path)[: len(place)] == place]
    if not found:
        raise TartuiError(f"no source '{typed}'. `tartui sources` lists them by number")
    return found


def set_withdrawn(
    project: Project, sources: Sequence[ListedSource], withdrawn: bool, reviewer: str = ""
) -> list[str]:
    """Withdraw or restore them; returns a sentence on each. Find duplicates after a restore."""
    database, sentences = project.database, []
    action = events.Action.WITHDRAWN if withdrawn else events.Action.RESTORED
    with database.writing():
        for source in sources:
            if not source.path:
                raise TartuiError("feeds cannot be withdrawn. To stop one: `tartui feed remove`")
            stored = project.sources.get(source.number)
            if stored.withdrawn == withdrawn:
                state = "already withdrawn" if withdrawn else "not withdrawn"
                sentences.append(f"{source.label} is {state}.")
                continue
            time = time_after(stored.decided)
            amounts = counted(source.records, "document")
            if labels := _move_labels_elsewhere(project, source.number, withdrawn, time):
                amounts += f" and {counted(labels, 'label')} on other sources' documents"
            mark_withdrawn(project, source.number, withdrawn, time)
            summary = f"{source.label} was {action}, with {amounts}."
            events.record(database, action, summary, reviewer=reviewer, file=source.label)
            sentences.append(summary)
    return sentences


def _move_labels_elsewhere(project: Project, number: int, withdrawn: bool, time: str) -> int:
    """Undo, or give again, what an export from here said of the documents that it matched."""
    database, source, count = project.database, project.sources.get(number), 0
    if not (times := set(source.options.get("label_times", ()))):
        return 0
    own_rows = set(project.rows_from(number))
    for topic, stage in ledgers_held(database):
        imported = read_entries(database, topic, origin=Origin.IMPORTED, stage=stage)
        if withdrawn:
            moving = standing(imported)
        else:
            undone = {entry.undoes for entry in imported if entry.time == source.decided}
            moving = [entry for entry in imported if entry.id in undone]
        moving = [entry for entry in moving if entry.time in times and entry.row not in own_rows]
        count += len([entry for entry in moving if entry.decision])
        if withdrawn:
            moving = [
                Entry(e.row, e.reviewer, None, e.origin, undoes=e.id, time=time, stage=stage)
                for e in moving
            ]
        append_entries(database, topic, moving)
    return count


def mark_withdrawn(project: Project, number: int, withdrawn: bool, time: str) -> None:
    with project.database.writing():
        project.sources.update(number, withdrawn=withdrawn, decided=time)
        rows = project.rows_from(number)
        if groups := groups_with(project.database, rows):
            Grouping(project, ()).write(groups)  # which chooses their heads anew
        if rows and not withdrawn:  # what was added meanwhile was not compared with them
            examine_again(project.database, rows[0])
