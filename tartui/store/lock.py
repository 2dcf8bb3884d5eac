"""Jobs that wait for each other, whichever process they are in."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress

from tartui.store.project import Project

_TRY_SECONDS = 0.2


def turn_to_add(
    project: Project, on_wait: Callable[[], None] = lambda: None
) -> AbstractContextManager[None]:
    """Two imports or merges at once would each store what neither has seen."""
    return turn_at(project, "adding", on_wait)


@contextmanager
def turn_at(project: Project, job: str, on_wait: Callable[[], None]) -> Iterator[None]:
    """Waits for the other's end; labelling goes on meanwhile. The lock ends with its process."""
    from filelock import FileLock, Timeout  # slow to load, and few commands need it

    lock = FileLock(project.cache_folder / f"{job}.lock", _TRY_SECONDS)
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # an unusable cache stops nothing
            project.cache_folder.mkdir(0o700, exist_ok=True)
            while not lock.is_locked:
                try:
                    stack.enter_context(lock)
                except Timeout:
                    on_wait()
        yield
