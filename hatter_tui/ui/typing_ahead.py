"""Keys that come on the heels of the one that closes a dialog go to the screen beneath it."""

from textual import events
from textual.app import App
from textual.dom import DOMNode


class TypingAheadApp(App[None]):
    _waiting_keys: list[events.Key] | None = None  # while a dialog makes up its mind

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded:
            await super().on_event(event)
        elif self._waiting_keys is not None:
            self._waiting_keys.append(event)
        else:
            closing = event.key in ("enter", "escape") and self.screen.is_modal
            route = (self.focused or self.screen).ancestors_with_self
            await super().on_event(event)
            if closing:
                self._waiting_keys = []
                # The key bubbles up to its binding, and then the message that this posts does.
                await self._trail(route * 2)

    async def _trail(self, route: list[DOMNode]) -> None:
        """Queue behind the key at each stop of its route, which ends at the app."""
        for at, node in enumerate(route, 1):
            if node.call_later(self._trail, route[at:]):
                return
        keys, self._waiting_keys = self._waiting_keys or [], None
        for key in keys:
            await self.on_event(key)
