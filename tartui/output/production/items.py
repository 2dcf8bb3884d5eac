"""What a production is made of: families of items, each of which takes one Bates number."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tartui.model.document import Kind
from tartui.store.custody.places import FILE_KINDS, Custody, Holding, holdings_of
from tartui.store.documents.families import attachment_pairs
from tartui.store.documents.rows import cells_at
from tartui.store.project import Project


@dataclass(eq=False)
class VolumeItem:
    """A document, or all the pages of one PDF."""

    rows: list[int]
    id: str
    kind: Kind
    parent: "VolumeItem | None" = None
    holdings: list[Holding] = field(default_factory=list)
    custodians: list[str] = field(default_factory=list)
    number: str = ""
    native: str = ""  # its path in the volume
    no_native: str = ""  # why it has none there

    @property
    def ancestors(self) -> Iterator["VolumeItem"]:
        item = self
        while item.parent:
            yield (item := item.parent)

    @property
    def originals(self) -> list[Holding]:
        """A record has none: its file holds other records, and perhaps labels and notes."""
        has_own = self.kind in FILE_KINDS or self.kind is Kind.PAGE
        return [holding for holding in self.holdings if holding.digest and has_own]


Family = list[VolumeItem]  # each parent before its attachments


class Kinship:
    """How a project's documents hang together."""

    def __init__(self, project: Project) -> None:
        self.project, size = project, project.count()
        self.heads, self.withdrawn = project.heads(size), set(project.withdrawn(size))
        self.parents = dict(attachment_pairs(project.database, size))
        self.children, self._groups = defaultdict[int, list[int]](list), dict[int, list[int]]()
        for child, parent in sorted(self.parents.items()):
            self.children[parent].append(child)
        self._first_pages: dict[int, int] = {}  # of PDFs with embedded files, which hang on those
        parents = cells_at(project.database, "row, kind, input", sorted(self.children))
        for row, kind, source in parents:
            if kind == Kind.PAGE:
                self._first_pages |= dict.fromkeys(project.pages_from(source), row)
        for row, head in sorted(self.heads.items()):
            self._groups.setdefault(head, [head]).append(row)

    def group(self, row: int) -> list[int]:
        return self._groups.get(self.heads.get(row, row), [row])

    def top(self, row: int) -> int:
        while row in self.parents:
            row = self.parents[row]
        return self._first_pages.get(row, row)

    def below(self, row: int) -> list[int]:
        """Itself, and then each attachment followed by its own."""
        rows, waiting = [], [row]
        while waiting:
            rows.append(waiting.pop())
            waiting += reversed(self.children.get(rows[-1], ()))
        return rows

    def families(self, chosen: Collection[int]) -> list[Family]:
        """Those of these documents and their duplicates. One that was found twice comes once."""
        present = (r for row in chosen for r in self.group(row) if r not in self.withdrawn)
        distinct: dict[tuple[int, ...], list[int]] = {}
        for top in sorted(set(map(self.top, present))):
            rows = self.below(top)
            distinct.setdefault(tuple(self.heads.get(row, row) for row in rows), rows)
        members = sorted(row for rows in distinct.values() for row in rows)
        items, pdfs = dict[int, VolumeItem](), set[int]()
        found = cells_at(self.project.database, "row, id, kind, input", members)
        for row, name, kind, source in found:
            if kind != Kind.PAGE:
                items[row] = VolumeItem([row], name, Kind(kind))
            elif source not in pdfs:
                pdfs.add(source)
                file = name.rpartition("#")[0] or name
                items[row] = VolumeItem(self.project.pages_from(source), file, Kind.PAGE)
        self._add_custody(items)
        for row, item in items.items():
            item.parent = items[self.parents[row]] if row in self.parents else None
        return [[items[row] for row in rows] for rows in distinct.values() if rows[0] in items]

    def _add_custody(self, items: dict[int, VolumeItem]) -> None:
        """An attachment has the custodians of its own family, and not those of every copy."""
        tops = {row: self.top(row) for row in items}
        copies = {r for top in tops.values() for r in self.group(top)} - self.withdrawn
        holdings = holdings_of(self.project.database, sorted({*items, *copies}))
        for row, item in items.items():
            item.holdings = holdings[row]
            of_family = [each for r in self.group(tops[row]) if r in copies for each in holdings[r]]
            item.custodians = Custody.of([*item.holdings, *of_family]).custodians
