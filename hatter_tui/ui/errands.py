"""Work that may be slow, done in order on one thread, so that the screen never stalls."""

import threading
from collections.abc import Callable
from queue import SimpleQueue

PATIENCE = 0.1  # seconds


def reraise(error: Exception) -> None:
    """For `call_later`: a fault on the thread ends the app as one on a screen does."""
    raise error


class Errands:
    """`on_done` is called from the thread after each job, with its error if it raised one."""

    def __init__(self, on_done: Callable[[Exception | None], object]) -> None:
        self._on_done = on_done
        self._jobs: SimpleQueue[tuple[Callable[[], object], threading.Event] | None] = SimpleQueue()
        self._last = threading.Event()
        self._last.set()
        # Not an executor, whose threads would hold up quitting.
        threading.Thread(target=self._work, name="errands", daemon=True).start()

    @property
    def busy(self) -> bool:
        return not self._last.is_set()

    def run(self, job: Callable[[], object], patience: float = PATIENCE) -> None:
        """Waits a moment for it, so that a quick job is done when this returns."""
        busy, self._last = self.busy, threading.Event()
        self._jobs.put((job, self._last))
        self._last.wait(0 if busy else patience)

    def close(self) -> None:
        self._jobs.put(None)

    def _work(self) -> None:
        for job, done in iter(self._jobs.get, None):
            failure = None
            try:
                job()
            except Exception as error:
                failure = error
            if failure:
                self._on_done(failure)
            done.set()
            self._on_done(None)
