"""Linking reports into studies."""

import shutil

import pytest
from conftest import write_csv

from tartui import api

RECORDS = [
    ("id", "title", "authors", "abstract"),
    ("a", "Aspirin after stroke", "Quist, I; Reyes, O", "Registered: NCT01234567"),
    ("b", "Bleeding at five years", "Lund, K", "A follow-up (NCT 01234567)."),
    ("c", "Aspirin after stroke in children", "Quist, I; Reyes, O", "NCT07654321"),
    ("d", "School yoga and sleep: the CALM trial", "Abara, T; Veld, M", "Pupils slept."),
    ("e", "Costs of school yoga in the CALM trial", "Veld M; Abara T", "It was cheap."),
]


@pytest.fixture(autouse=True)
def project():
    api.add("p.tartui", write_csv("search.csv", RECORDS))
    for stage in ("screening", "full-text"):
        with api.open_review("p", stage=stage) as review:
            for id in "abcde":
                review.label(id, True)


def groups(described, kind="studies"):
    return ["".join(report["id"] for report in study["reports"]) for study in described[kind]]


def test_suggestions_go_by_registry_number_and_then_by_authors_and_title():
    assert groups(api.studies("p"), "suggested") == ["ab", "de"]
    assert groups(api.studies("p", link=["a", "b"]), "suggested") == ["de"]


def test_the_others_stay_together_when_one_report_leaves(tartui):
    tartui("studies", "p", "--link", "a", "b")
    assert groups(tartui("studies", "p", "--link", "B", "c", "--json").json) == ["abc"]
    assert api.overview("p")["stages"][-1]["counts"] == {"studies": 3, "reports": 5}
    assert groups(api.studies("p", unlink="b")) == ["ac"]
    assert "One study\n  a  Aspirin" in tartui("studies", "p").out


@pytest.mark.parametrize("change", [{"link": ["a", "a"]}, {"unlink": ["a", "d"]}, {"link": "zz"}])
def test_a_wrong_change_changes_nothing(change):
    api.studies("p", link=["a", "b"])
    with pytest.raises(api.TartuiError):
        api.studies("p", **change)
    assert groups(api.studies("p")) == ["ab"]


def test_links_and_their_removal_converge_in_copies():
    api.studies("p", link=["a", "b"])
    shutil.copy("p.tartui", "q.tartui")
    api.studies("p", link=["d", "e"])
    api.studies("q", unlink="a")
    api.merge("p", "q")
    api.merge("q", "p")
    assert groups(api.studies("p")) == groups(api.studies("q")) == ["de"]


def test_a_link_holds_while_its_report_is_a_duplicate_and_after(tartui):
    api.studies("p", link=["b", "e"])
    tartui("duplicates", "p", "--merge", "d", "e")
    assert api.overview("p")["stages"][-1]["counts"] == {"studies": 3, "reports": 4}
    tartui("duplicates", "p", "--apart", "d", "e")
    assert groups(api.studies("p")) == ["be"]
