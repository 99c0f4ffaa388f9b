"""A queue for keys and clicks, so that they take effect one at a time, however fast they come.

Textual sends a key on while the one before is still bubbling. It could then land in a form that
is closing, or act on a screen that is not yet built.
"""

from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.dom import DOMNode
from textual.errors import NoWidget
from textual.widgets import TextArea


class InputQueue:
    def __init__(self, app: App[None], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self.unfinished: deque[events.InputEvent] = deque()  # the first is under way

    async def put(self, event: events.Event) -> None:
        ctrl_c = isinstance(event, events.Key) and event.key == "ctrl+c"
        # In a text ctrl+c copies, so it waits its turn.
        urgent = ctrl_c and not (self._app.screen_stack and isinstance(self._app.focused, TextArea))
        idle_mouse = isinstance(event, events.MouseMove) and not event.button
        if not isinstance(event, events.InputEvent) or event.is_forwarded or urgent or idle_mouse:
            await self._deliver(event)
            return
        self.unfinished.append(event)
        if len(self.unfinished) == 1:
            await self._send()

    async def _send(self) -> None:
        event, target = self.unfinished[0], self._app.focused or self._app.screen
        if isinstance(event, events.MouseEvent):
            with suppress(NoWidget):
                target = self._app.get_widget_at(event.x, event.y)[0]
        route = target.ancestors_with_self
        await self._deliver(event)
        # It bubbles up to whatever handles it, and then so does any message that this posts.
        await self._trail(route * 2, None)

    async def _trail(self, route: list[DOMNode], ready: DOMNode | None) -> None:
        """Queue behind the event at each stop, and then at any screen that it has opened."""
        for at, node in enumerate(route, 1):
            if node.call_later(self._trail, route[at:], ready):
                return
        if not self._app.screen_stack:
            return
        if self._app.screen is not ready:
            await self._trail([self._app.screen, self._app], self._app.screen)
            return
        self.unfinished.popleft()
        if self.unfinished:
            await self._send()
