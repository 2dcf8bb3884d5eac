"""The keys of new documents, made while they are at hand so that they need not be read back."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from tartui.duplicates.glances import Glances
from tartui.duplicates.keys import keys_of
from tartui.model.arrays import Ints
from tartui.model.document import Document
from tartui.store.documents.rows import citations
from tartui.store.project import Project

_AT_ONCE = 200  # for single mails, NumPy's calls would cost more than the keys


class ReadyKeys:
    def __init__(self) -> None:
        self._rows, self._keys, self.glances = array("q"), bytearray(), Glances()
        self._waiting: dict[int, Document] = {}
        self._revision: int | None = None  # of the project's texts, when the first were taken

    def take(self, project: Project, rows: range, documents: Sequence[Document]) -> None:
        """Of documents just stored. An attachment's depend on whether its mail was found."""
        if self._revision is None:
            self._revision = project.revision().texts
        self._waiting |= {row: d for row, d in zip(rows, documents, strict=True) if not d.parent}
        if len(self._waiting) >= _AT_ONCE:
            self._rows.extend(self._waiting)
            self._keys += keys_of(self._waiting.items(), self.glances).tobytes()
            self._waiting = {}

    def by_run(self, project: Project, runs: Sequence[range]) -> Iterator[Ints]:
        """The keys of each run of rows. Those that are not ready are made now."""
        if self._revision != project.revision().texts:
            self._rows, self._keys, self.glances = array("q"), bytearray(), Glances()
        rows, keys = np.array(self._rows), np.frombuffer(self._keys, "<u8")
        owners = keys.astype(np.uint32).astype(int)  # rising, as documents are only appended
        for run in runs:
            ends = run.start, run.stop
            missing = np.setdiff1d(np.arange(*ends), rows[slice(*rows.searchsorted(ends))], True)
            made = keys_of(citations(project.database, missing.tolist()))
            yield np.concatenate([keys[slice(*owners.searchsorted(ends))], made])
