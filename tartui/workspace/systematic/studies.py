"""Linking reports into studies, for the screen, the command and Python."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from tartui.model.errors import TartuiError
from tartui.model.stage import Stage
from tartui.model.text import counted
from tartui.review.labelling import Labelling
from tartui.review.systematic.outcomes import TeamOutcomes, load_outcomes
from tartui.review.systematic.partners import Partner, Partners
from tartui.review.systematic.studies import link_reports, linked_studies, unlink_report
from tartui.store.topics import DEFAULT


class Studies:
    """Partners are sought among the reports that screening has passed."""

    def __init__(self, review: Labelling) -> None:
        self._review, self._project = review, review.project
        self._by = "" if review.reviewer == DEFAULT else review.reviewer
        self._load()

    def _load(self) -> None:
        self.linked = linked_studies(self._project)
        self._study_of = {row: study for study in self.linked for row in study}

    def linked_to(self, row: int) -> list[int]:
        head = self._review.ledger.head(row)
        return [other for other in self._study_of.get(head, ()) if other != head]

    def link(self, *rows: int) -> None:
        link_reports(self._project, rows, self._by)
        self._load()

    def unlink(self, row: int) -> None:
        unlink_report(self._project, row, self._by)
        self._load()

    def change_by_id(self, link: Sequence[str] = (), unlink: Sequence[str] = ()) -> None:
        """Nothing is changed unless all of it can be."""
        row_of = self._review.row_of
        try:
            with self._project.database.writing():
                for name in unlink:
                    self.unlink(row_of(name))
                if link:
                    self.link(*map(row_of, link))
        except TartuiError:
            self._load()
            raise

    @cached_property
    def _passed(self) -> list[int]:
        review = self._review
        if review.blind or review.stage is not Stage.SCREENING:
            return load_outcomes(self._project, review.topic).passed()
        return TeamOutcomes(review.ledger, review.topic.plan).passed()

    def partners(self, row: int) -> list[Partner]:
        """The reports of its study, and then all others, the likeliest first."""
        own = self.linked_to(row)
        reports = {each: self._project.document(each) for each in (row, *own, *self._passed)}
        return sorted(Partners(reports).of(row), key=lambda partner: partner.row not in own)

    def describe(self) -> dict[str, Any]:
        """The studies with several reports, and the likely pairs that are not linked."""
        partners = Partners({row: self._project.document(row) for row in self._passed})
        suggested = [
            {"reports": self._named([row, partner.row]), "why": partner.why}
            for row, partner in partners.likely_pairs()
            if partner.row not in self.linked_to(row)
        ]
        studies = [{"reports": self._named(study)} for study in self.linked]
        return {"studies": studies, "suggested": suggested}

    def _named(self, rows: Sequence[int]) -> list[dict[str, str]]:
        return [{"id": d.id, "title": d.title} for d in map(self._project.document, rows)]


def study_lines(described: dict[str, Any]) -> Iterator[str]:
    for group in (*described["studies"], *described["suggested"]):
        why = group.get("why")
        yield "One study" if why is None else f"Perhaps one study: {why}"
        yield from (f"  {report['id']}  {report['title']}" for report in group["reports"])
    linked, suggested = len(described["studies"]), len(described["suggested"])
    yield (
        f"{counted(linked, 'study has', 'studies have')} several reports, and "
        f"{counted(suggested, 'more pair is', 'more pairs are')} suggested."
    )
