"""Which documents stay behind: those that were marked, and all that would give them away."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from tartui.duplicates.envelope import instant
from tartui.model.document import Document, Kind, Origin
from tartui.model.ledger.entry import standing
from tartui.model.ledger.view import LedgerView
from tartui.output.production.items import Family, Kinship
from tartui.output.production.passages import Passages
from tartui.store.custody.places import FILE_KINDS, holdings_of, rows_with_hash
from tartui.store.documents.rows import citations
from tartui.store.ledger import ledgers_held, read_entries, read_forks
from tartui.store.project import Project

_MOST_OF_IT = 0.5  # of a withheld document's passages, which makes another a version of it


def tags_by_row(project: Project) -> defaultdict[int, set[str]]:
    """Everybody's, in every topic and stage, on withdrawn documents and in validation samples."""
    database, tags = project.database, defaultdict[int, set[str]](set)
    heads, forks = project.heads(project.count()), read_forks(database)
    for topic, stage in ledgers_held(database):
        entries, view = read_entries(database, topic, stage=stage), LedgerView(None, heads, forks)
        view.take(entries)
        sampled = standing([entry for entry in entries if entry.origin is Origin.VALIDATION])
        for entry in (*sampled, *(note for row in view.rows() for note in view.notes(row))):
            tags[entry.row].update(tag.strip().lstrip("#").casefold() for tag in entry.tags)
    return tags


class Withholding:
    """`reasons` has every withheld row, and `hashes` the bytes that no native may hold."""

    def __init__(self, kinship: Kinship, marked: Mapping[int, str]) -> None:
        self._kinship, self._project = kinship, kinship.project
        self._database = self._project.database
        self.reasons, self.hashes = dict(marked), dict[str, str]()
        self.warnings: dict[int, str] = {}
        self._passages, self._content_digests = Passages(), dict[str, str]()
        self._names: dict[int, str] = {}
        self._mails: dict[int, str] = {}  # when each was sent
        new = set(marked)
        while new:
            new = self._spread(sorted(new))
        self._attached: list[int] = []
        for row in list(self.reasons):
            for below in kinship.below(row)[1:]:
                if self._withhold(below, f"attached to {self._names[row]}, which is withheld"):
                    self._attached.append(below)

    def _withhold(self, row: int, reason: str) -> bool:
        """Whether that is news."""
        is_new = row not in self.reasons
        self.reasons.setdefault(row, reason)
        return is_new

    def _spread(self, rows: list[int]) -> set[int]:
        """To their duplicates and to the same bytes elsewhere; returns those."""
        holdings, new = holdings_of(self._database, rows), set()
        whole, in_part = dict[str, str](), dict[str, str]()
        for row, document in citations(self._database, rows):
            self._names[row] = name = document.id
            self._passages.add(row, document.text)
            if document.kind is Kind.MAIL:
                self._mails[row] = _time_sent(document)
            if digest := document.details.get("content_digest"):
                self._content_digests[digest] = name
            for digest in filter(None, (each.digest for each in holdings[row][:1])):
                (whole if document.kind in FILE_KINDS else in_part)[digest] = name
            copies = self._kinship.group(row)
            new |= {copy for copy in copies if self._withhold(copy, f"a duplicate of {name}")}
        self.hashes |= in_part | whole
        same = holdings_of(self._database, rows_with_hash(self._database, [*whole, *in_part]))
        for row, document in citations(self._database, sorted(same.keys() - self.reasons.keys())):
            digest = same[row][0].digest
            if digest in whole:
                self.reasons[row] = f"the same file as {whole[digest]}"
            elif digest in in_part and document.kind in FILE_KINDS:
                # Only that page or record is secret, so this spreads no further.
                self.reasons[row] = f"the whole file of which {in_part[digest]} is a part"
                self._names[row] = document.id
                continue
            else:
                continue
            new.add(row)
        return new

    def examine(self, families: Sequence[Family], withhold_quoting: bool) -> None:
        """Withhold what holds withheld text, and warn of what only quotes it."""
        if not self.reasons:
            return
        family_of = {r: n for n, family in enumerate(families) for i in family for r in i.rows}
        homes = defaultdict(set)  # the families in which each document, or a copy, is a member
        for row in self._passages.sizes:
            homes[row] = {family_of.get(copy) for copy in self._kinship.group(row)}
        quoting, earlier = dict[int, dict[int, set[int]]](), defaultdict[int, set[int]](set)
        rows = sorted(family_of.keys() - self.reasons.keys())
        for row, document in citations(self._database, rows):
            if name := self._content_digests.get(document.details.get("content_digest", "")):
                self.reasons[row] = f"the same file as {name}"
                continue
            sent = _time_sent(document)
            shared = self._passages.shared_with(f"{document.title}\n{document.text}")
            for other, passages in shared.items():
                size = self._passages.sizes[other]
                is_phrase = size == 1 and other in self._mails  # such as "Please see attached"
                is_version = len(passages) >= _MOST_OF_IT * size and not is_phrase
                if family_of[row] in homes[other] or (is_version and document.kind != Kind.MAIL):
                    self._withhold(row, f"its text holds text of {self._names[other]}")
                elif sent and sent < self._mails.get(other, ""):
                    earlier[other] |= passages  # which the withheld mail quotes in its turn
                else:
                    quoting.setdefault(row, {})[other] = passages
        for row, quoted in quoting.items():
            own = [self._names[other] for other, found in quoted.items() if found - earlier[other]]
            if own and row not in self.reasons:
                notes = self.reasons if withhold_quoting else self.warnings
                notes[row] = f"quotes {own[0]}, which is withheld"
        self._warn_of_attachments(rows)

    def _warn_of_attachments(self, produced: Iterable[int]) -> None:
        """A file is not secret everywhere because a privileged mail had it attached."""
        going = set(produced) - self.reasons.keys()
        attached = holdings_of(self._database, self._attached)
        same = rows_with_hash(self._database, (each[0].digest for each in attached.values()))
        copies = (copy for row in self._attached for copy in self._kinship.group(row))
        for row in going.intersection([*same, *copies]):
            self.warnings.setdefault(row, "also attached to a document that is withheld")

    def covers(self, rows: Collection[int]) -> bool:
        return all(row in self.reasons for row in rows)


def _time_sent(document: Document) -> str:
    """Sortable; empty unless it is a mail with a date."""
    time = instant(document.date) if document.kind is Kind.MAIL else ""
    return time if time[:4].isdigit() and time[4:5] == "-" else ""
