"""Full-text PDFs as users see them: what is attached, what waits and what is missing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tartui.model.document import Document
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions
from tartui.model.text import counted, first_few
from tartui.model.watching import OnStep, unwatched
from tartui.output.wanted import write_wanted
from tartui.parallel import JOBS
from tartui.review.systematic.attaching import Attacher, Offer
from tartui.review.systematic.outcomes import load_outcomes
from tartui.store.documents.rows import cells_at
from tartui.store.full_texts import (
    WAITING,
    Pdf,
    PdfState,
    attached_to,
    load_pdf,
    load_pdfs,
    rows_with_full_text,
)
from tartui.store.topics import DEFAULT, load_topic
from tartui.workspace.workspace import Workspace

_STATES = {
    PdfState.UNSURE: "Unsure",
    PdfState.UNMATCHED: "Unmatched",
    PdfState.ATTACHED: "Attached",
    PdfState.SET_ASIDE: "Set aside",
}


@dataclass
class ListedPdf:
    """`row` and `candidates` are heads. `state` is unsure, unmatched, set aside or attached."""

    digest: str
    name: str
    path: str
    state: str
    row: int | None
    candidates: list[int]
    why: str
    problem: str
    heading: str

    @property
    def waits(self) -> bool:
        return self.state in WAITING

    @property
    def verdict(self) -> str:
        state = _STATES[PdfState(self.state)]
        return state if self.why == self.state else f"{state}: {self.why}"


class FullTexts:
    """PDFs serve every topic. The `topic` only says which records screening has passed."""

    def __init__(
        self,
        workspace: Workspace,
        topic: str = DEFAULT,
        reviewer: str = "",
        reading: ReadOptions | None = None,
        on_step: OnStep = unwatched,
        jobs: int | None = 1,
    ) -> None:
        self._project = workspace.project
        self._topic = load_topic(self._project.database, topic).name
        self.attacher = Attacher(self._project, reviewer, reading, on_step, jobs or JOBS)

    def attach(
        self,
        paths: Sequence[Path] = (),
        to: str | None = None,
        detach: Iterable[str] = (),
        missing: Path | None = None,
    ) -> dict[str, Any]:
        """All that `tartui attach` does. Without `paths`, it describes every PDF of the project."""
        project, offer = self._project, None
        if to is not None and len(paths) != 1:
            raise TartuiError("name one PDF to attach to that record")
        rows = {name: project.require_row(name) for name in detach}
        for name, row in rows.items():
            if not self.attacher.detach(row):
                raise TartuiError(f"the record '{name}' has no PDF")
        if to is not None:
            offer = self.attacher.attach_file(paths[0], project.require_row(to))
        elif paths:
            offer = self.attacher.match(paths)
        if missing:
            self.write_missing(missing)
        return self.describe(offer)

    def listed(self) -> list[ListedPdf]:
        """Those that wait come first."""
        database = self._project.database
        pdfs, leading = load_pdfs(database).values(), rows_with_full_text(database)
        rows = {row for pdf in pdfs for row in (pdf.row, *pdf.candidates) if row is not None}
        heads = dict(cells_at(database, "row, coalesce(duplicate_of, row)", sorted(rows)))
        listed = [_listed(pdf, heads, leading) for pdf in pdfs]
        return sorted(listed, key=lambda pdf: list(_STATES).index(PdfState(pdf.state)))

    def passed(self) -> list[int]:
        project = self._project
        passed = load_outcomes(project, load_topic(project.database, self._topic)).passed()
        return sorted(set(passed).difference(project.withdrawn(project.count())))

    def missing(self) -> list[int]:
        """The records that screening has passed, and that have no PDF."""
        held = rows_with_full_text(self._project.database)
        return [row for row in self.passed() if row not in held]

    def write_missing(self, path: Path) -> int:
        return write_wanted(self._project, self.missing(), path)

    def record(self, row: int) -> Document:
        return self._project.document(row)

    def name_on(self, row: int) -> str:
        """Of the record's PDF, if it has one."""
        digests = attached_to(self._project.database, row)
        pdf = load_pdf(self._project.database, digests[-1]) if digests else None
        return pdf.name if pdf else ""

    def describe(self, offer: Offer | None = None) -> dict[str, Any]:
        by_digest, passed = {pdf.digest: pdf for pdf in self.listed()}, set(self.passed())
        files = offer.seen if offer else [(pdf.path, digest) for digest, pdf in by_digest.items()]
        account: dict[str, Any] = {state.replace(" ", "_"): [] for state in _STATES}
        account["copies"], first = [], dict[str, str]()

        def about(row: int) -> dict[str, Any]:
            record = self.record(row)
            return {"id": record.id, "title": record.title, "passed": row in passed}

        for file, digest in files:
            if digest in first:
                account["copies"].append({"file": file, "same_as": first[digest]})
                continue
            pdf, first[digest] = by_digest[digest], file
            entry: dict[str, Any] = {"file": file, "problem": pdf.problem or None}
            if pdf.row is None:
                entry |= {"why": pdf.why, "candidates": list(map(about, pdf.candidates))}
            else:
                new = bool(offer and digest in offer.new)
                entry |= {**about(pdf.row), "by": pdf.why, "new": new}
            account[pdf.state.replace(" ", "_")].append(entry)
        offer = offer or Offer()
        held = rows_with_full_text(self._project.database)
        return account | {
            "errors": [{"file": file, "error": error} for file, error in offer.failures],
            "skipped": offer.skipped,
            "notes": offer.notes,
            "passed": len(passed),
            "missing": len(passed - held.keys()),
        }


