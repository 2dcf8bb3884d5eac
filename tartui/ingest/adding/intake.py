"""Deciding what each file is to a project: new, known, moved, a copy, or to be read again."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial

from tartui.ingest.adding import pairing
from tartui.ingest.adding.choices import Choices, Memory
from tartui.ingest.adding.known import KnownInputs
from tartui.ingest.contents import is_pdf
from tartui.ingest.discovery import ALREADY_ADDED, SET_ASIDE, FileResult
from tartui.model.clock import time_after
from tartui.model.document import Document
from tartui.model.read_options import ReadOptions
from tartui.model.source import ListedSource, Source
from tartui.model.text import one_line
from tartui.store import events, sources
from tartui.store.project import Project


@dataclass
class Plan:
    """The input that a file's documents go to, and how they are read."""

    number: int
    choices: Choices
    earlier: int = 0  # an input of which the file may be a later state
    pairs: pairing.Pairs | None = None  # if it is one
    just_in_case: bool = False  # read again unasked, so that a failure is no news
    notes: list[str] = field(default_factory=list)


class Intake:
    """One import's view of the inputs. A review that names its files is `resuming`."""

    def __init__(
        self, project: Project, options: ReadOptions, topic: str, resuming: bool = False
    ) -> None:
        self._project, self._options, self.resuming = project, options, resuming
        self._given = Choices.of(options, topic)
        self.known = KnownInputs(project, options.min_pages, resuming)
        self._plans: dict[str, Plan] = {}
        self._concerned: set[int] = set()  # the inputs that this import finishes

    def is_settled(self, files: Sequence[FileResult]) -> bool:
        """Whether the project has all of them as they are, so that nothing need be written."""
        copies = sources.copies_by_source(self._project.database)
        known = {(place, n) for n, places in copies.items() for place in places}
        restoring = self.known.restoring(files)
        for file in files:
            number = self.known.by_digest.get(file.digest, 0)
            if not number:
                if file.digest or self.known.empty_input_at(file.place):
                    return False
                continue
            origin = self.known.inputs[number]
            if origin.path != file.place and not (
                (file.place, number) in known and self.known.is_in_place(number)
            ):
                return False
            if number in restoring or self.known.is_too_short(file, number):
                return False
            if not origin.withdrawn and (origin.unfinished or self._plan_again(file, number)):
                return False
        return True

    def pass_over(self, files: Sequence[FileResult]) -> None:
        """Say of each known file why it is not read."""
        for file in files:
            if number := self.known.by_digest.get(file.digest):
                file.skipped = self.known.why_not_read(file, number)

    def announce(self, files: Sequence[FileResult]) -> None:
        """Record all that is to come, so that the import is unfinished until it has come."""
        restoring = self.known.restoring(files)
        with self._project.database.writing():
            for file in sorted(files, key=lambda file: file.digest not in self.known.by_digest):
                if file.digest in self.known.by_digest:
                    self._receive_known(file, self.known.by_digest[file.digest], restoring)
                elif file.digest:
                    self._receive_new(file)
                elif (number := self.known.empty_input_at(file.place)) and not self._met(number):
                    self._plans[file.place] = Plan(number, self._given)
        self.known.forget_labels()

    def reconsider(self, file: FileResult) -> bool:
        """Whether the file was read with the options of an earlier one, and proves another."""
        plan = self._plans.get(file.digest)
        if not plan or not plan.earlier:
            return False
        inherited = plan.choices
        self._compare(file, plan, file.contents.documents if file.contents else [])
        file.options = plan.choices.applied_to(self._options)
        return plan.choices != inherited

    def plan_for(self, file: FileResult, documents: Sequence[Document]) -> Plan:
        """For a file that is about to be stored."""
        if file.digest not in self._plans:  # it was not announced
            if number := self.known.by_digest.get(file.digest):
                memory = Memory.of(self._project.sources.get(number))
                self._plans[file.digest] = Plan(number, self._choices(file, memory))
            else:
                self._plans[file.digest] = self._plan_new(file)
        plan = self._plans[file.digest]
        if plan.earlier and plan.pairs is None:
            self._compare(file, plan, documents)
        if plan.earlier:
            self._continue(file, plan)
        return plan

    def forget(self, file: FileResult) -> None:
        """For a file that gave no documents: its message is the end of it."""
        plan, project = self._plans.pop(file.digest or file.place, None), self._project
        if plan is None:
            return
        origin = project.sources.get(plan.number)
        memory = replace(Memory.of(origin), underway=None)
        if origin.digest:
            project.sources.update(plan.number, options=memory.saved())
            if plan.just_in_case:
                file.problem, file.skipped = "", "; ".join([ALREADY_ADDED, *plan.notes])
        elif project.rows_from(plan.number):
            return  # only a part of it is here, and so it stays until that is withdrawn
        elif file.skipped.startswith(SET_ASIDE):
            self._set_aside(plan.number, memory)
        else:
            project.sources.delete(plan.number)
            self._concerned.discard(plan.number)

    def abandon(self, files: Sequence[FileResult]) -> None:
        """Take back the announcement, when nothing is to be stored after all."""
        with self._project.database.writing():
            for file in files:
                plan = self._plans.get(file.digest)
                if (
                    plan
                    and plan.number in self.known.inputs
                    and self.known.inputs[plan.number].unfinished
                ):
                    self._concerned.discard(plan.number)  # an earlier import left it so
                else:
                    self.forget(file)
            self.finish()

    def finish(self) -> None:
        """Once the duplicates among the new documents have been found."""
        if self._concerned:
            with self._project.database.writing():
                for number in self._concerned:
                    if self._project.sources.get(number).digest:
                        self._project.sources.update(number, awaited="")

    def _receive_known(self, file: FileResult, number: int, restoring: set[int]) -> None:
        project, notes = self._project, []
        if number not in self.known.inputs:  # it came earlier in this import
            if file.place != project.sources.get(number).path:
                sources.record_copy(project.database, number, file.place)
            return
        self._concerned.add(number)
        if file.place != project.sources.get(number).path:
            notes += self._relocate(file, number)
        if number in restoring:
            restoring.remove(number)
            memory = replace(Memory.of(self.known.inputs[number]), min_pages=0)
            project.sources.update(number, options=memory.saved(), awaited=file.digest)
            sources.set_withdrawn(project, [self._sources[number]], False)
            notes.append("restored")
        if self.known.is_too_short(file, number):
            sources.set_withdrawn(project, [self._sources[number]], True)
            self._set_aside(number, Memory.of(self.known.inputs[number]))
        readable = not file.skipped and not project.sources.get(number).withdrawn
        if readable and (plan := self._plan_again(file, number)):
            plan.notes = notes
            self._await(file, plan)
        else:
            file.skipped = "; ".join([self.known.why_not_read(file, number), *notes])

    @cached_property
    def _sources(self) -> dict[int, ListedSource]:
        return {source.number: source for source in sources.list_sources(self._project)}

    def _relocate(self, file: FileResult, number: int) -> list[str]:
        if self.known.is_in_place(number):
            sources.record_copy(self._project.database, number, file.place)
            return []
        self.known.in_place[number] = True
        return [self._relink(number, file.place)]

    def _relink(self, number: int, place: str) -> str:
        project, before = self._project, self.known.inputs[number].path
        for each in (*self.known.predecessors(number), number):
            sources.relink(project, each, place)
        label = self.known.label(number)
        summary = f"{label} was found at a new place."
        events.record(project.database, events.Action.RELINKED, summary, file=label)
        return f"relinked, as it has moved from {before}"

    def _set_aside(self, number: int, memory: Memory) -> None:
        options = replace(memory, min_pages=self._options.min_pages).saved()
        decided = time_after(self._project.sources.get(number).decided)
        self._project.sources.update(number, options=options, withdrawn=True, decided=decided)

    def _choices(self, file: FileResult, memory: Memory) -> Choices:
        choices = memory.completed(self._given)
        return replace(choices, text={}) if is_pdf(file.path) else choices

    def _plan_again(self, file: FileResult, number: int) -> Plan | None:
        """None if reading the file again would change nothing."""
        origin = self.known.inputs[number]
        memory = Memory.of(origin)
        plan = Plan(number, self._choices(file, memory))
        if not origin.first_digest and origin.awaited:  # announced, and never begun
            plan.earlier = self._earlier(file, number)
        if origin.digest != file.digest or memory.underway or memory.changes_text(plan.choices):
            return plan
        asked = not self.resuming or (self._given.labels and not origin.labels_withheld)
        if asked and memory.changes_labels(plan.choices):
            return plan
        unlocking = self._options.password and self.known.has_unread_attachments(number)
        if unlocking or (memory.text is None and not self.resuming):
            return replace(plan, just_in_case=True)
        return None

    def _receive_new(self, file: FileResult) -> None:
        plan = self._plan_new(file)
        if plan.earlier:
            plan.choices = self._choices(file, Memory.of(self.known.inputs[plan.earlier]))
        self._await(file, plan)

    def _plan_new(self, file: FileResult) -> Plan:
        name = one_line(file.path.name)
        number = self.known.empty_input_at(file.place)
        if not number or self._met(number):
            number = self._project.sources.add(Source(name, file.place, "", [], ""))
        self.known.by_digest[file.digest] = number
        return Plan(number, self._choices(file, Memory()), self._earlier(file, number))

    def _earlier(self, file: FileResult, own: int) -> int:
        """The latest input from the file's place."""
        here = [n for n in self.known.by_place.get(file.place, ()) if n != own]
        if not here or self._met(here[-1]) or self.known.inputs[here[-1]].withdrawn:
            return 0
        self._concerned.add(here[-1])
        return here[-1]

    def _met(self, number: int) -> bool:
        """Whether another file of this import is, or may be, that input."""
        return number in self._concerned

    def _await(self, file: FileResult, plan: Plan) -> None:
        origin = self._project.sources.get(plan.number)
        memory = replace(Memory.of(origin), underway=asdict(plan.choices))
        self._project.sources.update(plan.number, awaited=file.digest, options=memory.saved())
        self._plans[file.digest] = plan
        self._concerned.add(plan.number)
        file.options = plan.choices.applied_to(self._options)

    def _continue(self, file: FileResult, plan: Plan) -> None:
        """The file takes the place of its earlier state."""
        project, earlier = self._project, plan.earlier
        with project.database.writing():
            announced = project.sources.get(plan.number)
            project.sources.delete(plan.number)
            memory = replace(Memory.of(project.sources.get(earlier)), underway=asdict(plan.choices))
            project.sources.update(
                earlier, digest="", awaited=announced.awaited, options=memory.saved()
            )
        self._concerned.discard(plan.number)
        plan.number, plan.earlier = earlier, 0

    def _compare(self, file: FileResult, plan: Plan, documents: Sequence[Document]) -> None:
        """Settle whether the file is a later state of the earlier one, or another in its place."""
        earlier = plan.earlier
        stored = partial(self.known.stored_at_one_place, earlier)
        label_column = file.contents.label_column if file.contents else ""
        pairs = pairing.pair_later_state(stored, documents, label_column)
        # Further records make it another search, unless their import was cut short.
        if pairs and (len(pairs) == len(documents) or not self.known.inputs[earlier].digest):
            plan.pairs = pairs
            return
        plan.earlier, plan.choices = 0, self._choices(file, Memory())
        plan.notes.append(
            "a source of its own, as it is not the file that was added from here before "
            f"(to withdraw that one: tartui sources PROJECT --withdraw {earlier})"
        )
