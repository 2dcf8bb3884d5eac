"""Talking to the user: data on stdout, everything else on stderr, and none of it as markup."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tartui.model.text import clean, one_line

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

_bars: list["Progress"] = []


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 160
    return Console(file=stream, width=width, markup=False, highlight=False, emoji=False)


def tell(*messages: str) -> None:
    for message in messages:
        print(clean(message), file=sys.stderr)


def print_json(data: Any) -> None:
    print(json.dumps(data, allow_nan=False))


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with (done, total). Until then the bar just shows activity."""
    with step_bar(description) as on_step:
        yield partial(on_step, description)


@contextmanager
def step_bar(first: str) -> Iterator[Callable[..., None]]:
    """Yields a function to call with (stage, done, total) and any note. A stage starts it anew."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,} of {task.total:,}"),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

    def on_step(stage: str, done: int, total: int, note: str = "") -> None:
        if stage != bar.tasks[0].description:
            bar.remove_task(bar.task_ids[0])
            bar.add_task(stage, total=None, note=note)
        bar.update(bar.task_ids[0], completed=done, total=total if total > 1 else None, note=note)

    bar.add_task(first, total=None, note="")
    _bars.append(bar)
    try:
        with bar:
            yield on_step
    finally:
        _bars.remove(bar)


def ask_password(path: Path, again: bool) -> str | None:
    """None if there is nobody to ask, or the user passes."""
    question = f"Password for {one_line(path.name)} (enter skips the file): "
    return _answer(getpass, f"That did not open it. {question}" if again else question) or None


def agrees(question: str) -> bool:
    """Only a typed yes counts."""
    return _answer(_typed, f"{question} [y/N] ").strip().lower() in ("y", "yes")


def _typed(question: str) -> str:
    print(clean(question), end="", file=sys.stderr, flush=True)
    return input()


def _answer(ask: Callable[[str], str], question: str) -> str:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return ""
    for bar in _bars:  # it would draw over the question
        bar.stop()
    try:
        return ask(question)
    except EOFError:
        return ""
    finally:
        for bar in _bars:
            bar.start()
