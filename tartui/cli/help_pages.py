"""Help pages that put long lists under headings, so that a newcomer can skip most of them."""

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


class HeadedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {h: [] for h in ("Arguments", "Options", *_OPTIONS_UNDER)}
        for parameter in self.get_params(ctx):
            heading = "Options" if parameter.param_type_name == "option" else "Arguments"
            if len(self.params) > _SHORT_LIST:
                heading = _HEADING_OF.get(parameter.opts[0], heading)
            if entry := parameter.get_help_record(ctx):
                sections[heading].append(entry)
        write_sections(sections, formatter)


def write_sections(sections: Mapping[str, Sequence[tuple[str, str]]], formatter: Any) -> None:
    width = max(len(term) for entries in sections.values() for term, _ in entries)
    for heading, entries in sections.items():
        if entries:
            with formatter.section(heading):
                formatter.write_dl([(term.ljust(min(width, 24)), about) for term, about in entries])
