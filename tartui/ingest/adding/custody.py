"""Recording who held each file of an import, and which files gave no document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from tartui.ingest.adding.planning import FilePlan, Planner, SourceChange
from tartui.ingest.contents import UNREAD_EMBEDDED
from tartui.ingest.file_result import FileResult
from tartui.model.clock import now, time_after
from tartui.model.document import Document, Native
from tartui.model.text import counted, first_few, one_line
from tartui.store import events
from tartui.store.custody.exceptions import UnreadFile, clear_those_read, save_unread, unread_files
from tartui.store.custody.places import FilePlace, custodian_at, file_places, save_place
from tartui.store.places import parts_of
from tartui.store.sources import record_copy


def native_to_keep(document: Document, file_digest: str, no_text: str) -> Native | None:
    """None if its file says it all. `no_text` is the reader's word on a document without any."""
    cause = no_text.removeprefix(document.title).strip().removeprefix("(").removesuffix(")")
    if embedded := document.details.get(UNREAD_EMBEDDED):
        cause = f"embedded and not read: {embedded}"
    if not cause:
        return document.native
    native = document.native or Native("", file_digest[:64])
    return native._replace(problem=native.problem or cause)


class CustodyKeeper:
    """It writes only what is news, so adding the same files again changes nothing."""

    def __init__(self, planner: Planner, files: Sequence[FileResult]) -> None:
        self._planner, self._database = planner, planner.project.database
        self._files = [file for file in files if file.was_met]
        self._given = one_line(planner.options.custodian or "")
        self._known = {file[:2]: file for file in unread_files(self._database)}
        self._identical = defaultdict(list)
        for file in self._files:
            self._identical[file.digest].append(file)

    def note_places(self, plans: Iterable[FilePlan]) -> None:
        """Once each has its source. A folder's name never replaces a custodian."""
        database, corrected, changes = self._database, 0, []
        for plan in plans:
            file, number = plan.file, plan.number
            if not (number and file.digest):
                continue
            stored = known = FilePlace(file.place)
            if number in self._planner.sources:
                stored = known = custodian_at(database, number, file.place)
            if plan.earlier and not known.custodian:
                known = custodian_at(database, plan.earlier, file.place)
            name = self._given or file.custodian
            if SourceChange.RELINK in plan.changes:
                old = custodian_at(database, number, self._planner.sources[number].path)
                differs = name and old.custodian not in ("", name)
                if differs and (self._given or not old.given):
                    record_copy(database, number, old.path)  # as on a disk that was taken away
                elif not known.custodian:
                    known = old._replace(path=file.place)
            if self._given or not known.custodian:
                known = FilePlace(file.place, name, bool(self._given))
            if known != stored:
                corrected += bool(stored.custodian)
                changes.append((number, known))
        if not changes:
            return
        with database.writing():
            for change in changes:
                save_place(database, *change)
            if corrected:
                summary = f"{self._given} was made the custodian of {counted(corrected, 'file')}."
                events.record(database, events.Action.CUSTODY, summary)

    def note_failure(self, file: FileResult) -> None:
        """In the transaction that takes its source back. Its copies share its lot."""
        if file.was_met and file.digest:
            cause = file.problem or file.skipped
            self._save(self._news(dict.fromkeys(self._identical[file.digest], cause)))

    def note_unread(self) -> None:
        """All files that are known by now to give no document."""
        self._save(self._news(self._causes()))

    def finish(self) -> None:
        """Also clears the files that have been read, replaced or moved since."""
        causes = self._causes()
        changes = self._news(causes)
        standing = {(_place(file), file.digest) for file in causes}
        earlier = [f for key, f in self._known.items() if not (f.cleared or key in standing)]
        self._save(changes + list(self._cleared(earlier)) if earlier else changes)
        clear_those_read(self._database)

    def _cleared(self, earlier: Iterable[UnreadFile]) -> Iterator[UnreadFile]:
        met = {_place(file) for file in self._files}
        around = {place[:end] for place in met for end, c in enumerate(place) if c in "/\\"}
        alike = {(parts_of(_place(file))[-1:], file.digest) for file in self._files}
        for old in earlier:
            anothers = self._given and old.custodian not in ("", self._given)
            moved = (parts_of(old.path)[-1:], old.digest) in alike and _is_gone(old.path)
            if (old.path in met or old.path in around or moved) and not anothers:
                yield old.as_cleared()

    def _causes(self) -> dict[FileResult, str]:
        held = self._planner.project.sources.digests()
        unread = [file for file in self._files if (file.part_of or file).digest not in held]
        places = file_places(self._database) if unread else {}
        read = {place.path for each in places.values() for place in each}
        causes = {}
        for file in unread:
            owner = file.part_of or file
            if not file.digest and file.place in read:
                continue
            first = self._identical[file.digest][0] if file.digest else file
            if file.part_of:
                causes[file] = f"named by {owner.path.name}, which was not read"
            elif cause := first.problem or first.skipped:
                causes[file] = cause
        return causes

    def _news(self, causes: Mapping[FileResult, str]) -> list[UnreadFile]:
        news = []
        for file, cause in causes.items():
            old = self._known.get((_place(file), file.digest))
            name = self._given or (old and old.custodian) or file.custodian
            cause = one_line(cause)
            if not old or (old.custodian, old.cause, old.cleared) != (name, cause, ""):
                time = time_after(old.changed) if old else now()
                news.append(UnreadFile(_place(file), file.digest, name, cause, time))
        return news

    def _save(self, changes: list[UnreadFile]) -> None:
        if not changes:
            return
        self._known |= {file[:2]: file for file in changes}
        with self._database.writing():
            save_unread(self._database, changes)
            for verb, cleared in (("listed", False), ("cleared", True)):
                if names := [parts_of(f.path)[-1] for f in changes if bool(f.cleared) == cleared]:
                    summary = f"{counted(len(names), 'exception')} {verb}: {first_few(names, 5)}."
                    events.record(self._database, events.Action.CUSTODY, summary)


def _place(file: FileResult) -> str:
    return file.shown if file.url else file.place


def _is_gone(place: str) -> bool:
    """An archive's member is there as long as the archive is."""
    path = Path(place)
    try:
        return path.is_absolute() and not (path.exists() or any(map(Path.is_file, path.parents)))
    except OSError:
        return False