def _listed(pdf: Pdf, heads: dict[int, int], leading: dict[int, str]) -> ListedPdf:
    row = None if pdf.row is None else heads[pdf.row]
    candidates = list(dict.fromkeys(heads[each] for each in pdf.candidates))
    state, why = pdf.state, pdf.why
    if row is not None and leading.get(row) != pdf.digest:  # two records or copies were merged
        state, why, candidates = PdfState.UNSURE, "its record has another PDF too", [row]
        row = None
    return ListedPdf(
        pdf.digest, pdf.name, pdf.path, state, row, candidates, why, pdf.problem, pdf.heading
    )


def account_lines(account: dict[str, Any]) -> Iterator[str]:
    """What needs a person's eye, from `FullTexts.describe`."""
    for state in (PdfState.UNSURE, PdfState.UNMATCHED):
        for pdf in account[state]:
            yield f"{_STATES[state]}: {pdf['file']}: {pdf['problem'] or pdf['why']}"
            yield from (f"    {each['id']}  {each['title'][:100]}" for each in pdf["candidates"])
    for pdf in account["attached"]:
        if pdf["problem"]:
            yield f"Attached to {pdf['id']}: {pdf['file']}: {pdf['problem']}"
    yield from (f"{each['file']}: the same file as {each['same_as']}" for each in account["copies"])
    yield from (f"{each['file']}: {each['error']}" for each in account["errors"])
    if skipped := [Path(file).name for file in account["skipped"]]:
        yield f"Passed over {counted(len(skipped), 'other file')}: {first_few(skipped, 3)}"


def account_summary(account: dict[str, Any]) -> str:
    attached = account["attached"]
    new = sum(pdf["new"] for pdf in attached)
    parts = [f"{counted(len(attached), 'PDF')} attached ({new:,} new)"]
    for key in ("unsure", "unmatched", "set_aside"):
        if account[key]:
            parts.append(f"{len(account[key]):,} {key.replace('_', ' ')}")
    sentences = [*account["notes"], ", ".join(parts)]
    if early := sum(not pdf["passed"] for pdf in attached):
        whose = counted(early, "is of a record", "are of records")
        sentences.append(f"{whose} that screening has not passed")
    if passed := account["passed"]:
        records = counted(passed, "passed record")
        sentences.append(f"Still without a PDF: {account['missing']:,} of {records}")
    return ". ".join(sentences) + "."
