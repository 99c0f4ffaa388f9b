"""All background work: a job on a thread, jobs in order on a worker, and many jobs on all cores.

Textual's thread workers are not used, since quitting waits for them and the compiler cannot be
stopped.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeAlias, TypeVar

T = TypeVar("T")
R = TypeVar("R")
Progress: TypeAlias = Callable[[float], object]  # takes the share done, and may raise to cancel
OnError: TypeAlias = Callable[[Exception], object]
BRIEF = 0.0015  # seconds of one job
QUICK = 0.1  # seconds: a job this short is worth waiting for, so that the next frame shows it


class JobCancelledError(Exception):
    """Raised by a job's `progress`, to stop it."""


def do_nothing(*_: object) -> None:
    pass


def reraise(error: Exception) -> None:
    raise error


def each_with_progress(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item, with a `progress` for its own part of the whole job."""
    for done, item in enumerate(items):
        yield item, partial(lambda done, share: progress((done + share) / len(items)), done)


def in_background(job: Callable[[], T]) -> tuple[Future[T], threading.Thread]:
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(job())
        except BaseException as error:
            result.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return result, thread


class Worker:
    """Does jobs in order on one thread, from which it calls `on_change` and `on_error`."""

    def __init__(
        self, on_change: Callable[[], object] = do_nothing, on_error: OnError = reraise
    ) -> None:
        self.on_change, self.on_error = on_change, on_error
        self.share = 0.0  # of the job in hand
        self.closed = False
        self._jobs: deque[tuple[Callable[[], object], int, threading.Event]] = deque()
        self._last_done: threading.Event | None = None
        self._cancels = self._cancels_when_asked = 0  # a job stops once these differ
        self._started, self._woken = threading.Lock(), threading.Event()

    @property
    def busy(self) -> bool:
        return self._last_done is not None and not self._last_done.is_set()

    def do(self, job: Callable[[], object], patience: float = 0.0) -> None:
        """Waits up to `patience` seconds for it, so that a quick job is done when this returns."""
        busy, done = self.busy, threading.Event()
        self._last_done = done
        self._jobs.append((job, self._cancels, done))
        self.wake()
        done.wait(0 if busy else patience)

    def check_cancelled(self, share: float = 0.0) -> None:
        """The `progress` of a job that nobody watches."""
        if self.closed or self._cancels != self._cancels_when_asked:
            raise JobCancelledError

    def progress(self, share: float) -> None:
        self.check_cancelled()
        self.share = share
        self.on_change()

    def cancel(self) -> None:
        """Every job so far stops at its next report of progress."""
        self._cancels += 1

    def close(self) -> None:
        """Cancels, and ends the thread after its last job."""
        self.closed = True
        self._woken.set()

    def wake(self) -> None:
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._work, name=type(self).__name__, daemon=True).start()
        self._woken.set()

    def _between_jobs(self) -> float | None:
        """For standing work. Gives the seconds until it is due again, or None until `wake`."""
        return None

    def _failed(self, error: Exception) -> None:
        self.on_error(error)

    def _work(self) -> None:
        while self._jobs or not self.closed:
            if self._jobs:
                job, self._cancels_when_asked, done = self._jobs.popleft()
                self._attempt(job)
                done.set()
                self.on_change()
            else:
                self._cancels_when_asked = self._cancels
                self._woken.wait(self._attempt(self._between_jobs))
                self._woken.clear()

    def _attempt(self, job: Callable[[], T]) -> T | float:
        try:
            return job()
        except JobCancelledError:
            pass
        except Exception as error:
            self._failed(error)
        return 0.0


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_parallel(
    work: Callable[[T, Progress], R],
    jobs: Sequence[T],
    progress: Progress = do_nothing,
    threads: int | None = None,
) -> Iterator[R]:
    """Results in the order of the jobs, with only a few held at a time.

    Compiled code releases the GIL, so threads are enough. Brief jobs are mostly Python, and threads
    would only queue for it, so those are done one after another.
    """
    threads = threads or usable_cores()
    stopped, shares, done = threading.Event(), dict[int, float](), 0
    seconds = deque([BRIEF], maxlen=8)  # of the latest jobs

    def attempt(number: int) -> R:
        def report(share: float) -> None:
            if stopped.is_set():
                raise JobCancelledError
            shares[number] = share

        report(0.0)
        began = time.thread_time()
        result = work(jobs[number], report)
        seconds.append(time.thread_time() - began)
        return result

    pool, under_way = ThreadPoolExecutor(threads), deque[Future[R]]()
    try:
        while done < len(jobs):
            brief = len(latest := seconds.copy()) == 8 and sum(latest) < 8 * BRIEF
            while not brief and len(under_way) < min(4 * threads, len(jobs) - done):
                under_way.append(pool.submit(attempt, done + len(under_way)))
            if not under_way or under_way[0].done() or wait([under_way[0]], timeout=0.1).done:
                yield under_way.popleft().result() if under_way else attempt(done)
                del shares[done]
                done += 1
            progress((done + sum(shares.copy().values())) / len(jobs))
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
