"""Connecting to a Dask cluster, for simulations and for reading PDFs."""

from typing import Any

from tartui.errors import TartuiError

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
    """joblib and Dask each have several errors for a lost worker."""
    cause = str(error).strip().split("\n")[0] or type(error).__name__
    return TartuiError(f"the workers failed: {cause}")
