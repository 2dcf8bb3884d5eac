"""Ids for documents: their own where those are free."""

from collections.abc import Container, Iterable, Sequence

from tartui.model.document import Document


class Ids:
    """The ids that are taken."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._copies: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._taken)

    def assign(
        self, documents: Sequence[Document], renamed: dict[str, str], reserved: Container[str] = ()
    ) -> None:
        """Give each a free id: its own if it can, else a number or one naming its file.

        `renamed` and `reserved` serve a file that comes in several parts: the first gathers the
        ids that changed, so that attachments find their mail, and the second has ids yet to come.
        """
        taken, first_number = self._taken, len(self._taken) + 1
        without = []
        for position, document in enumerate(documents):
            if document.id and document.id not in taken:
                taken.add(document.id)
            else:
                without.append(position)
        for position in without:
            document, number = documents[position], str(first_number + position)
            if document.id and document.id.startswith(document.file):
                stem = document.id
            elif document.id or number in taken or number in reserved:
                stem = f"{document.file}#{document.id or position + 1}"
            else:
                stem = number
            own, document.id = document.id, self._free(stem)
            renamed[own] = document.id
        for document in documents:
            if document.parent:
                document.parent = renamed.get(document.parent, document.parent)

    def _free(self, stem: str) -> str:
        id = stem
        while id in self._taken:
            self._copies[stem] = self._copies.get(stem, 1) + 1
            id = f"{stem}~{self._copies[stem]}"
        self._taken.add(id)
        return id
