import os
import subprocess
import sys
from pathlib import Path

import pytest
from command_reference import command_named
from conftest import SCREENING, write_csv
from typer.core import TyperOption

from tartui.cli.app import NAMES, command_tree
from tartui.cli.arguments import paths_named
from tartui.model.errors import TartuiError
from tartui.simulate.tune import candidates
from tartui.stopping.registry import usual_spelling


def tables(*names):
    for name in names:
        write_csv(name, [("title",), (f"All about {name}",)])


def added(tartui, *inputs):
    return [Path(file["file"]).name for file in tartui("add", "p", *inputs, "--json").json["files"]]


def test_a_wildcard_in_an_input_is_expanded_and_brackets_are_not(tartui):
    tables("b.csv", "a.csv", "~$a.csv", "recs1.csv", "recs[1].csv", "recs[1] new.csv")
    assert added(tartui, "?.csv") == ["a.csv", "b.csv"]
    assert added(tartui, "recs[1].csv") == ["recs[1].csv"]
    assert paths_named("recs[1]*") == ["recs[1] new.csv", "recs[1].csv"]
    assert paths_named("*a.csv") == ["a.csv"]
    assert paths_named("[ab].csv") == ["[ab].csv"]
    assert "*.ris: no such file" in tartui("add", "p", "*.ris").err


@pytest.mark.skipif(sys.platform == "win32", reason="no file has such a name")
def test_a_file_with_a_star_in_its_name_is_that_file():
    tables("a*.csv", "ab.csv")
    assert paths_named("a*.csv") == ["a*.csv"]


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere, a name may hold a colon")
def test_a_name_that_would_hide_a_file_is_refused(tartui):
    tables("a.csv")
    added(tartui, "a.csv")
    assert "a name cannot hold" in tartui("add", "at 10:30", "a.csv").err
    assert "a name cannot hold" in tartui("export", "p", "-o", "at 10:30.csv").err


def test_a_wildcard_for_one_file_must_match_one(tartui):
    tables("a.csv", "b.csv")
    assert "'*.csv' matches 2 files" in tartui("compare", "*.csv", "--text", "all").err
    added(tartui, "a.csv")
    assert tartui("status", "*.tartui", "--json").json["unread"] == 1


def test_a_tilde_leads_home_in_a_path(tartui):
    tables(Path.home() / "a.csv")
    assert added(tartui, Path("~", "a.csv")) == ["a.csv"]
    tartui("export", "p", "-o", Path("~", "out.csv"))
    assert (Path.home() / "out.csv").exists()


@pytest.mark.parametrize("word", ["remind*", "pa$$word", "%PATH%", "$PATH", "~", "~/x", "p.*"])
def test_other_words_arrive_as_typed(tartui, word):
    Path("reminders.txt").touch()
    write_csv("a.csv", [("id", word), (word, "Roses are red"), ("2", "Roses are dear")])
    tartui("add", "p", "a.csv", "--title-column", word)
    assert tartui("compare", "p", word, "--json").json["queries"][0]["id"] == word


@pytest.mark.parametrize("name", NAMES)
def test_no_option_drops_a_repeated_value(tartui, name):
    for option in command_named(command_tree([name]), name).params:
        if isinstance(option, TyperOption) and not (option.multiple or option.is_flag):
            first, second = ["secret"] * option.nargs, ["other"] * option.nargs
            outcome = tartui(*name.split(), option.opts[0], *first, option.opts[-1], *second)
            assert outcome.code == 2
            assert f"'{max(option.opts, key=len)}' was given different values" in outcome.err
            assert "secret" not in outcome.err


@pytest.mark.parametrize("typed", ["--ranker svm:C=1,C=2", "--ranker svm --param C=1 --param c=2"])
def test_no_parameter_drops_a_repeated_value(tartui, typed):
    assert "was given two values" in tartui("simulate", "review", SCREENING, *typed.split()).err


def test_a_rule_refuses_two_values_and_a_grid_keeps_both():
    with pytest.raises(TartuiError, match="was given two values"):
        usual_spelling("consecutive:run=5,run=6")
    assert candidates("svm", ["C=1", "C=2"]) == candidates("svm", ["C=1,2"])


def test_the_same_value_may_be_repeated(tartui):
    outcome = tartui("simulate", "review", SCREENING, "--seeds=1", "--seeds", 1, "--json", "--json")
    assert len(outcome.json["runs"]) == 1


def test_redirected_output_is_utf8_whatever_the_code_page():
    write_csv("a.csv", [("id", "title"), ("1", "Розы красные"), ("2", "Розы 玫瑰")])
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "tartui", "compare"]
    found = subprocess.run([*command, "a.csv", "1"], capture_output=True, env=environment)
    assert "Розы 玫瑰" in found.stdout.decode()
    missing = subprocess.run([*command, "Розы.csv", "1"], capture_output=True, env=environment)
    assert "Розы.csv" in missing.stderr.decode()


def test_two_rates_for_everyone_are_refused(tartui, review):
    outcome = tartui("report", "p", "-o", "r.html", "--rate", 100, "--rate", 120)
    assert "another rate was given for everyone" in outcome.err
    assert not Path("r.html").exists()
