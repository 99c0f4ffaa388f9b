"""What a student's learner keeps besides Q: making it, carrying it on, and saving it as data."""

import io
from collections import deque, namedtuple
from collections.abc import Mapping
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import msgspec
import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.learners.agent import Step
from hatter_tui.world import Floats
from hatter_tui.world.matching import Matching

_CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}


def assign_in_place(record: Any, name: str, value: Any) -> None:
    """The `__setattr__` of a NamedTuple, so that `agent.q += change` works as it reads."""
    if not isinstance(held := getattr(record, name, None), np.ndarray):
        advice = "Keep what changes in agent.memory, under a name that memory() gives."
        raise AttributeError(f"{name} cannot be set. {advice}")
    held[...] = value


@cache
def _record_class(names: tuple[str, ...]) -> Any:
    """One for all runs, since compiled code is particular to a class."""
    return type("Record", (namedtuple("Record", names),), {"__setattr__": assign_in_place})


def record(parts: Mapping[str, Any]) -> Any:
    return _record_class(tuple(parts))(*parts.values())


def as_memory(parts: object) -> Any:
    """Arrays alone make a tuple, which the compiler can take."""
    if not isinstance(parts, Mapping):
        raise TypeError('memory must return a dict, such as {"trace": np.zeros_like(q)}.')
    only_arrays = all(isinstance(each, np.ndarray) for each in parts.values())
    return record(parts) if only_arrays else SimpleNamespace(**parts)


def parts_of(memory: Any) -> dict[str, Any]:
    return dict(memory._asdict() if hasattr(memory, "_asdict") else vars(memory))


def filled_from(fresh: Any, old: Mapping[str, Any]) -> Any:
    """A `fresh` memory, with each old part in place of its own unless an array's shape differs."""
    own = parts_of(fresh)
    kept = {name: part for name, part in old.items() if _fits(own.get(name), part)}
    if isinstance(fresh, tuple):
        return record({name: kept.get(name, part) for name, part in own.items()})
    for name, part in kept.items():
        if type(holder := own.get(name)) is not type(part) and isinstance(holder, dict):
            holder.clear()  # such as a defaultdict, whose factory no save holds
            holder.update(part)
        elif isinstance(holder, deque):
            setattr(fresh, name, deque(part, holder.maxlen))
        else:
            setattr(fresh, name, part)
    return fresh


def _fits(fresh: Any, old: Any) -> bool:
    if isinstance(fresh, np.ndarray):
        return isinstance(old, np.ndarray) and (old.shape, old.dtype) == (fresh.shape, fresh.dtype)
    kinds = (kind for kind in (dict, list, set, deque) if isinstance(fresh, kind))
    return all(isinstance(old, kind) for kind in kinds) and not _is_made_anew(old)


def _is_made_anew(part: Any) -> bool:
    """Settings or a function that a class has kept. They are nothing that it has learned."""
    return callable(part) or getattr(type(part), "__setattr__", None) is assign_in_place


class OwnMemory(NamedTuple):
    """As the engine holds it. The run's `Script` rewinds and saves the student's part."""

    scratch: Any
    settings: Any
    rows: int  # of Q
    columns: int

    def tables(self) -> dict[str, Floats]:
        parts, shape = parts_of(self.scratch).items(), (self.rows, self.columns)
        return {n: part for n, part in parts if getattr(part, "shape", None) == shape}

    def carry(self, old: "OwnMemory", matching: Matching) -> None:
        """Only its tables are known to be by state and action."""
        for name in self.tables().keys() & old.tables().keys():
            matching.carry_pairs(old.tables()[name], self.tables()[name])


def packed(memory: Any) -> bytes:
    """Plain data, so that opening a save runs no code."""
    parts = parts_of(memory).items()
    return msgspec.msgpack.encode({n: _plain(p, n) for n, p in parts if not _is_made_anew(p)})


def unpacked(data: bytes) -> dict[str, Any]:
    try:
        parts = msgspec.msgpack.decode(data, type=dict[str, Any])
        return {name: _rebuilt(part) for name, part in parts.items()}
    except (TypeError, LookupError, RecursionError, EOFError, MemoryError) as error:
        raise ValueError("its learner's memory") from error


def _plain(value: Any, name: str) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        np.save(stream := io.BytesIO(), value)
        return ["array", stream.getvalue()]
    if isinstance(value, dict):
        return ["dict", [_plain(each, name) for each in value.items()]]
    if isinstance(value, Step) or type(value) in _CONTAINERS.values():
        return [type(value).__name__, [_plain(each, name) for each in value]]
    raise HatterError(
        f"A save cannot hold the {type(value).__name__} in your learner's {name}. It holds "
        "numbers, text, arrays and steps, and lists, tuples, sets and dicts of those."
    )


def _rebuilt(plain: Any) -> Any:
    if not isinstance(plain, list):
        return plain
    kind, contents = plain
    if kind == "array":
        return np.load(io.BytesIO(contents), allow_pickle=False)
    makers: dict[str, Any] = {"dict": dict, "Step": Step._make, **_CONTAINERS}
    return makers[kind](map(_rebuilt, contents))
