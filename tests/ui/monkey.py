"""A user who presses, clicks, scrolls and resizes at random, often faster than the app answers."""

import asyncio
import faulthandler
import inspect
import re
import sys

from textual import events
from textual.geometry import Size
from textual.keys import key_to_character

from hatter_tui.ui.app import HatterApp
from hatter_tui.ui.base.commands import EVERYWHERE
from tests.ui.driving import User

HANG = 60  # seconds
# No slash or tilde, so that a typed file name stays in the test's own folder.
ANY_KEY = [
    *"abcdefghijklmnopqrstuvwxyzFGLRSUVXZ0123456789é茶",
    *("up", "down", "left", "right", "enter", "tab", "escape") * 3,
    *("space", "backspace", "delete", "home", "end", "pageup", "pagedown", "shift+tab", "ctrl+p"),
    *("minus", "full_stop", "number_sign", "left_square_bracket", "quotation_mark", "ctrl+c"),
]
BROKEN = re.compile(r"\bnan\b|Traceback")


class StayingApp(HatterApp):
    """Everything that leads up to quitting happens, and then it carries on."""

    _BASE_PATH = inspect.getfile(HatterApp)  # its stylesheets are beside that file

    def exit(self, *args, **options):
        pass


class Monkey(User):
    def __init__(self, pilot, dice, met):
        super().__init__(pilot)
        self.dice, self.met, self.log = dice, met, []

    async def follow(self, way):
        """Keys, and the screens (`@`) and words (`=`) to wait for."""
        for step in way.split():
            if step.startswith("@"):
                await self.reach(step[1:])
            elif step.startswith("="):
                await self.sees(step[1:].replace("_", " "))
            else:
                self.key(step)
            await self.settle()

    async def reach(self, name):
        async with asyncio.timeout(HANG):
            while type(self.app.screen).__name__ != name:
                await self.settle()
                await asyncio.sleep(0.01)
            await self.pilot.pause(0.02)

    async def romp(self, count):
        acts = self.own_key, self.any_key, self.click, self.wheel, self.resize
        for left in reversed(range(count)):
            self.dice.choices(acts, (58, 26, 10, 5, 1))[0]()
            if self.dice.random() < 0.1 or not left:
                await self.settle()

    def key(self, key):
        self.log.append(key)
        self.app.post_message(events.Key(key, key_to_character(key)))

    def any_key(self):
        self.key(self.dice.choice(ANY_KEY))

    def own_key(self):
        commands = [each for each in getattr(self.app.screen, "KEYS", ()) if each.keys]
        commands = [each for each in commands if each not in EVERYWHERE]  # `any_key` has those
        keys = self.dice.choice(commands).keys.split(",") if commands else ANY_KEY
        self.key(self.dice.choice(keys).replace("slash", "i"))  # as in `ANY_KEY`

    def click(self):
        here, button = self._somewhere(), self.dice.choice((1, 1, 1, 3))
        there = self._somewhere() if self.dice.random() < 0.2 else here
        self._mouse(events.MouseDown, here, button)
        self._mouse(events.MouseMove, there, button)
        self._mouse(events.MouseUp, there, button)

    def wheel(self):
        kind = self.dice.choice((events.MouseScrollDown, events.MouseScrollUp))
        self._mouse(kind, self._somewhere(), 0, shift=self.dice.random() < 0.3)

    def resize(self):
        anything = self.dice.randint(20, 250), self.dice.randint(5, 70)
        size = Size(*self.dice.choice([anything] * 5 + [(20, 5), (60, 18), (80, 24), (250, 70)]))
        self.log.append(size)
        self.app._driver._size = size
        self.app.post_message(events.Resize(size, size))

    async def settle(self):
        """Queue behind the events, and look at the screen once they have been dealt with."""
        faulthandler.dump_traceback_later(2 * HANG, exit=True, file=sys.__stderr__)  # a stuck loop
        async with asyncio.timeout(HANG):
            for part in (lambda: self.app), (lambda: self.app.screen), (lambda: self.app):
                reached, node = asyncio.Event(), part()
                queued = node.call_later(reached.set)
                while self.app.input_queue.unfinished or (
                    queued and node.is_running and not reached.is_set()
                ):
                    if self.app._exception:
                        raise self.app._exception
                    await asyncio.sleep(0.002)
        if self.app._exception:
            raise self.app._exception
        screen = self.app.screen
        self.met.add(type(screen).__name__)
        if session := getattr(screen, "session", None):
            self.met |= {session.game.level.name, session.game.run.learner.name}
        if screen.is_mounted:
            assert not BROKEN.search(text := self.text), text

    def _somewhere(self):
        width, height = self.app.size
        return int(width * self.dice.random()), int(height * self.dice.random())

    def _mouse(self, kind, place, button, shift=False):
        self.log.append((kind.__name__, *place))
        self.app.post_message(kind(None, *place, 0, 0, button, shift, False, False))
