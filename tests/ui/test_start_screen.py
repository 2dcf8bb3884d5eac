import asyncio
import os
from pathlib import Path

import pytest

from tartui.model.document import Decision
from tartui.store.project import Project
from tartui.ui.start import StartApp, StartScreen


@pytest.fixture(autouse=True)
def folder():
    Path("pdfs").mkdir()
    for name in ("old.tartui", "new.tartui"):
        with Project(Path(name), create=True):
            pass
    for name in ("[b]a.ris", "b.csv", "photo.jpg", "pdfs/c.pdf"):
        Path(name).write_text("x", encoding="utf-8")
    os.utime("old.tartui", (0, 1e9))
    os.utime("new.tartui", (0, 1.1e9))


async def chosen(*keys):
    async with StartApp().run_test() as pilot:
        for key in keys:
            await pilot.app._press_keys([key])  # Pilot would wait for widgets that have closed
            while pilot.app.key_queue.busy and not pilot.app.return_value and key != "q":
                await asyncio.sleep(0.01)
    command = pilot.app.return_value
    return command and [os.path.relpath(word) for word in command]


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        (["enter"], ["review", "new.tartui"]),
        (["d", "down", "enter"], ["demo", "catalog"]),
        (["down", "down", "space", "space", "enter"], ["review", "[b]a.ris", "b.csv"]),
        (["d", "up", "enter", "enter"], ["review", str(Path("pdfs/c.pdf"))]),
        (["slash", "z", "enter", "backspace", *"pdfs", "enter"], ["review", "pdfs"]),
        (["slash", "escape", "q"], None),
    ],
)
async def test_it_resumes_picks_files_or_opens_a_demo(keys, command):
    assert await chosen(*keys) == command


async def test_it_asks_who_goes_on_once_someone_has_a_name(review, reviews):
    reviews(topic="cost", reviewer="ann").decide(0, Decision.RELEVANT)
    assert await chosen("enter", "enter") == [
        "review",
        "p.tartui",
        "--reviewer=ann",
        "--topic=cost",
    ]
    assert (await chosen("enter", "tab", *"bo", "enter"))[2:] == ["--reviewer=bo", "--topic=cost"]


async def test_a_damaged_project_is_reported_and_the_list_stays():
    Path("new.tartui").write_text("no project", encoding="utf-8")
    assert await chosen("enter", "down", "enter") == ["review", "old.tartui"]


@pytest.mark.parametrize("where", ["action_tick", "on_mount"])
def test_a_crash_prints_nothing_and_is_raised_afterwards(where, monkeypatch, capfd):
    def crash(screen):
        text = "confidential"
        raise KeyError(text)

    async def tick(pilot):
        await pilot.press("space")

    monkeypatch.setattr(StartScreen, where, crash)
    with pytest.raises(KeyError):
        StartApp().run(headless=True, auto_pilot=tick)
    assert capfd.readouterr() == ("", "")


async def test_the_theme_is_remembered():
    await chosen("L", "q")
    assert StartApp().theme == "tartui-light"


def test_without_a_terminal_the_help_is_printed(tartui):
    assert "Usage" in tartui().out
