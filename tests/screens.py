"""Helpers for driving the app."""

import asyncio
from contextlib import asynccontextmanager

from tartui.ui.app import TartuiApp
from tartui.workspace.workspace import Workspace

SMALL, LARGE = (80, 24), (160, 48)


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self._notices = set()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def settle(self):
        async with asyncio.timeout(60):
            while True:
                settled = self.app.settled
                await self.pilot.pause()
                if settled and self.app.settled:
                    break
        notices = {notice.identity for notice in self.app._notifications}
        if notices - self._notices:  # each is mounted, laid out and drawn, a turn apart
            for _ in range(3):
                await self.pilot.pause(0.02)
        self._notices = notices

    @property
    def screen(self):
        return self.app.screen

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.screen._compositor.render_strips())


@asynccontextmanager
async def running(review, size=SMALL, comparing=None, **options):
    workspace = Workspace(review.project)
    workspace.enter(review)
    if comparing:
        workspace.comparer = comparing
    async with TartuiApp(workspace, **options).run_test(size=size, notifications=True) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
