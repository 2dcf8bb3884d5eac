"""Telling a file by its bytes."""

import hashlib
from pathlib import Path
from typing import BinaryIO

APART = ":"  # in a digest, before what tells a search from another that gave the same file
BLOCK = 64 * 1024


def still_holds(place: str, digest: str) -> bool:
    """Whether that file is where it was. For an archive's member, whether the archive is."""
    path, digest = Path(place), digest.partition(APART)[0]
    try:
        if not path.is_absolute():  # another operating system's
            return False
        if not path.is_file():
            return any(map(Path.is_file, path.parents))
        with path.open("rb") as file:
            return file_digest(file) == digest
    except OSError:
        return False


def file_digest(file: BinaryIO, start: bytes = b"") -> str:
    """`hashlib.file_digest` takes longer to make its buffer than a mail takes to hash."""
    digest = hashlib.sha256(start)
    while block := file.read(BLOCK):
        digest.update(block)
    return digest.hexdigest()
