"""Deciding what each file is to a project: new, known, moved, a copy, or to be read again.

Nothing is written here.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from tartui.ingest.adding.options import ChosenOptions, SavedOptions
from tartui.ingest.adding.pairing import Pairs
from tartui.ingest.adding.readings import Readings
from tartui.ingest.contents import is_pdf
from tartui.ingest.digests import still_holds
from tartui.ingest.file_result import FileResult
from tartui.model.document import Kind
from tartui.model.read_options import ReadOptions
from tartui.model.source import Source
from tartui.store.custody.exceptions import lacks_named_files
from tartui.store.custody.places import kinds_from
from tartui.store.project import Project
from tartui.store.sources import copies_by_source


class Outcome(Enum):
    READ = auto()  # it is new, unfinished, or has other options
    CHECK = auto()  # it is read again unasked, in case that mends it, so a failure is no news
    SKIP = auto()  # its source has all of it, or is withdrawn
    REPEAT = auto()  # the same as a new file before it in this import
    DROP = auto()  # an interrupted import announced it, and now it cannot be read


class SourceChange(Enum):
    """What happens to a known file's source, whether or not the file is read."""

    NOTE_COPY = auto()
    RELINK = auto()
    RESTORE = auto()
    SET_ASIDE = auto()
    FINISH = auto()


@dataclass
class FilePlan:
    file: FileResult
    outcome: Outcome
    chosen: ChosenOptions
    number: int = 0  # of its source; 0 until a new one is announced
    changes: set[SourceChange] = field(default_factory=set)
    earlier: int = 0  # a source of which the file may be a later state
    pairs: Pairs | None = None  # with that source's documents, once the file proves to be one
    notes: list[str] = field(default_factory=list)

    @property
    def writes(self) -> bool:
        return self.outcome is not Outcome.SKIP or bool(self.changes)


