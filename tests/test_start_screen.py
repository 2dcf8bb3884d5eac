import asyncio
import os
from pathlib import Path

import pytest

from tartui.store.project import Project
from tartui.ui.start import StartApp


@pytest.fixture(autouse=True)
def folder():
    Path("pdfs").mkdir()
    for name in ("old.tartui", "new.tartui"):
        with Project(Path(name), create=True):
            pass
    for name in ("[b]a.ris", "b.csv", "photo.jpg", "pdfs/c.pdf"):
        Path(name).write_text("x")
    os.utime("old.tartui", (0, 1e9))


async def chosen(*keys):
    async with StartApp().run_test() as pilot:
        for key in keys:
            await pilot.press(key)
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


async def test_the_theme_is_remembered():
    await chosen("L", "q")
    assert StartApp().theme == "tartui-light"


def test_without_a_terminal_the_help_is_printed(tartui):
    assert "Usage" in tartui().out
