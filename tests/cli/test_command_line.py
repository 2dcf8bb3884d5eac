import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command_reference import PAGE, command_named, reference
from conftest import SCREENING
from platformdirs import user_cache_path
from typer import TyperException

from tartui.cli.app import NAMES, command_tree

ROOT = Path(__file__).parents[1].parent
PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
TARTUI = [sys.executable, "-m", "tartui"]
TREE = command_tree()


def test_the_reference_is_that_of_the_program():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run tests/command_reference.py"


def mistake_in(line):
    """What the real parser says of a command line, without running it."""
    words = shlex.split(re.sub(r"\$\(.*?\)| --help", "", line), comments=True)[1:]
    name = next((name for name in NAMES if words[: name.count(" ") + 1] == name.split()), None)
    if name is None:
        known = {"COMMAND", *TREE.commands, *(p.opts[0] for p in TREE.params)}
        return None if len(words) <= 1 and {*words} <= known else "No such"
    try:
        command_named(TREE, name).make_context(name, words[name.count(" ") + 1 :])
    except TyperException as error:
        return error.format_message()
    return None


def test_the_parser_finds_mistakes():
    wrong = ["tartui stats p", "tartui feed get p", "tartui status p --jsno", "tartui export p"]
    assert all(map(mistake_in, wrong))


def test_every_command_that_the_manual_shows_parses():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    blocks = "\n".join(re.findall(r"^```(?:sh)?\n(.*?)^```|^```\w+\n.*?^```", text, re.M | re.S))
    lines = re.findall(r"(?:^|&& )(tartui .*?)(?=$| &&|  +\w)", re.sub(r"\\\n *", "", blocks), re.M)
    assert len(lines) > 40
    assert {line: said for line in lines if (said := mistake_in(line))} == {}


def test_commands_and_options_that_are_mentioned_exist():
    files = [*PAGES, *ROOT.glob("tartui/**/*.py")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    mentions = set(re.findall(r"`(tartui [^`{}\"|\n\d\[]*)`", text))
    assert {line for line in mentions if "No such" in (mistake_in(line) or "")} == set()


@pytest.mark.parametrize("name", [*NAMES, "feed", "simulate"])
def test_help_is_plain_and_fits(tartui, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    page = tartui(*name.split(), "--help").out
    assert page.startswith(f"Usage: tartui {name} ")
    assert max(map(len, page.splitlines())) <= 80
    assert not re.search(r"None|\w\.\.\.\n  \w", page)


def test_every_command_but_the_screens_takes_json():
    flags = {n: {flag for p in command_named(TREE, n).params for flag in p.opts} for n in NAMES}
    assert {name for name in NAMES if "--json" not in flags[name]} == {"demo", "open", "review"}
    assert all(("-o" in own) == ("--output" in own) for own in flags.values())


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("export p", "Missing option '--output'"),
        ("review p --batch many", "Invalid value for '--batch'"),
        ("review p --growth fast", "'fast' is not one of 'fixed'"),
        ("simulate revew", "Did you mean 'review'? (see `tartui simulate --help`)"),
        ("simulate review a.csv --prices nan 1 1 1", "--prices"),
        ("simulate review a.csv --seeds 99999999999999999999", "--seeds"),
    ],
)
def test_a_wrong_command_line_gets_one_line(tartui, typed, said):
    outcome = tartui(*typed.split())
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert said in outcome.err


@pytest.mark.parametrize("command", ["status", "export -o x.csv", "newsletter"])
def test_a_misspelt_reviewer_is_refused(tartui, review, command):
    assert "no reviewer 'anne'" in tartui(*command.split(), "p", "--reviewer", "anne").err


def test_a_fault_shows_no_text_unless_a_developer_asks(tartui, monkeypatch):
    def fail(*arguments):
        raise KeyError("a confidential sentence")

    monkeypatch.setattr("tartui.simulate.grid.run_review", fail)
    monkeypatch.setattr("tartui.cli.main.watch_for_strays", lambda: None)  # pytest has its own
    monkeypatch.delenv("TARTUI_DEBUG", raising=False)
    outcome = tartui("simulate", "review", SCREENING)
    assert outcome.code == 70
    assert outcome.err == "tartui: internal error (KeyError); TARTUI_DEBUG=1 shows more\n"
    monkeypatch.setenv("TARTUI_DEBUG", "1")
    with pytest.raises(KeyError):
        tartui("simulate", "review", SCREENING)


@pytest.mark.parametrize("typed", [["--help"], ["simulate", "review", SCREENING, "-o", "r.csv"]])
def test_a_closed_pipe_ends_it_quietly_and_costs_no_file(typed):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as stdout:
        ended = subprocess.run(
            [*TARTUI, *typed], stdout=stdout, stderr=subprocess.PIPE, text=True, encoding="utf-8"
        )
    assert ended.stderr == ("Wrote r.csv\n" if "-o" in typed else "")
    assert Path("r.csv").exists() == ("-o" in typed)


@pytest.mark.skipif(sys.platform == "win32", reason="uses process groups")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_stopped_grid_leaves_no_traceback_and_no_worker(stop):
    process = subprocess.Popen(
        [*TARTUI, "simulate", "review", SCREENING, "--seeds", "5000", "--jobs", "2"],
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    while not list(user_cache_path("tartui").glob("grid-*")) and process.poll() is None:
        time.sleep(0.05)
    (os.killpg if stop == "SIGINT" else os.kill)(process.pid, getattr(signal, stop))
    # The pipe closes only when every worker has gone.
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 128 + getattr(signal, stop)


def test_an_interrupt_that_lands_in_a_finaliser_is_not_lost():
    program = """
import time, tartui.cli.app, tartui.cli.main
class Passing:
    def __del__(self): raise KeyboardInterrupt
def run_command(_):
    Passing()
    for _ in range(2000): time.sleep(0.01)
tartui.cli.app.run_command = run_command
tartui.cli.main.main()"""
    command, environment = [sys.executable, "-c", program, "status"], {"TARTUI_DEBUG": ""}
    ended = subprocess.run(command, capture_output=True, env=os.environ | environment)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_one_simulation_loads_only_what_it_needs():
    command = [sys.executable, "-X", "importtime", *TARTUI[1:], "simulate", "review", SCREENING]
    ended = subprocess.run(
        [*command, "--json"], capture_output=True, text=True, check=True, encoding="utf-8"
    )
    loaded = set(re.findall(r"([\w.]+)\n", ended.stderr))
    assert "numpy" in loaded
    assert not loaded & {"rich", "sklearn", "joblib", "scipy.stats._stats", "tartui.store.database"}
