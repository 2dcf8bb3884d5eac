"""One review, done through the command line, the screens and Python, gives one export."""

import asyncio
from pathlib import Path

import pytest
from conftest import read_jsonl
from screens import SMALL, Driver

from tartui import api
from tartui.ui.app import TartuiApp
from tartui.workspace.workspace import Workspace

QUERY, BATCH, ANSWERS = "reminder, attendance", 10, "ynynnnyn"
FEED = "http://127.0.0.1:9/feed"  # followed, and never fetched


async def answer(app, *then):
    async with app.run_test(size=SMALL) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        app.open_review()  # a project with feeds may open on its inbox
        await driver.settle()
        await driver.press(*ANSWERS, *then)


def exported(name):
    return [{**record, "time": None} for record in read_jsonl(name)]


@pytest.mark.parametrize("ranker", ["default", "news"])
def test_three_ways_give_the_same_export(tartui, unlabelled, monkeypatch, ranker):
    tartui("add", "typed", unlabelled)
    api.add("pressed", unlabelled)
    api.add("called", unlabelled)
    names = ("typed", "pressed", "called")
    if ranker == "news":
        for name in names:
            assert tartui("feed", "add", name, FEED).code == 0

    monkeypatch.setattr("tartui.cli.screen.interactive", lambda: True)
    monkeypatch.setattr(TartuiApp, "open", lambda app: asyncio.run(answer(app)))
    assert tartui("review", "typed", "--query", QUERY, "--batch", BATCH).code == 0
    tartui("export", "typed", "-o", "typed.jsonl", "--reviewer", "default")

    with Workspace.open(Path("pressed")) as workspace:
        workspace.open_review(keywords=QUERY, batch=BATCH)
        asyncio.run(answer(TartuiApp(workspace), "x", "ctrl+u", *"pressed.jsonl", "enter"))

    with api.open_review("called", query=QUERY, batch=BATCH) as review:
        for document, key in zip(review.next_batch(), ANSWERS, strict=False):
            review.label(document.id, key == "y")
        review.export("called.jsonl")

    typed, pressed, called = (exported(f"{name}.jsonl") for name in names)
    assert sum(record["decision"] is not None for record in typed) == len(ANSWERS)
    assert typed == pressed == called
    assert {tartui("status", name, "--json").json["ranker"] for name in names} == {ranker}
