"""A path as people put one into a field: typed, pasted, or dropped on the terminal."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tartui.model.errors import TartuiError

# PowerShell puts "& " before a dropped file, and doubles a quote inside its name.
_QUOTED = re.compile(r"""(?:& )?(["'])(.*)\1""")


def typed_path(typed: str, folder: Path = Path()) -> Path:
    """The name as it stands in `folder` if there is such a file, else without its wrapping."""
    typed = typed.strip()
    if os.path.lexists(folder / typed):
        return folder / typed
    try:
        path = folder / Path(_unwrapped(typed)).expanduser()
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()
    except (OSError, RuntimeError, ValueError) as error:
        raise TartuiError(f"{typed}: not a usable file name") from error
    return path


def typed_paths(typed: str) -> list[Path]:
    """One name, or several that were dropped together."""
    if not typed.strip():
        return []
    with suppress(ValueError, TartuiError):
        paths = [typed_path(word) for word in shlex.split(typed, posix=os.sep == "/")]
        if len(paths) > 1 and all(map(os.path.lexists, paths)):
            return paths
    return [typed_path(typed)]


def _unwrapped(typed: str) -> str:
    name = _unquoted(typed)
    if not name.lower().startswith("file:/"):
        return name
    address = urlsplit(name, allow_fragments=False)
    host = "" if address.netloc in ("", "localhost") else f"//{address.netloc}"
    return url2pathname(host + address.path)


def _unquoted(typed: str) -> str:
    if os.sep == "/" and ("\\" in typed or typed.startswith(("'", '"'))):
        with suppress(ValueError):  # it is not one word of a shell
            (word,) = shlex.split(typed)
            return word
    quoted = _QUOTED.fullmatch(typed)
    return quoted[2].replace("''", "'") if quoted else typed
