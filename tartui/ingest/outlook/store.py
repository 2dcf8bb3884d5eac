"""The mails of a .pst file, of which a damaged one costs only itself."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from tartui.ingest.containers.held import Held, Wanted, joined
from tartui.ingest.guard.pool import guarded
from tartui.model.errors import DAMAGED, TartuiError

_INDEX_SHARE = 100  # opening a store reads its index, a small part of it
_MOST_LOSSES = 10  # in a row, after which the rest is not tried


def stored_mails(path: Path, wanted: Wanted) -> Iterator[Held]:
    """Each is named by its folders and its number in the store."""
    from tartui.ingest.outlook.pst import Route, list_folders, read_mails

    path, numbers = path.absolute(), count(1)
    size = path.stat().st_size // _INDEX_SHARE
    waiting = deque[tuple[str, tuple[Route, int]]]()
    for route, folder, mails, problem in guarded.run(
        "Outlook", list_folders, path, beats=True, size=size
    ):
        if problem:
            yield Held(folder or "_", problem=problem)
        for position in range(mails):
            if wanted(name := joined(folder, f"{next(numbers)}.eml")):
                waiting.append((name, (route, position)))
    losses = 0
    while waiting and losses < _MOST_LOSSES:
        job = path, [place for _, place in waiting]
        try:
            for mail in guarded.stream("Outlook", read_mails, job, size):
                name, losses = waiting.popleft()[0], 0
                yield Held(name, mail) if isinstance(mail, bytes) else Held(name, problem=mail)
        except TartuiError as error:
            losses += 1
            if waiting:
                yield Held(waiting.popleft()[0], problem=str(error))
    yield from (
        Held(name, problem=f"in a part of the store that is {DAMAGED}") for name, _ in waiting
    )
