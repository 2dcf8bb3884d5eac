"""`tartui ask`: a second opinion from a language model."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tartui.cli import options
from tartui.cli.terminal import console, print_json, progress_bar, step_bar, tell
from tartui.model.errors import TartuiError
from tartui.model.text import clean
from tartui.suggest.options import MOST_PARALLEL, AskOptions

if TYPE_CHECKING:
    from tartui.suggest.asking import Asking, AskProgress, OnAsking

_RESUME = "The answers so far are saved. The same command goes on from here."


def ask(
    project: options.ProjectArgument,
    url: Annotated[
        str, Option("--url", metavar="URL", help="The server, such as http://localhost:11434.")
    ],
    model: Annotated[str, Option(metavar="NAME", help="The model, as that server names it.")],
    criteria: Annotated[
        str | None, Option(metavar="TEXT", help="Set the topic's criteria first.")
    ] = None,
    trial: Annotated[bool, Option("--trial", help="Stop after the trial.")] = False,
    yes: Annotated[
        bool, Option("--yes", "-y", help="Ask nothing, and agree to send to another machine.")
    ] = False,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Ask about N records at most.")
    ] = None,
    parallel: Annotated[
        int, Option(min=1, max=MOST_PARALLEL, metavar="N", help="Requests at a time.")
    ] = AskOptions.parallel,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="How long one answer may take.")
    ] = AskOptions.timeout,
    longest: Annotated[
        int, Option(metavar="CHARACTERS", help="How much of a long record is sent.")
    ] = AskOptions.longest,
    key_env: Annotated[
        str | None,
        Option(metavar="VARIABLE", help="The variable that holds the key; else TARTUI_API_KEY."),
    ] = None,
    topic: options.Topic = "default",
    reviewer: options.OneReviewer = None,
    json: options.Json = False,
) -> None:
    """Have a language model score the records by your criteria.

    A trial on your labels comes first. It is safe to stop and repeat, and you can review
    meanwhile. A suggestion is never a label. The server must be OpenAI-compatible, as Ollama,
    llama.cpp and vLLM are.
    """
    from tartui.workspace.workspace import Workspace

    chosen = AskOptions(parallel, timeout, longest, limit, key_env)
    with Workspace.open(project) as workspace:
        with progress_bar("Opening"):
            asking = workspace.prepare_asking(url, model, chosen, topic, reviewer, criteria)
        if asking.needs_consent:
            _explain(*asking.disclosure(trial))
            _require_consent(yes)
            asking.consented = True
        try:
            _converse(asking, trial, questions=not yes and _has_terminal())
        except (TartuiError, KeyboardInterrupt):
            if asking.spending.answered:
                _explain(*asking.lines(), _RESUME)
            raise
    if json:
        print_json(asking.describe())
    else:
        print(*map(clean, asking.lines()), sep="\n")


def _converse(asking: "Asking", trial_only: bool, questions: bool) -> None:
    from tartui.suggest.trial import Worth

    _with_bar(asking.try_out)
    if not asking.trial:
        return
    _explain(*asking.trial.lines())
    usual = asking.trial.verdict is not Worth.NO
    if asking.left and not trial_only and (not questions or _agrees("Go on?", usual)):
        _with_bar(asking.run)


def _with_bar(work: Callable[["OnAsking"], None]) -> None:
    told = set()
    with step_bar("Asking") as on_step:

        def follow(progress: "AskProgress") -> None:
            on_step("Asking", progress.done, progress.total, progress.note())
            if progress.waiting_for and progress.waiting_for not in told:
                told.add(progress.waiting_for)
                if not sys.stderr.isatty():
                    tell(f"Waiting for {progress.waiting_for}")

        work(follow)


def _explain(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        console(stderr=True).print(clean(paragraph), soft_wrap=not sys.stderr.isatty())


def _require_consent(given: bool) -> None:
    if not (given or _has_terminal()):
        raise TartuiError("nothing was sent. There is no terminal to ask on: give --yes to agree")
    if not (given or _agrees("Send them?", usual=False)):
        raise TartuiError("nothing was sent")


def _has_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def _agrees(question: str, usual: bool) -> bool:
    print(question, "[Y/n]" if usual else "[y/N]", end=" ", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    return usual if line.isspace() else line.strip().lower() in ("y", "yes")
