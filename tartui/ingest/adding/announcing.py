"""Keeping the list of sources true during an import.

Every file that is to be read is announced first: its source awaits the file's digest, and counts
as unfinished until the file is stored and its duplicates are found.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tartui.ingest.adding.options import SavedOptions
from tartui.ingest.adding.pairing import pair_later_state
from tartui.ingest.adding.planning import FilePlan, Outcome, Planner, SourceChange
from tartui.ingest.adding.readings import TableReading
from tartui.ingest.file_result import ALREADY_ADDED, SET_ASIDE
from tartui.model.clock import now, time_after
from tartui.model.document import Document
from tartui.model.source import ListedSource, Source
from tartui.model.text import counted, one_line
from tartui.store import events, sources
from tartui.store.custody.places import custodian_at, file_places, save_place

_WITHDRAWN = "withdrawn (name it in `tartui add` to restore it)"


class Announcer:
    """Carries out a planner's plans, all but the storing of documents."""

    def __init__(self, planner: Planner, round: int = 0) -> None:
        """New sources join that `round`, or else the present one."""
        self._round = round
        self.planner, self.project = planner, planner.project
        self._sources = planner.project.sources
        self._to_finish: set[int] = set()

    @cached_property
    def labels(self) -> dict[int, str]:
        """Of the sources. Not to be asked for before each has its place."""
        return sources.labels_of(self._sources.places())

    @cached_property
    def _listed(self) -> dict[int, ListedSource]:
        return {source.number: source for source in sources.list_sources(self.project)}

    def announce(self, plans: Sequence[FilePlan]) -> None:
        with self.project.database.writing():
            known = [plan for plan in plans if plan.number or plan.outcome is Outcome.REPEAT]
            self._add_sources([p for p in plans if not p.number and p.outcome is Outcome.READ])
            self._give_places(plans)
            for plan in known:
                self._change_source(plan)
                if plan.outcome in (Outcome.READ, Outcome.CHECK):
                    self._await(plan)
        self._to_finish = self.planner.claimed | {plan.number for plan in plans}

    def why_skipped(self, plan: FilePlan) -> str:
        source = self._sources.get(plan.number)
        if source.withdrawn:
            limit = SavedOptions.of(source).min_pages
            reason = f"{SET_ASIDE}: fewer than {counted(limit, 'page')}" if limit else _WITHDRAWN
        elif source.path == plan.file.place:
            reason = ALREADY_ADDED
        else:
            reason = f"a copy of {self.labels[plan.number]}"
        return "; ".join([reason, *plan.notes])

    def compare_with_earlier(self, plan: FilePlan) -> None:
        """Settle whether the file is a later state of the earlier one, or another in its place."""
        earlier, contents = plan.earlier, plan.file.contents
        if not earlier or plan.pairs:
            return

        def stored() -> Iterator[tuple[int, Document]]:
            for number in (*self.planner.older_parts(earlier), earlier):
                yield from self.project.documents_from(number)

        score_column = plan.chosen.text.get("score_column", "")
        pairs = pair_later_state(stored, contents, score_column) if contents else None
        # Further records make it another search, unless their import was cut short.
        cut_short = not self.planner.sources[earlier].digest
        if contents and pairs and (cut_short or len(pairs) == len(contents.documents)):
            plan.pairs = pairs
            return
        plan.earlier, plan.chosen = 0, self.planner.chosen_for(plan.file)
        plan.notes.append(
            "a source of its own, as it is not the file that was added from here before "
            f"(to withdraw that one: tartui sources PROJECT --withdraw {earlier})"
        )
        self._await(plan)

    def join_earlier(self, plan: FilePlan) -> None:
        """The file takes the place of its earlier state, and needs no source of its own."""
        with self.project.database.writing():
            place = custodian_at(self.project.database, plan.number, plan.file.place)
            self._delete(plan.number)
            plan.number, plan.earlier = plan.earlier, 0
            if place.custodian:
                save_place(self.project.database, plan.number, place)
            self._sources.update(plan.number, digest="")
            self._await(plan)

    def change_reading(self, plan: FilePlan) -> None:
        """If a known table is now read in the other way, its source gives way to another."""
        old, file, readings = plan.number, plan.file, self.planner.readings
        if old not in self.planner.sources or not (file.contents and file.contents.documents):
            return
        reading, before = TableReading.giving(file.contents.documents[0].kind), readings.of(old)
        saved = SavedOptions.of(self.planner.sources[old])
        if before in (None, reading) or not saved.changes_text(plan.chosen):
            return
        with self.project.database.writing():
            self._save_options(old, underway=None)
            sources.set_withdrawn(self.project, [self._listed[old]], True)
            withdrawn = counted(self._listed[old].records, "document")
            plan.notes.append(f"its reading {before} is withdrawn, with {withdrawn} and any labels")
            if number := readings.source_for(file.digest, reading):
                source = self.planner.sources[number]
                file.digest = source.awaited or source.digest
                sources.set_withdrawn(self.project, [self._listed[number]], False)
                plan.notes.append(f"its reading {reading} is restored")
            else:
                file.digest = reading.marked(file.digest)
                number = self._sources.add(_unread(self._sources.get(old)))
            self._share_places(old, number)
            plan.number = number
            self._await(plan)
        self._to_finish.add(number)
        vars(self).pop("labels", None)

    def _share_places(self, old: int, new: int) -> None:
        own, *copies = places = file_places(self.project.database, [old])[old]
        sources.relink(self.project, new, own.path)
        for copy in copies:
            sources.record_copy(self.project.database, new, copy.path)
        for place in places:
            save_place(self.project.database, new, place)

    def take_back(self, plan: FilePlan) -> None:
        """For an announced file that gives no documents."""
        number, digest = plan.number, self._sources.get(plan.number).digest
        if not digest and self.project.rows_from(number):
            return  # only a part of it is here, and so it stays until that is withdrawn
        with self.project.database.writing():
            self._save_options(number, underway=None)
            if not digest and plan.file.skipped.startswith(SET_ASIDE):
                self._set_aside(number)
            elif not digest:
                self._delete(number)

    def holds(self, plan: FilePlan) -> bool:
        """Whether the file still has a source."""
        return plan.number in self._to_finish

    def abandon(self, plans: Sequence[FilePlan]) -> None:
        """When nothing is to be stored after all. What was unfinished before stays so."""
        self._to_finish -= {n for n, source in self.planner.sources.items() if source.unfinished}
        for plan in plans:
            if plan.number in self._to_finish:
                self.take_back(plan)
        self.finish()

    def finish(self) -> None:
        """Once the duplicates among the new documents have been found."""
        if self._to_finish:
            self._sources.finish(self._to_finish)

    def _add_sources(self, plans: Sequence[FilePlan]) -> None:
        time = now()
        new = (
            Source(
                one_line(plan.file.path.name), plan.file.place, "", [], "", time=time,
                awaited=plan.file.digest, round=self._round,
                options=SavedOptions(underway=vars(plan.chosen)).as_json(),
            )
            for plan in plans
        )  # fmt: skip
        for plan, number in zip(plans, self._sources.add_all(new), strict=True):
            plan.number = number

    def _give_places(self, plans: Sequence[FilePlan]) -> None:
        firsts: dict[str, FilePlan] = {}
        for plan in plans:
            file = plan.file
            first = firsts.setdefault(file.digest, plan)
            if plan.outcome is Outcome.REPEAT:
                plan.number = first.number
                if file.place != first.file.place:
                    plan.changes.add(SourceChange.NOTE_COPY)
            elif SourceChange.RELINK in plan.changes:
                for number in (*self.planner.older_parts(plan.number), plan.number):
                    sources.relink(self.project, number, file.place)

    def _change_source(self, plan: FilePlan) -> None:
        project, number = self.project, plan.number
        if SourceChange.NOTE_COPY in plan.changes:
            sources.record_copy(project.database, number, plan.file.place)
        if SourceChange.RELINK in plan.changes:
            label = self.labels[number]
            summary = f"{label} was found at a new place."
            events.record(project.database, events.Action.RELINKED, summary, file=label)
            plan.notes.append(f"relinked, as it has moved from {self.planner.sources[number].path}")
        if SourceChange.RESTORE in plan.changes:
            self._save_options(number, min_pages=0)
            self._sources.update(number, awaited=plan.file.digest)
            sources.set_withdrawn(project, [self._listed[number]], False)
            plan.notes.append("restored")
        if SourceChange.SET_ASIDE in plan.changes:
            sources.set_withdrawn(project, [self._listed[number]], True)
            self._set_aside(number)

    def _await(self, plan: FilePlan) -> None:
        self._sources.update(plan.number, awaited=plan.file.digest)
        self._save_options(plan.number, underway=vars(plan.chosen))

    def _set_aside(self, number: int) -> None:
        self._save_options(number, min_pages=self.planner.options.min_pages)
        decided = time_after(self._sources.get(number).decided)
        self._sources.update(number, withdrawn=True, decided=decided)

    def _delete(self, number: int) -> None:
        self._sources.delete(number)
        self._to_finish.discard(number)

    def _save_options(self, number: int, **changes: Any) -> None:
        saved = replace(SavedOptions.of(self._sources.get(number)), **changes)
        self._sources.update(number, options=saved.as_json())


def _unread(source: Source) -> Source:
    """A new source for the same file and the same search."""
    return replace(
        source, digest="", first_digest="", columns=[], text_column="", options={},
        labels_withheld=False, withdrawn=False, decided="", supplement=False, time=now(),
    )  # fmt: skip
