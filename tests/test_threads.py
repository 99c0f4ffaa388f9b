import threading
import time

import pytest

from hatter_tui.threads import Worker, each_with_progress, in_parallel

LONG = 30  # seconds: only a fault waits so long


def test_a_worker_keeps_the_order_of_its_jobs_past_one_that_fails():
    done, errors = [], []
    worker = Worker(on_error=errors.append)
    finished = threading.Event()
    for job in lambda: done.append(1), lambda: 1 / 0, lambda: done.append(2), finished.set:
        worker.do(job)
    assert finished.wait(LONG)
    worker.close()
    assert done == [1, 2]
    assert [type(error) for error in errors] == [ZeroDivisionError]


def test_cancelling_stops_the_jobs_so_far_and_no_later_one():
    worker, done = Worker(), []
    gate, finished = threading.Event(), threading.Event()

    def job(name):
        gate.wait(LONG)
        worker.progress(0.5)
        done.append(name)

    worker.do(lambda: job("under way"))
    worker.do(lambda: job("waiting"))
    worker.cancel()
    worker.do(lambda: job("later"))
    worker.do(finished.set)
    gate.set()
    assert finished.wait(LONG)
    worker.close()
    assert done == ["later"]


def test_parallel_results_come_in_the_order_of_the_jobs():
    second_done, shares = threading.Event(), []

    def square(number, _):
        if number == 0:
            assert second_done.wait(LONG)
        second_done.set()
        return number**2

    assert list(in_parallel(square, range(5), shares.append, threads=2)) == [0, 1, 4, 9, 16]
    assert shares[-1] == 1


def test_a_failure_stops_the_parallel_jobs_that_are_under_way():
    began, stopped = threading.Event(), threading.Event()

    def work(number, progress):
        if number == 0:
            began.wait(LONG)
            raise ValueError("the first")
        try:
            while True:
                began.set()
                progress(0.0)
                time.sleep(0.001)
        finally:
            stopped.set()

    with pytest.raises(ValueError, match="the first"):
        list(in_parallel(work, range(2), threads=2))
    assert stopped.wait(LONG)


def test_each_item_reports_its_own_part_of_the_whole():
    shares = []
    for _, progress in each_with_progress("abcd", shares.append):
        progress(0.5)
    assert shares == [1 / 8, 3 / 8, 5 / 8, 7 / 8]
