import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import SCREENING

from tartui.cli.app import command_tree
from tartui.rankers.registry import RANKERS

ROOT = Path(__file__).parent.parent
MANUAL = "\n".join(
    p.read_text(encoding="utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
)


@pytest.mark.parametrize("asked", ["--help", "--version", "review --help", "simulate review -h"])
def test_help_loads_nothing_heavy(asked):
    command = [sys.executable, "-X", "importtime", "-m", "tartui", *asked.split()]
    result = subprocess.run(command, capture_output=True, text=True, check=True, encoding="utf-8")
    loaded = set(re.findall(r"\| +(\w+)", result.stderr))
    assert "tartui" in loaded
    assert not loaded & {"textual", "sklearn", "numpy", "scipy", "rich"}
    assert "tartui" in result.stdout


def loaded_by(program, *words):
    """The modules that a new process holds when it ends."""
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{listing}; {program}", *words]
    result = subprocess.run(command, capture_output=True, text=True, check=True, encoding="utf-8")
    return set(result.stderr.splitlines()[-1].split())


def test_everyday_commands_load_only_what_they_need(tmp_path):
    project, readers = tmp_path / "review", "tartui.ingest.formats"
    for words, unneeded in [
        (["add", project, SCREENING], {"scipy", "tartui.rankers.registry", "tartui.review.live"}),
        (["status", project], {readers, "scipy.sparse"}),
        (["search", project, "trial"], {readers, "scipy.sparse", "scipy.special"}),
        (["export", project, "-o", tmp_path / "labels.csv"], {readers}),
    ]:
        loaded = loaded_by("from tartui.cli.main import main; main()", *words)
        assert "tartui.store.project" in loaded
        assert not loaded & {*unneeded, "scipy.stats", "sklearn", "textual"}, words[0]


def test_importing_the_api_loads_nothing_heavy():
    loaded = loaded_by("import tartui.api")
    assert "tartui.review.live" in loaded
    assert not loaded & {"scipy.sparse", "scipy.special", "scipy.stats", "sklearn", "textual"}


def test_the_limit_on_threads_reaches_what_scipy_loads_later():
    program = """
from threadpoolctl import threadpool_info
from tartui.parallel import one_blas_thread
with one_blas_thread():
    import scipy.linalg
    assert all(library["num_threads"] == 1 for library in threadpool_info())"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", program], check=True, env=environment)


def test_help_lists_every_command_and_a_typo_gets_a_hint(tartui):
    listed = re.findall(r"^  (\w+)  ", tartui("--help").out, re.MULTILINE)
    assert listed[0] == "demo" and sorted(listed) == sorted(command_tree().commands)
    assert "'review'" in tartui("reveiw").err


def test_version_and_rankers(tartui):
    assert re.fullmatch(r"tartui \d+\.\d+\.\d+\n", tartui("--version").out)
    assert [r["name"] for r in tartui("rankers", "--json").json["rankers"]] == list(RANKERS)
    assert "C=3.0" in tartui("rankers", "svm").out


@pytest.mark.parametrize(("name", "size"), [("screening", 400), ("catalog", 36), ("courses", 110)])
def test_each_demo_finds_its_sample(tartui, name, size):
    assert "needs a terminal" in tartui("demo", name).err
    assert tartui("status", f"demo-{name}", "--json").json["unread"] == size


def test_the_samples_are_copied_but_never_over_a_folder(tartui):
    assert tartui("demo", "--samples", "mine").code == 0
    assert tartui("add", "p", "mine/catalogs", "--json").json["added"] == 36
    Path("mine/news.csv").write_text("edited", encoding="utf-8")
    assert "exists already" in tartui("demo", "--samples", "mine").err
    assert Path("mine/news.csv").read_text(encoding="utf-8") == "edited"


def test_the_manual_names_every_command_option_and_ranker():
    def names(command, path):
        yield path
        yield from (max(p.opts, key=len) for p in command.params if p.opts[0].startswith("-"))
        for name, inner in getattr(command, "commands", {}).items():
            yield from names(inner, f"{path} {name}")

    wanted = {*names(command_tree(), "tartui"), *(f"`{name}`" for name in RANKERS)}
    assert {name for name in wanted if name not in MANUAL} == set()


def test_the_python_example_runs(unlabelled, capsys):
    unlabelled.rename("search.csv")
    shutil.copy(SCREENING, "labelled.csv")
    page = (ROOT / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("Keep going")


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(
        r"^python3 .*pytest.*$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
