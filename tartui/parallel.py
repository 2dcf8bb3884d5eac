"""Work beside the main thread: in the background, in local processes or on a Dask cluster."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tartui.model.errors import TartuiError

JOBS = min(os.cpu_count() or 1, 8)
_CONNECT_SECONDS = 10
_EXITING, _BUSY = threading.Event(), threading.Lock()


@contextmanager
def finished_before_exit() -> Iterator[None]:
    """Python ends a background thread where it stands; inside ONNX Runtime, that aborts."""
    if _EXITING.is_set():
        raise SystemExit
    with _BUSY:
        yield


@atexit.register
def _wait_until_finished() -> None:
    _EXITING.set()
    _BUSY.acquire()


def dask_client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise TartuiError(
            '--scheduler needs Dask: pip install ".[dask]" in tartui\'s folder'
        ) from error
    try:
        return Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise TartuiError(f"no Dask scheduler answers at {address}") from error


def workers_failed(error: Exception) -> TartuiError:
    """joblib and Dask have several errors for a lost worker. A message may quote a document."""
    return TartuiError(
        f"the workers failed ({type(error).__name__}). If they ran out of memory, use fewer"
    )


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """More threads only spin, and would change the rounding."""
    # The limit reaches only what is loaded, and SciPy brings a BLAS of its own.
    import scipy.special  # noqa: F401
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield
