"""What every command does with its words, beyond Typer's parsing."""

import glob
import os
import re
from copy import copy
from pathlib import Path
from typing import Any

from typer import Context
from typer.core import TyperOption

from tartui.cli.help_pages import HeadedCommand

_EXCLUDING = re.compile(r"-[^-].", re.DOTALL)


class CheckedCommand(HeadedCommand):
    """Drops no repeated value, and does for paths alone what Windows' shells leave undone."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if self.name == "search":  # -postal is a search, not options: a space says so
            args = [f" {word}" if _EXCLUDING.match(word) else word for word in args]
        self._refuse_repeats(ctx, args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        for parameter in self.params:
            value = ctx.params.get(parameter.name)
            if isinstance(value, Path) and isinstance(parameter, TyperOption):
                # It may be written to, so a wildcard must not lead it onto another file.
                ctx.params[parameter.name] = Path(_with_home(str(value)))
            elif isinstance(value, Path):
                ctx.params[parameter.name] = _one_path(ctx, value)
            elif value and parameter.nargs == -1 and parameter.metavar != "ID":
                ctx.params[parameter.name] = [
                    type(word)(path) for word in value for path in paths_named(str(word))
                ]
        return super().invoke(ctx)

    def _refuse_repeats(self, ctx: Context, args: list[str]) -> None:
        """Typer keeps only the last value, so parse once as if every option took a list."""
        singles = [p for p in self.params if isinstance(p, TyperOption) and not p.multiple]
        parser = self.make_parser(ctx)
        for option in map(copy, singles):
            option.multiple = True
            option.add_to_parser(parser, ctx)
        given, _, _ = parser.parse_args(list(args))
        for option in singles:
            if len(set(given.get(str(option.name), ()))) > 1:
                name = "' / '".join([max(option.opts, key=len), *option.secondary_opts])
                ctx.fail(f"Option '{name}' was given different values, and takes only one.")


def paths_named(word: str) -> list[str]:
    """The files that `~`, `*` and `?` stand for, unless a file has that very name.

    Brackets are never a pattern: browsers name downloads `savedrecs[1].csv`.
    """
    word = _with_home(word)
    if "://" in word or os.path.lexists(word):
        return [word]
    found = glob.glob(word.replace("[", "[[]"), recursive=True)  # noqa: PTH207 - may be absolute
    # Office keeps a hidden `~$NAME` beside each file that it has open.
    return sorted(path for path in found if not Path(path).name.startswith("~$")) or [word]


def _with_home(word: str) -> str:
    if word[:2] in ("~", "~/", f"~{os.sep}") and not os.path.lexists("~"):
        return f"{Path.home()}{word[1:]}"
    return word


def _one_path(ctx: Context, typed: Path) -> Path:
    first, *others = paths_named(str(typed))
    if others:
        ctx.fail(f"'{typed}' matches {len(others) + 1} files, where one is expected.")
    return Path(first)
