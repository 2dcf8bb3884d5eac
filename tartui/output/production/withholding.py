"""Which documents stay behind: those that were marked, and all that would give them away."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

from tartui.duplicates.envelope import instant
from tartui.model.document import Document, Kind, Origin
from tartui.model.ledger.entry import standing
from tartui.model.ledger.view import LedgerView
from tartui.output.production.account import ATTACHED, QUOTES, REPEATS
from tartui.output.production.items import Family, Kinship
from tartui.output.production.passages import LENGTH, Footers, Passages
from tartui.store.custody.places import FILE_KINDS, holdings_of, rows_with_hash
from tartui.store.documents.families import mails_with_id
from tartui.store.documents.rows import citations
from tartui.store.ledger import ledgers_held, read_entries, read_forks
from tartui.store.project import Project

_MOST_OF_IT = 0.5  # of a withheld document's passages, which makes another a version of it
_TRIMMED = 0.1  # of them, which a whole quotation may lack, as for a link or a signature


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

    def __init__(self, kinship: Kinship, marked: Mapping[int, str], cleared: Set[int]) -> None:
        """A reviewer has found that the `cleared` may go out, whatever they quote."""
        self._kinship, self._project = kinship, kinship.project
        self._database = self._project.database
        self.reasons, self.hashes = dict(marked), dict[str, str]()
        self.warnings: dict[int, str] = {}
        self._secret: set[int] = set()  # those whose wording must not show anywhere
        self._cleared = {copy for row in cleared for copy in kinship.group(row)}
        self._contents: dict[tuple[str, int], str] = {}
        self._footers = Footers()
        self._names: dict[int, str] = {}
        self._mails: dict[int, str] = {}  # when each was sent
        new = set(marked)
        while new:
            new = self._spread(sorted(new))
        self._attached: dict[int, str] = {}  # each with the name of what it is attached to
        for row in list(self.reasons):
            for below in kinship.below(row)[1:]:
                if self._withhold(below, f"attached to {self._names[row]}, which is withheld"):
                    self._attached[below] = self._names[row]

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
            self._secret.add(row)
            if document.kind is Kind.MAIL:
                self._mails[row] = _time_sent(document)
            if "content_digest" in document.details:
                self._contents[_content(document)] = name
            for digest in filter(None, (each.digest for each in holdings[row][:1])):
                (whole if document.kind in FILE_KINDS else in_part)[digest] = name
            copies = self._kinship.group(row)
            new |= {copy for copy in copies if self._withhold(copy, f"a duplicate of {name}")}
            # Such as the sender's copy, which alone has the Bcc, and so is no duplicate.
            for copy in mails_with_id(self._database, document.details.get("message_id", "")):
                if (
                    copy not in self.reasons
                    and self._project.document(copy).title == document.title
                ):
                    self.reasons[copy] = f"another copy of the mail {name}"
                    new.add(copy)
        self.hashes |= in_part | whole
        same = holdings_of(self._database, rows_with_hash(self._database, [*whole, *in_part]))
        for row, document in citations(self._database, sorted(same.keys() - self.reasons.keys())):
            digest = same[row][0].digest
            if digest in whole:
                self.reasons[row] = f"the same file as {whole[digest]}"
                new.add(row)
            elif digest in in_part and document.kind in FILE_KINDS:
                # Only that page or record is secret, so this spreads no further.
                self.reasons[row] = f"the whole file of which {in_part[digest]} is a part"
                self._names[row] = document.id
        return new

    def examine(self, families: Sequence[Family]) -> None:
        """Withhold what holds or quotes withheld text, unless a person has cleared a quotation."""
        if not self.reasons:
            return
        members = [[row for item in family for row in item.rows] for family in families]
        going = sorted({row for rows in members for row in rows} - self.reasons.keys())
        quoting = self._quoting(going)
        for rows in members:
            self._examine_family(rows)
        for row in quoting.keys() - self.reasons.keys():
            notes = self.warnings if row in self._cleared else self.reasons
            notes[row] = f"{QUOTES} {self._names[quoting[row]]}, which is withheld"
        self._follow_attachments(set(going))

    def _passages_of(self, rows: Iterable[int]) -> Passages:
        """Files first and then the oldest mails, as wording is likeliest to begin there."""
        passages = Passages()
        for row in sorted(rows, key=lambda row: (self._mails.get(row, ""), row)):
            passages.add(row, self._project.document(row).text)
        return passages

    def _examine_family(self, rows: list[int]) -> None:
        if secret := self._secret.intersection(rows):
            passages = self._passages_of(secret)
            for row, document in citations(self._database, sorted(set(rows) - secret)):
                for other, shared in passages.shared_with(_wording(document)).items():
                    if shared - self._footers.passages:
                        self._withhold(row, f"its text holds text of {self._names[other]}")

    def _quoting(self, rows: list[int]) -> dict[int, int]:
        """Each that quotes a withheld one, with that.

        A version of one is withheld at once, and so is a mail that repeats one.
        """
        passages, found = self._passages_of(self._secret), dict[int, dict[int, int]]()
        whole: list[tuple[int, int, set[int]]] = []
        older = set[int]()  # passages that a withheld mail quotes in its turn
        for row, document in citations(self._database, rows):
            if name := self._contents.get(_content(document)):
                self.reasons[row] = f"the same file as {name}"
                continue
            shared, origins = passages.shared_with(_wording(document)), dict[int, int]()
            for other in sorted(shared, key=lambda other: self._mails.get(other, ""), reverse=True):
                origins |= dict.fromkeys(shared[other], other)
                size = passages.sizes[other]
                is_phrase = size == 1 and other in self._mails  # such as "Please see attached"
                is_version = len(shared[other]) >= _MOST_OF_IT * size and not is_phrase
                if is_version and document.kind is not Kind.MAIL:
                    self._withhold(row, f"its text holds text of {self._names[other]}")
                elif is_version and len(shared[other]) == size:
                    whole.append((row, other, shared[other]))
            if origins and (sent := _time_sent(document)):
                older.update(p for p, other in origins.items() if sent < self._mails.get(other, ""))
            if origins and document.kind is Kind.MAIL:
                self._footers.count(origins, document.title)
            own = origins.keys() - older - self._footers.passages
            if own and row not in self.reasons:
                found[row] = {passage: origins[passage] for passage in own}
        older |= self._footers.passages
        quoted = {r: Counter(own[p] for p in own.keys() - older) for r, own in found.items()}
        repeats = {row: other for row, other, common in whole if common - self._footers.passages}
        sizes = passages.sizes_without(older)
        for row, counts in quoted.items():
            if repeated := [o for o, count in counts.items() if _is_nearly_all(count, sizes[o])]:
                repeats[row] = min(repeated)
        for row in repeats.keys() - self._cleared:
            self._withhold(row, f"{REPEATS} {self._names[repeats[row]]}")
        return {row: counts.most_common(1)[0][0] for row, counts in quoted.items() if counts}

    def _follow_attachments(self, going: Set[int]) -> None:
        """Counsel's draft may also lie on a shared disk, where nothing shows what it is."""
        attached, copies = holdings_of(self._database, list(self._attached)), defaultdict(list)
        digests = {row: own[0].digest for row, own in attached.items() if own}
        same = holdings_of(self._database, rows_with_hash(self._database, digests.values()))
        for row, own in same.items():
            copies[own[0].digest if own else ""].append(row)
        seen = set[int]()
        for row, name in self._attached.items():
            if row in seen:
                continue
            digest = digests.get(row, "")
            rows = {*self._kinship.group(row), *(copies[digest] if digest else ())}
            seen.update(copies[digest] if digest else ())
            is_cleared = not rows.isdisjoint(self._cleared)
            notes = self.warnings if is_cleared else self.reasons
            for copy in sorted(going & rows):
                if copy not in self.reasons:
                    notes[copy] = f"{ATTACHED} {name}, which is withheld"
            if digest and not is_cleared:
                self.hashes.setdefault(digest, f"an attachment of {name}")

    def covers(self, rows: Collection[int]) -> bool:
        return all(row in self.reasons for row in rows)


def _is_nearly_all(found: int, size: int) -> bool:
    """The passages that run on from a mail's own words into its quotation may be missing too."""
    return size > 1 and size - found <= min(max(LENGTH, _TRIMMED * size), _MOST_OF_IT * size)


def _content(document: Document) -> tuple[str, int]:
    """The files of an attached ZIP share its digest, so their text tells them apart."""
    return document.details.get("content_digest", ""), hash(document.text)


def _wording(document: Document) -> str:
    return f"{document.title}\n{document.text}"


def _time_sent(document: Document) -> str:
    """Sortable; empty unless it is a mail with a date."""
    time = instant(document.date) if document.kind is Kind.MAIL else ""
    return time if time[:4].isdigit() and time[4:5] == "-" else ""
