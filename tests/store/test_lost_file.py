import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import write_csv

from tartui import api
from tartui.model.document import Decision
from tartui.model.errors import TartuiError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="an open file stays in its place")


def read_in(project):
    with api.open_review(project) as opened:
        return opened.progress().read


def refusal_of_a_label(review):
    with pytest.raises(TartuiError, match="was not saved") as refused:
        review.decide(1, Decision.RELEVANT)
    assert review.progress().read == 1
    return str(refused.value)


def test_a_renamed_project_is_named_and_works_again_under_its_old_name(review):
    review.decide(0, Decision.RELEVANT)
    Path("p.tartui").rename("q.tartui")
    assert "renamed to q.tartui" in refusal_of_a_label(review)
    with pytest.raises(TartuiError, match="renamed, moved or deleted"):
        ThreadPoolExecutor().submit(review.document, 0).result()
    Path("q.tartui").rename("p.tartui")
    review.decide(1, Decision.RELEVANT)
    assert read_in("p") == 2
    assert not list(Path().glob("*rescued*"))


@pytest.mark.parametrize("fate", ["deleted", "replaced"])
def test_labels_outlive_the_file(review, fate):
    shutil.copy("p.tartui", "older")
    review.decide(0, Decision.RELEVANT)
    Path("p.tartui").unlink()
    if fate == "replaced":
        Path("older").rename("p.tartui")
    said = refusal_of_a_label(review)
    assert refusal_of_a_label(review) == said
    (rescued,) = Path().glob("p-rescued-*.tartui")
    assert fate in said and rescued.name in said
    assert read_in(rescued) == 1


def test_labels_outlive_the_folder():
    Path("desk").mkdir()
    api.add("desk/p", write_csv("a.csv", [("id", "title"), ("1", "Roses"), ("2", "Soup")]))
    with api.open_review("desk/p") as opened:
        opened.label("1", True)
        shutil.rmtree("desk")
        with pytest.raises(TartuiError, match="moved or deleted"):
            opened.label("2", True)
    (rescued,) = Path.home().glob("p-rescued-*.tartui")
    assert read_in(rescued) == 1
