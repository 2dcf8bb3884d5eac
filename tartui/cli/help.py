"""A command's help page, from its function's signature and docstring."""

from collections.abc import Iterator, Mapping
from enum import Enum
from pathlib import Path
from shutil import get_terminal_size
from textwrap import fill
from typing import Any, get_args, get_type_hints

_PLACEHOLDERS = {int: "N", float: "X", Path: "FILE"}
_WIDEST_NAME = 24

Sections = Mapping[str, Mapping[str, str]]  # by heading: what is typed, and what it means


def command_help(name: str, command: Any) -> str:
    return _page(usage(name, command), command.help, sections(command))


def group_help(name: str, group: Any) -> str:
    listed = {own: command.help.split("\n\n")[0] for own, command in group.commands.items()}
    return _page(f"{name} COMMAND [ARGUMENTS]...", group.help, {"Commands": listed})


def usage(name: str, command: Any) -> str:
    types, words = get_type_hints(command.callback), [name]
    for parameter in command.params:
        if parameter.required or _is_argument(parameter):
            typed = _typed(parameter, types[parameter.name]).replace(", --output", "")
            words.append(typed if parameter.required else f"[{typed}]")
    return " ".join([*words, "[OPTIONS]"])


def sections(command: Any) -> Sections:
    types = get_type_hints(command.callback)
    found: dict[str, dict[str, str]] = {"Arguments": {}, "Options": {}}
    for parameter in command.params:
        heading = "Arguments" if _is_argument(parameter) else parameter.rich_help_panel or "Options"
        kind = types[parameter.name]
        found.setdefault(heading, {})[_typed(parameter, kind)] = _meaning(parameter, kind)
    return {heading: entries for heading, entries in found.items() if entries}


def _is_argument(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "argument")


def _innermost(kind: Any) -> Any:
    """`int` for `list[int] | None`."""
    return _innermost(get_args(kind)[0]) if get_args(kind) else kind


def _typed(parameter: Any, kind: Any) -> str:
    if _is_argument(parameter):
        name = parameter.metavar or parameter.name.upper()
        return f"{name}..." if parameter.nargs == -1 else str(name)
    flags = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    if parameter.is_flag:
        return flags
    last_word = flags.rpartition("-")[2].upper()
    return f"{flags} {parameter.metavar or _PLACEHOLDERS.get(_innermost(kind), last_word)}"


def _meaning(parameter: Any, kind: Any) -> str:
    sentences, default = [parameter.help], parameter.default
    if issubclass(choices := _innermost(kind), Enum):
        sentences.append(f"One of {', '.join(choice.value for choice in choices)}.")
    if default and default is not True and default != "default":
        values = default if isinstance(default, tuple) else [default]
        shown = (f"{value:g}" if isinstance(value, float) else str(value) for value in values)
        sentences.append(f"Default: {' '.join(shown)}.")
    if parameter.multiple:
        sentences.append("Repeatable.")
    if parameter.envvar:
        sentences.append(f"Or set {parameter.envvar}.")
    return " ".join(sentences)


def _page(typed: str, about: str, parts: Sections) -> str:
    width = max(50, min(get_terminal_size().columns, 100)) - 1
    paragraphs = [f"Usage: {typed}", *(fill(part, width) for part in about.split("\n\n"))]
    names = [name for entries in parts.values() for name in entries if len(name) <= _WIDEST_NAME]
    indent = max(map(len, names), default=0) + 4
    for heading, entries in parts.items():
        paragraphs.append("\n".join([heading, *_rows(entries, indent, width)]))
    return "\n\n".join(paragraphs)


def _rows(entries: Mapping[str, str], indent: int, width: int) -> Iterator[str]:
    for name, meaning in entries.items():
        start = f"  {name}  "
        if len(start) > indent:
            yield start.rstrip()
            start = ""
        yield fill(
            meaning, width, break_on_hyphens=False,
            initial_indent=start.ljust(indent), subsequent_indent=" " * indent,
        )  # fmt: skip
