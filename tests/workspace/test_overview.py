"""The stages and the next step, followed through the demo of a whole review."""

from pathlib import Path

import pytest
from conftest import SCREENING, write_csv
from screens import running

from tartui import api
from tartui.workspace.systematic.demo import systematic_demo


def next_step(reviewer="first reviewer"):
    return api.overview("demo", reviewer=reviewer)["next_step"]


@pytest.fixture
def demo():
    with systematic_demo(Path("demo")) as workspace:
        yield workspace


def test_the_next_step_leads_from_the_votes_to_a_diagram_with_the_same_counts(demo, tartui):
    assert next_step() == "Give your vote on 5 records at screening"
    with api.open_review("demo", reviewer="first reviewer") as review:
        while batch := review.next_batch():
            review.label(batch[0].id, "randomised trial" in batch[0].title)
    assert next_step() == "Settle 1 conflict at screening"
    status = tartui("status", "demo", "--stage", "full-text", "--json").json
    assert [status[name] for name in ("documents", "unread", "unavailable")] == [13, 6, 1]
    assert "6 full texts left to read" in tartui("status", "demo", "--stage", "Full Text").out
    with api.open_review("demo", reviewer="first reviewer", stage="full-text") as review:
        while batch := review.next_batch():
            review.label(batch[0].id, True)
    (pair,) = api.studies("demo")["suggested"]
    api.studies("demo", link=[report["id"] for report in pair["reports"]])
    *_, included = api.overview("demo")["stages"]
    assert (included["counts"], included["done"]) == ({"studies": 10, "reports": 11}, False)
    prisma = api.report("demo", "flow.svg")["prisma"]
    assert (prisma["studies_included"], prisma["reports_included"]) == (10, 11)


async def test_enter_leads_to_each_step_up_to_the_report(demo):
    async with running(demo.review, overview=True) as user:
        await user.press("enter")
        for _ in range(5):
            await user.press(
                "y" if "randomised trial" in user.screen.reader.document.title else "1"
            )
        await user.press("O", "enter")
        assert "1 open conflict" in user.text
        await user.press("2", "escape", "O", "enter", *"yyyyyy", "O")
        assert "Next: Write the report" in user.text
        await user.press("enter", "enter")
    assert "Example Nursing Index" in Path("demo-report.html").read_text("utf-8")


def test_one_who_has_voted_on_everything_is_told_whom_they_wait_for():
    api.add("demo", write_csv("a.csv", [("id", "title"), ("a", "Aspirin"), ("b", "Yoga")]))
    for name, ids in (("ann", "ab"), ("bob", "a")):
        with api.open_review("demo", reviewer=name, votes=2) as review:
            for id in ids:
                review.label(id, False)
    assert next_step("ann").startswith("Let bob vote on 1 record")
    assert next_step("bob") == "Give your vote on 1 record at screening"


def test_the_demo_resumes_and_leaves_a_users_project_alone(demo, tartui):
    assert "needs a terminal" in tartui("demo", "systematic", "--project", "demo").err
    assert tartui("status", "demo", "--json").json["screened_by"]["second reviewer"] == 44
    api.add("mine", SCREENING)
    assert "another project" in tartui("demo", "systematic", "--project", "mine").err
