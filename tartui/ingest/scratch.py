"""Temporary copies of users' files, which only the user can read, and which outlast no kill.

They lie in one folder for each process, which holds a lock on it. A folder whose lock is free
was left by a dead process.
"""

import atexit
import os
import shutil
import sys
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path

LENT = "TARTUI_LENT_FOLDER"  # a variable, by which a reader's process gets one from its parent
_PREFIX, _COPIES, _LOCK = "tartui-scratch-", "copies", "lock"
_making = threading.Lock()
_made: list[Path] = []


class Scratch:
    """A new folder. It lasts to the end of its `with`, or for as long as anything refers to it."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(dir=scratch_folder()))
        self.remove = weakref.finalize(self, _remove, self.path)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.remove()


def scratch_folder() -> Path:
    """This process's. It is made anew if the system has tidied it away."""
    if lent := os.environ.get(LENT):
        return Path(lent)
    with _making:
        if not (_made and _made[-1].is_dir()):
            remove_leftovers()
            _made.append(_locked_folder())
        return _made[-1]


def _locked_folder() -> Path:
    from filelock import FileLock

    home = Path(tempfile.mkdtemp(prefix=_PREFIX))
    atexit.register(_remove, home)
    lock = FileLock(home / _LOCK, thread_local=False)
    lock.acquire()
    atexit.register(lock.release)
    (home / _COPIES).mkdir(0o700)  # only now, so that no other process takes it for a leftover
    return home / _COPIES


def remove_leftovers() -> None:
    """Those of the user's dead processes."""
    with suppress(OSError):
        for home in list(Path(tempfile.gettempdir()).glob(f"{_PREFIX}*")):
            with suppress(OSError):  # also the `Timeout` of a lock that is held
                _remove_if_left(home)


def _remove_if_left(home: Path) -> None:
    if home / _COPIES in _made or home.is_symlink():
        return
    if sys.platform != "win32" and home.stat().st_uid != os.getuid():
        return
    if (home / _COPIES).is_dir():
        from filelock import FileLock

        with FileLock(home / _LOCK, timeout=0):
            _remove(home / _COPIES)
        if not (home / _COPIES).exists():
            _remove(home)


def _remove(folder: Path) -> None:
    """A file that is open on Windows stays, and keeps its folder a leftover for a later run."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                Path(parent, name).chmod(0o600)  # Windows deletes none that is read-only
    shutil.rmtree(folder, ignore_errors=True)