class Planner:
    """Plans one import. A review that names its files is `resuming`."""

    def __init__(self, project: Project, options: ReadOptions, topic: str, resuming: bool) -> None:
        self.project, self.options, self.resuming = project, options, resuming
        self.sources = project.sources.all()  # as they were before this import
        self.readings = Readings(project, self.sources)
        self.claimed: set[int] = set()  # the sources that one of its files is, or may be
        self._given = ChosenOptions.of(options, topic)
        self._copies = copies_by_source(project.database)
        self._by_place: defaultdict[str, list[int]] = defaultdict(list)
        for number, source in self.sources.items():
            self._by_place[source.path].append(number)

    def plan(self, files: Sequence[FileResult]) -> list[FilePlan]:
        """Known files come first, so that no new file in their old place takes their source."""
        numbers = {source.awaited or source.digest: n for n, source in self.sources.items()}
        numbers.pop("", None)
        known: defaultdict[int, list[FileResult]] = defaultdict(list)
        for file in files:
            file.digest = self.readings.digest_in_force(file.digest)
            known[numbers.get(file.digest, 0)].append(file)
        unknown = known.pop(0, [])
        # An archive counts as one file, as it may hold some that never could be read.
        old = {file.outermost for identical in known.values() for file in identical}
        any_new = any(file.digest and file.outermost not in old for file in unknown)
        only_withdrawn = not any_new and all(self.sources[number].withdrawn for number in known)
        self.claimed.update(known)
        plans = []
        for number, identical in known.items():
            plans += self._plan_known(number, identical, only_withdrawn)
        return plans + self._plan_unknown(unknown)

    def chosen_for(self, file: FileResult, number: int = 0) -> ChosenOptions:
        """The given options, completed by those that this source was read with."""
        chosen = self._given
        if number:
            chosen = SavedOptions.of(self.sources[number]).completed(chosen)
        return replace(chosen, text={}) if chosen.text and is_pdf(file.path) else chosen

    def older_parts(self, number: int) -> list[int]:
        """The sources in which an older release left the earlier records of the same file."""
        source = self.sources.get(number)
        if source is None or not source.supplement:
            return []
        return [other for other in self._by_place[source.path] if other < number]

    def _plan_known(
        self, number: int, files: list[FileResult], only_withdrawn: bool
    ) -> list[FilePlan]:
        """For the files that are identical to a source. At most the first is read."""
        source, chosen = self.sources[number], self.chosen_for(files[0], number)
        plans = [FilePlan(file, Outcome.SKIP, chosen, number) for file in files]
        self._plan_places(number, plans)
        first = plans[0]
        if source.withdrawn:
            if not self._comes_back(source, files, only_withdrawn):
                return plans
            first.changes.add(SourceChange.RESTORE)
        if source.unfinished:
            first.changes.add(SourceChange.FINISH)
        if self._is_too_short(first.file, number):
            first.changes.add(SourceChange.SET_ASIDE)
        else:
            first.outcome = self._outcome_of_known(first)
            if not source.first_digest:  # announced, and never begun
                first.earlier = self._claim_earlier(first.file, number)
        return plans

    def _plan_places(self, number: int, plans: list[FilePlan]) -> None:
        source = self.sources[number]
        place = source.path
        elsewhere = [plan for plan in plans if plan.file.place != place]
        if elsewhere and not still_holds(place, source.awaited or source.digest):
            elsewhere[0].changes.add(SourceChange.RELINK)
            place = elsewhere[0].file.place
        noted = {place, *self._copies[number]}
        for plan in elsewhere:
            if plan.file.place not in noted:
                plan.changes.add(SourceChange.NOTE_COPY)

    def _comes_back(self, source: Source, files: list[FileResult], only_withdrawn: bool) -> bool:
        """A withdrawn file comes back if it is named, not if a folder merely still holds it."""
        limit = SavedOptions.of(source).min_pages
        if limit and self.options.min_pages:
            return self.options.min_pages < limit
        named = not self.resuming and any(file.named for file in files)
        return named or (only_withdrawn and not limit)

    def _is_too_short(self, file: FileResult, number: int) -> bool:
        if not (self.options.min_pages and self.sources[number].digest and is_pdf(file.path)):
            return False
        pages = sum(len(self.project.pages_from(n)) for n in (*self.older_parts(number), number))
        return pages < self.options.min_pages

    def _outcome_of_known(self, plan: FilePlan) -> Outcome:
        source = self.sources[plan.number]
        saved = SavedOptions.of(source)
        if source.digest != plan.file.digest or saved.underway or saved.changes_text(plan.chosen):
            return Outcome.READ
        wants_labels = not self.resuming or (self._given.labels and not source.labels_withheld)
        if wants_labels and saved.changes_labels(plan.chosen):
            return Outcome.READ
        if (saved.text is None and not self.resuming) or self._may_unlock(plan):
            return Outcome.CHECK
        if not self.resuming and lacks_named_files(self.project.database, plan.number):
            return Outcome.CHECK
        return Outcome.SKIP

    def _may_unlock(self, plan: FilePlan) -> bool:
        if not self.options.password:
            return False
        if Kind.ATTACHMENT not in kinds_from(self.project.database, plan.number):
            return False
        stored = self.project.documents_from(plan.number)
        return any(document.parent and document.unreadable for _, document in stored)

    def _plan_unknown(self, files: list[FileResult]) -> list[FilePlan]:
        plans, digests = [], set()
        for file in files:
            if file.digest in digests:
                plans.append(FilePlan(file, Outcome.REPEAT, self.chosen_for(file)))
            elif file.digest:
                digests.add(file.digest)
                number = self._claim_announced(file)
                earlier = self._claim_earlier(file, number)
                chosen = self.chosen_for(file, earlier)
                plans.append(FilePlan(file, Outcome.READ, chosen, number, earlier=earlier))
            elif number := self._claim_announced(file):
                plans.append(FilePlan(file, Outcome.DROP, self._given, number))
        return plans

    def _claim_announced(self, file: FileResult) -> int:
        """A source at the file's place that an interrupted import never began; else 0."""
        for number in reversed(self._by_place.get(file.place, ())):
            source = self.sources[number]
            if source.unfinished and not source.digest and not self.project.rows_from(number):
                return self._claim(number)
        return 0

    def _claim_earlier(self, file: FileResult, own: int) -> int:
        """The latest other source at the file's place; else 0."""
        if file.place not in self._by_place:
            return 0
        others = (number for number in self._by_place[file.place] if number != own)
        here = [number for number in others if not self.readings.gave_way(number)]
        return self._claim(here[-1]) if here and not self.sources[here[-1]].withdrawn else 0

    def _claim(self, number: int) -> int:
        if number in self.claimed:
            return 0
        self.claimed.add(number)
        return number
