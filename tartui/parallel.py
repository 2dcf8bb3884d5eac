"""Sharing out simulations and PDFs: over local processes, or over a Dask cluster."""

import os
from typing import Any

from tartui.model.errors import TartuiError

JOBS = min(os.cpu_count() or 1, 8)
_CONNECT_SECONDS = 10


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
