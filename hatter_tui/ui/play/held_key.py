"""Keeps a key that is held down from running on into the next episode."""

import time

DELAY = 0.7  # seconds: the longest that a keyboard waits before it repeats
GAP = 0.2  # and the longest between two repeats


class HeldKey:
    def __init__(self) -> None:
        self._key, self._at, self._patience = "", 0.0, DELAY

    def runs_on(self, key: str, episode_over: bool) -> bool:
        """Call it for every move. Another key, or the same after a break, plays on."""
        now = time.monotonic()
        same, waited = key == self._key, now - self._at
        held = episode_over and same and waited < self._patience
        self._key, self._at = key, now
        self._patience = GAP if same and (held or waited < GAP) else DELAY
        return held
