"""What an import does with the search that the user describes."""

from collections.abc import Iterable, Sequence
from typing import Any

from tartui.ingest.adding.planning import FilePlan
from tartui.ingest.digests import APART, still_holds
from tartui.ingest.file_result import FileResult
from tartui.model.search import SearchChange
from tartui.model.source import Source
from tartui.store import events
from tartui.store.project import Project
from tartui.store.searches.recording import check_round, record_search
from tartui.store.searches.rounds import round_of_update, screening_began
from tartui.store.sources import forget_copy, source_labels


class ImportedSearch:
    """Make it before the import writes. New sources go to its `round`."""

    def __init__(self, project: Project, change: SearchChange) -> None:
        self._project, self._given, self._update = project, change.checked(), change.update
        self._known, self._present = project.sources.all(), project.sources.present_round()
        self.round: int = self._given.get("round", self._present)
        check_round(project, self.round)
        if change.update and "round" not in self._given:
            self.round = round_of_update(project)
        self._twins: dict[FileResult, int] = {}

    def tell_apart(self, files: Sequence[FileResult]) -> None:
        """Two searches may give the same file. The second then gets a digest of its own."""
        by_digest = {s.awaited or s.digest: number for number, s in self._known.items()}
        by_place = {(self._known[n].path, d.partition(APART)[0]): d for d, n in by_digest.items()}
        for file in files:
            if own := by_place.get((file.place, file.digest)):
                file.digest = own
            elif file.digest and (number := by_digest.get(file.digest)):
                source = self._known[number]
                if self._is_another_search(file, source) and still_holds(source.path, file.digest):
                    name = self._given.get("database", source.database).casefold()
                    file.digest += f"{APART}{self.round} {name}"
                    self._twins[file] = number

    def _is_another_search(self, file: FileResult, source: Source) -> bool:
        ours, its = self._given.get("database", "").casefold(), source.database.casefold()
        later = self._update and file.named and source.round < self.round
        return bool(ours and its and ours != its) or later

    def record(self, plans: Iterable[FilePlan]) -> None:
        """Once the files are stored. What the user would not expect joins each file's account."""
        project, plans = self._project, list(plans)
        if not (self._given or self._update):
            return
        with project.database.writing():
            sources = project.sources.all()
            labels, any_new = source_labels(sources), sources.keys() > self._known.keys()
            for plan in plans:
                file, number = plan.file, plan.number
                if file.problem or number not in sources or sources[number].withdrawn:
                    continue
                given = self._meant_for(file, number, sources[number], any_new)
                changed = record_search(project, number, labels[number], given)
                if number not in self._known:
                    self._remark_on_twin(file, labels)
                elif changed:
                    _remark(file, changed)
                elif self._update and file.named:
                    _remark(file, f"it stays in round {sources[number].round}")
            if (opened := project.sources.present_round()) > self._present:
                summary = f"Round {opened} was opened, for an update of the review."
                events.record(project.database, events.Action.ROUND_OPENED, summary, round=opened)

    def _meant_for(
        self, file: FileResult, number: int, source: Source, any_new: bool
    ) -> dict[str, Any]:
        if self._update and source.round != self.round:
            forgotten = file.named and not any_new and self._came_late(source)
            return self._given | {"round": self.round} if forgotten else {}
        if number in self._known and source.path != file.place:  # a copy corrects nothing
            return {name: value for name, value in self._given.items() if not getattr(source, name)}
        if file in self._twins:  # the same search, run again, unless it is given another name
            return {"database": self._known[self._twins[file]].database} | self._given
        return self._given

    def _came_late(self, source: Source) -> bool:
        """Whether it joined the present round when that was being screened already."""
        began = screening_began(self._project.database, source.round)
        return source.round == self._present and began is not None and began < source.time

    def _remark_on_twin(self, file: FileResult, labels: dict[int, str]) -> None:
        if twin := self._twins.get(file):
            forget_copy(self._project.database, twin, file.place)
            _remark(
                file,
                f"identical to {labels[twin]}, and counted as another search with the same "
                "records. If it is the wrong file, withdraw it with `tartui sources`",
            )


def _remark(file: FileResult, remark: str) -> None:
    if file.contents:
        file.contents.notes.append(remark)
    else:
        file.skipped += f"; {remark}"
