"""A queue of numbered items in which a waiting item's priority can be raised.

It is a binary heap that knows where each item is, which the solvers' plain heap does not.
"""

from typing import NamedTuple

import numpy as np

from hatter_tui.world import Floats, Ints
from hatter_tui.world.arrays import within


class Queue(NamedTuple):
    priority: Floats  # by item, whether or not it is queued yet
    place: Ints  # by item: where it is in `heap`, or 0
    heap: Ints  # from 1, with the highest priority first
    size: Ints  # one number

    def is_valid(self) -> bool:
        if not (within(self.size, len(self.heap)) and within(self.heap, len(self.place))):
            return False
        size = self.size[0]
        placed = self.place[self.heap[1 : size + 1]] == np.arange(1, size + 1)
        return bool(placed.all() and np.count_nonzero(self.place) == size)


def new_queue(items: int) -> Queue:
    places = np.zeros(items, np.uint32), np.zeros(items + 1, np.uint32)
    return Queue(np.zeros(items), *places, np.zeros(1, np.int64))


def raise_priority(queue: Queue, item: int, by: float, threshold: float) -> None:
    """The item joins the queue once its priority is over the threshold."""
    priority, place, heap, size = queue
    priority[item] += by
    at = int(place[item])
    if not at and priority[item] > threshold:
        at = size[0] = int(size[0]) + 1
    while at > 1 and priority[heap[at >> 1]] < priority[item]:
        heap[at] = heap[at >> 1]
        place[heap[at]], at = at, at >> 1
    if at:
        heap[at], place[item] = item, at


def pop(queue: Queue) -> int:
    priority, place, heap, size = queue
    top, last, at = int(heap[1]), heap[size[0]], 1
    size[0] -= 1
    while 2 * at <= size[0]:
        child = 2 * at
        if child < size[0] and priority[heap[child + 1]] > priority[heap[child]]:
            child += 1
        if priority[heap[child]] <= priority[last]:
            break
        heap[at] = heap[child]
        place[heap[at]], at = at, child
    heap[at], place[last] = last, at
    priority[top], place[top] = 0.0, 0
    return top
