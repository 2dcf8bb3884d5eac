"""Help pages that put long lists under headings, so that a newcomer can skip most of them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from typer.core import TyperCommand

from tartui.cli.options import READING_HELP

_SHORT_LIST = 16  # options, which need no headings
_OPTIONS_UNDER = {
    "Describing the search": "database kind search-date search-string search-file update",
    "Reasons, tags and highlights": (
        "reason pico-reasons correct-reason tag-keys words-for words-against"
    ),
    "Working as a team": "votes pilot",
    "Stopping": "recall recall-of rule protocol",
    "Ranking": "ranker param score-column batch growth selection balance",
    "Reading files": " ".join(["no-ocr ocr-language", *READING_HELP]).replace("_", "-"),
    "Using cores": "jobs scheduler",
}
_HEADING_OF = {f"--{n}": heading for heading, own in _OPTIONS_UNDER.items() for n in own.split()}

# Typer names Python's types, which say nothing to somebody who does not program.
_TYPE = re.compile(r" <(?:list\[)?([\w|-]+)[^>]*>")
_PLACEHOLDERS = {"str": "TEXT", "path": "PATH", "int": "N", "float": "NUMBER"}
_RANGE = re.compile(r" +\[[\d.<=]*x[<>][\d.<=]+\]|; [\d.<=]*x[<>][\d.<=]+(?=\])")


def help_entry(parameter: Any, ctx: Any) -> tuple[str, str]:
    """What is typed, and its meaning. A range is left to the error for a value outside it."""
    typed, meaning = parameter.get_help_record(ctx)
    if parameter.param_type_name == "option":
        typed = _TYPE.sub(lambda kind: f" {_PLACEHOLDERS.get(kind[1].lower(), kind[1])}", typed)
    else:
        typed = _TYPE.sub(lambda kind: f" {kind[1]}" if "|" in kind[1] else "", _capitals(typed))
    return typed, _RANGE.sub("", meaning)


def _capitals(usage: str) -> str:
    name, gap, kind = usage.partition(" ")
    return re.sub(r"[{}]", "", name).upper() + gap + kind


class HeadedCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [_capitals(piece) for piece in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {h: [] for h in ("Arguments", "Options", *_OPTIONS_UNDER)}
        for parameter in self.get_params(ctx):
            heading = "Options" if parameter.param_type_name == "option" else "Arguments"
            if len(self.params) > _SHORT_LIST:
                heading = _HEADING_OF.get(parameter.opts[0], heading)
            sections[heading].append(help_entry(parameter, ctx))
        write_sections(sections, formatter)


def write_sections(sections: Mapping[str, Sequence[tuple[str, str]]], formatter: Any) -> None:
    width = max(len(term) for entries in sections.values() for term, _ in entries)
    for heading, entries in sections.items():
        if entries:
            with formatter.section(heading):
                formatter.write_dl([(term.ljust(min(width, 24)), about) for term, about in entries])
