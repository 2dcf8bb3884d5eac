"""Bringing over where a copy found its files, who held them, and what it could not read.

A colleague may keep the same files in another folder, so a file is known by its name and its
custodian where its path is new.
"""

from collections import Counter
from collections.abc import Mapping

from tartui.store.custody.exceptions import (
    UnreadFile,
    clear_those_read,
    lost_parts,
    save_lost_parts,
    save_unread,
    unread_files,
)
from tartui.store.custody.places import (
    FILE_KINDS,
    FilePlace,
    file_places,
    natives_of,
    save_natives,
    save_place,
)
from tartui.store.database import Database
from tartui.store.places import parts_of
from tartui.store.project import Project
from tartui.store.sources import record_copy
from tartui.team.merge.matching import counterparts


def part_other_custodians(project: Project, other: Project, rows: dict[int, int]) -> None:
    """A mail that they have from another mailbox is added as a duplicate, to keep its custody."""
    twins = counterparts(other.sources.all(), project.sources.all())
    for number, places in file_places(other.database).items():
        if number not in twins and any(place.custodian for place in places):
            its_rows = other.rows_from(number)
            if its_rows and other.document(its_rows[0]).kind in FILE_KINDS:
                for row in its_rows:
                    rows.pop(row, None)


def copy_custody(project: Project, other: Project, rows: Mapping[int, int]) -> None:
    ours, theirs = project.database, other.database
    twins = counterparts(other.sources.all(), project.sources.all())
    our_places = file_places(ours)
    for number, places in file_places(theirs).items():
        if number in twins:
            _copy_places(ours, twins[number], our_places[twins[number]], places)
    _copy_natives(ours, theirs, rows, twins)
    lost: dict[int, dict[str, str]] = {}
    for number, inside, cause in lost_parts(theirs):
        lost.setdefault(number, {})[inside] = cause
    for number in lost.keys() & twins.keys():
        if other.sources.get(number).digest == project.sources.get(twins[number]).digest:
            save_lost_parts(ours, twins[number], lost[number])
    _copy_unread(ours, unread_files(theirs))
    clear_those_read(ours)


def _name(path: str) -> tuple[str, ...]:
    return parts_of(path)[-1:]


def _copy_places(
    database: Database, source: int, ours: list[FilePlace], theirs: list[FilePlace]
) -> None:
    by_path, their_paths = {place.path: place for place in ours}, {place.path for place in theirs}
    spare = [place for place in ours if place.path not in their_paths]
    for place in theirs:
        own = by_path.get(place.path)
        if own is None:
            held = (p for p in spare if place.custodian in (p.custodian, "") or not p.custodian)
            own = next((p for p in held if _name(p.path) == _name(place.path)), None)
            if own is None:
                record_copy(database, source, place.path)
                own = FilePlace(place.path)
            else:
                spare.remove(own)
        if place.custodian and (not own.custodian or place.given > own.given):
            save_place(database, source, place._replace(path=own.path))


def _copy_natives(
    ours: Database, theirs: Database, rows: Mapping[int, int], twins: Mapping[int, int]
) -> None:
    """Those that are new here, or that they have read with more success."""
    numbers = [row for (row,) in theirs.read("SELECT document FROM natives") if row in rows]
    held = {found[0]: found[1:] for found in natives_of(ours, [rows[row] for row in numbers])}
    better = {}
    for row, its_source, native in natives_of(theirs, numbers):
        source, own = held[rows[row]]
        is_better = own is None or (own.problem and native and not native.problem)
        if native and is_better and twins.get(its_source) == source:
            better[rows[row]] = native
    save_natives(ours, better)


def _copy_unread(database: Database, theirs: list[UnreadFile]) -> None:
    def alike(file: UnreadFile) -> tuple[object, ...]:
        return _name(file.path), file.digest, file.custodian

    ours, their_keys = {file[:2]: file for file in unread_files(database)}, {f[:2] for f in theirs}
    spare = Counter(alike(f) for key, f in ours.items() if key not in their_keys and not f.cleared)
    read = {place.path for places in file_places(database).values() for place in places}
    news = []
    for file in theirs:
        if own := ours.get(file[:2]):
            news += [file] if file.changed > own.changed else []
        elif not file.cleared and spare[alike(file)]:
            spare[alike(file)] -= 1
        elif file.digest or file.path not in read:
            news.append(file)
    save_unread(database, news)
