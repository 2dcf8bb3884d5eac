import csv
import json
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from environment import home_in  # before any library that reads its settings
from hypothesis import settings

from chat_server import CRITERIA, standing_in  # isort: skip

from tartui import api
from tartui.cli.main import main
from tartui.model.read_options import ReadOptions
from tartui.review.live import Review
from tartui.simulate.dataset import load_datasets
from tartui.store.project import Project

SAMPLES = Path(__file__).parent.parent / "samples"
SCREENING = SAMPLES / "screening.csv"
COURSES = SAMPLES / "courses.csv"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="the real data, as in docs/evidence/README.md")


@pytest.fixture
def real_data(request):
    folder = request.config.getoption("--data")
    if folder is None or not (request.config.invocation_params.dir / folder).is_dir():
        pytest.skip("needs real data: give --data FOLDER")
    return request.config.invocation_params.dir / folder


@pytest.fixture(autouse=True)
def own_folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in home_in(tmp_path_factory.mktemp("home")).items():
        monkeypatch.setenv(name, value)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def tartui(capsys, monkeypatch):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tartui", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def screening():
    return load_datasets([SCREENING], ReadOptions())[0]


def write_csv(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return Path(name)


def read_jsonl(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").split("\n") if line]


@pytest.fixture
def reviews():
    """Opens reviews on p.tartui, after adding any given files, and closes them afterwards."""
    opened = []

    def open_review(*inputs, **options):
        if inputs:
            api.add("p", *inputs)
        opened.append(Project(Path("p.tartui")))
        return Review(opened[-1], create_topic=True, **options)

    yield open_review
    for project in opened:
        project.database.close()


@pytest.fixture
def unlabelled(screening):
    """The screening sample without its labels."""
    rows = [(d.id, d.title, d.text) for d in screening.documents]
    return write_csv("unlabelled.csv", [("id", "title", "abstract"), *rows])


@pytest.fixture
def review(reviews, unlabelled):
    return reviews(unlabelled)


@pytest.fixture
def model(monkeypatch):
    """A stand-in for a language model's server."""
    with standing_in(monkeypatch) as stand_in:
        yield stand_in


@pytest.fixture
def dozen(reviews):
    """A review with criteria, of twelve records. Those with the ids 0 to 3 are on reminders."""
    subjects = "anchors barley copper dolphins elms flutes granite herons ink jade kilns looms"
    rows = [
        (n, f"On {word}", f"We {'sent reminders about' if n < 4 else 'counted'} {word}.")
        for n, word in enumerate(subjects.split())
    ]
    review = reviews(write_csv("dozen.csv", [("id", "title", "abstract"), *rows]))
    review.describe(CRITERIA)
    return review
