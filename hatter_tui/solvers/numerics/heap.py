"""A binary heap in two arrays, for kernels, with the least key on top."""

from typing import NamedTuple

import numpy as np

from hatter_tui.world import Floats, Ints


class Heap(NamedTuple):
    keys: Floats
    items: Ints


def empty_heap(room: int) -> Heap:
    return Heap(np.empty(room), np.empty(room, dtype=np.int32))


def push(heap: Heap, size: int, key: float, item: int) -> int:
    """Returns the new size."""
    at = size
    while at > 0 and heap.keys[(at - 1) >> 1] > key:
        parent = (at - 1) >> 1
        heap.keys[at], heap.items[at] = heap.keys[parent], heap.items[parent]
        at = parent
    heap.keys[at], heap.items[at] = key, item
    return size + 1


def drop_top(heap: Heap, size: int) -> int:
    """Returns the new size."""
    size -= 1
    key, at, child = heap.keys[size], 0, 1
    while child < size:
        child += heap.keys[child + 1] < heap.keys[child]
        if heap.keys[child] >= key:
            break
        heap.keys[at], heap.items[at] = heap.keys[child], heap.items[child]
        at, child = child, 2 * child + 1
    heap.keys[at], heap.items[at] = key, heap.items[size]
    return size
