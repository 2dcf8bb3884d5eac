"""JSON Lines."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from tartui.output.writers.blocks import Block, Column, is_blank

_encode = json.JSONEncoder(ensure_ascii=False).encode


def write_json_lines(path: Path, keys: Sequence[str], blocks: Iterable[Block]) -> int:
    count = 0
    with path.open("wb") as file:
        for block in blocks:
            members = (_members(key, column) for key, column in zip(keys, block, strict=True))
            rows = map(", ".join, zip(*members, strict=True))
            file.write(b"".join([f"{{{row}}}\n".encode() for row in rows]))
            count += len(block[0])
    return count


def _members(key: str, column: Column) -> list[str]:
    name = _encode(str(key))
    if is_blank(column):
        return [f"{name}: {_encode(column[0])}"] * len(column)
    # The encoder is slow to start on anything but text.
    texts = ("null" if v is None else v if type(v) is int else _encode(v) for v in column)
    return [f"{name}: {text}" for text in texts]
