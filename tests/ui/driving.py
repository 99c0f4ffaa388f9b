"""Opening the app for a test, pressing its keys and reading its screen."""

import asyncio
import importlib
import pkgutil
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events

import hatter_tui.ui
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile
from hatter_tui.levels.load import load_level
from hatter_tui.ui.app import HatterApp
from hatter_tui.ui.base.commands import character_of
from hatter_tui.ui.base.screen import CommandScreen

PERFECT_WALK = ("up", *["right"] * 11, "down")


def new_game(level, learner="q-learning", **settings):
    return Game(load_level(level), learner, settings, compile=Compile.NEVER)


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def session(self):
        return self.app.screen.session

    @property
    def text(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text for strip in strips)

    async def press(self, *keys):
        """Quicker than Pilot's own, which waits after each key for the process to go idle."""
        for key in keys:
            self.app.post_message(events.Key(key, character_of(key) or None))
            await self.pilot.pause(0)
            await self.settle()
        await self.pilot.pause(0)

    async def settle(self):
        """Until the input is handled, and a worker has made the move that it asked for."""
        while self.app.input_queue.unfinished and self.app.return_code is None:
            await asyncio.sleep(0)
        session = getattr(self.app.screen, "session", None) if self.app.screen_stack else None
        if session and session.worker.busy:
            await self.until(lambda: not session.worker.busy)

    async def until(self, test):
        for _ in range(1500):
            if test():
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"It never came about. The screen:\n{self.text}")

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def click(self, text):
        await self.sees(text)
        y, line = next(each for each in enumerate(self.text.splitlines()) if text in each[1])
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]), y))
        await self.settle()


@asynccontextmanager
async def opened(first=None, size=(120, 36), **options):
    async with HatterApp(first, **options).run_test(size=size, notifications=True) as pilot:
        await pilot.pause(0)
        yield User(pilot)


def screen_classes():
    for module in pkgutil.walk_packages(hatter_tui.ui.__path__, "hatter_tui.ui."):
        importlib.import_module(module.name)
    found = [CommandScreen]
    for screen in found:
        found += screen.__subclasses__()
    return found
