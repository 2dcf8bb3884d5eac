"""How a program may name a file."""

from os import PathLike

AnyPath = str | PathLike[str]
