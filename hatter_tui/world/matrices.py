"""Worlds from transition and reward matrices, in the shapes that pymdptoolbox takes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hatter_tui.errors import HatterError
from hatter_tui.world.arrays import Bools, Floats, Ints
from hatter_tui.world.build import LARGEST, SUM_TOLERANCE, check_size, world_from_arrays
from hatter_tui.world.world import World

END = "end"  # the one action of a state that has none of its own
_AXES = "(action, state, next state)"


class _Entries(NamedTuple):
    """The entries of P that are not 0, by action."""

    state: Ints
    action: Ints
    next_state: Ints
    probability: Floats


def world_from_matrices(
    P: Any,
    R: Any,
    gamma: float = 0.95,
    *,
    start: ArrayLike | None = None,
    max_steps: int | None = None,
    state_names: Sequence[str] | None = None,
    action_names: Sequence[str] | None = None,
    coordinates: ArrayLike | None = None,
) -> World:
    """`P[a][s, t]` is the chance of going from s to t. `R` is by s, (s, a) or (a, s, t).

    A row of zeros is an action that the state lacks. A state with no action is an ending, and so is
    one that only stays put and pays nothing. Endings stay states, so every state keeps its number.
    Episodes start in state 0 or, if that is an ending, in any state that is not.
    """
    matrices, shape = _layers("P", P)
    _check_shape(shape)
    width, n_states, _ = shape
    entries = _entries(matrices, n_states)
    state, action, next_state, probability = entries
    has = _actions_had(entries, n_states, width)
    reward, on_leaving = _rewards(R, entries, n_states, width)

    busy = np.bincount(state, (next_state != state) | (reward != 0), n_states) > 0
    stops = ~busy & (on_leaving == 0)  # any other ending must be left, to be paid
    bare = np.flatnonzero(~has.any(axis=1))
    if start is None:
        start = 0 if busy[0] or not busy.any() else busy
    return world_from_arrays(
        np.append(state, bare),
        np.append((has.cumsum(axis=1) - 1)[state, action], np.zeros_like(bare)),
        np.append(next_state, bare),
        np.append(reward, on_leaving[bare]),
        np.append(probability, np.ones(len(bare))),
        np.append(stops[next_state], np.ones(len(bare), np.bool_)),
        start=start,
        gamma=gamma,
        max_steps=max_steps,
        state_names=state_names,
        action_names=_names_by_state(action_names, has),
        coordinates=coordinates,
    )


def _is_sparse(given: Any) -> bool:
    return hasattr(given, "tocoo")  # so that dense input never waits for SciPy to be imported


def _layers(name: str, given: Any) -> tuple[Any, tuple[int, ...]]:
    """One array, or a list of matrices of which some are sparse; and the shape of the whole."""
    if _is_sparse(given):
        if len(given.shape) == 3:
            raise HatterError(f"Give a sparse {name} as a list, with one matrix for each action.")
        return given, given.shape
    listed = isinstance(given, list | tuple) or (
        isinstance(given, np.ndarray) and given.dtype == object and given.ndim == 1
    )
    if not (listed and any(_is_sparse(each) or getattr(each, "ndim", 0) == 2 for each in given)):
        array = _dense(name, list(given) if listed else given)
        return array, array.shape
    layers = [each if _is_sparse(each) else _dense(name, each) for each in given]
    for number, each in enumerate(layers):
        if each.shape != layers[0].shape:
            shapes = f"{name}[0] is {layers[0].shape} and {name}[{number}] is {each.shape}"
            raise HatterError(f"The matrices of {name} must have one shape, but {shapes}.")
    return layers, (len(layers), *layers[0].shape)


def _dense(name: str, given: Any) -> Any:
    if isinstance(given, dict):
        raise HatterError(f"{name} is a dict. For Gymnasium's P[s][a], use world_from_table.")
    try:
        array = np.asarray(given)
        if array.dtype.kind in "biufO":
            return array.astype(np.float64) if array.dtype == object else array
    except (TypeError, ValueError, OverflowError):
        pass
    raise HatterError(f"{name} must hold real numbers, in rows that are equally long.")


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) == 3 and shape[1] == shape[2] and all(shape):
        check_size(shape[1], shape[0], 0)
        return
    hint = _turning("P", shape) if len(shape) == 3 and all(shape) else ""
    if len(shape) == 2 and shape[0] == shape[1]:
        hint = " If there is only one action, give [P]."
    raise HatterError(f"P has the shape {shape}, and must be (A, S, S): {_AXES}.{hint}")


def _turning(name: str, shape: tuple[int, ...]) -> str:
    if shape[0] == shape[2] != shape[1]:
        return f" It looks like (S, A, S): give np.transpose({name}, (1, 0, 2))."
    if shape[0] == shape[1] != shape[2]:
        return f" It looks like (S, S, A): give np.transpose({name}, (2, 0, 1))."
    return ""


def _entries(matrices: Any, n_states: int) -> _Entries:
    stored = sum(each.nnz if _is_sparse(each) else np.count_nonzero(each) for each in matrices)
    check_size(n_states, len(matrices), int(stored))
    parts = []
    for action, matrix in enumerate(matrices):
        if _is_sparse(matrix):
            matrix = matrix.tocsr(copy=True)
            matrix.sum_duplicates()
        rows, columns = matrix.nonzero()
        parts.append((rows, np.full(len(rows), action), columns, _at("P", matrix, rows, columns)))
    entries = _Entries(*map(np.concatenate, zip(*parts, strict=True)))
    if not len(entries.state):
        raise HatterError("P is all zeros, so no state has an action.")
    if len(wrong := np.flatnonzero(~(entries.probability > 0))):
        state, action, next_state, chance = (column[wrong[0]] for column in entries)
        raise HatterError(f"P[{action}][{state}, {next_state}] is {chance:g}: no probability.")
    return entries


def _at(name: str, matrix: Any, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):
        return np.empty(0)
    found = (matrix.tocsr() if _is_sparse(matrix) else matrix)[rows, columns]
    return np.asarray(_dense(name, found), np.float64).ravel()


def _actions_had(entries: _Entries, n_states: int, width: int) -> Bools:
    def sums_by(states: Ints) -> Floats:
        pair = states.astype(np.int64) * width + entries.action
        sums = np.bincount(pair, entries.probability, n_states * width)
        return np.asarray(sums, np.float64).reshape(n_states, width)

    def wrong(sums: Floats) -> Bools:
        return np.asarray((sums != 0) & (np.abs(sums - 1) > SUM_TOLERANCE))

    rows = sums_by(entries.state)
    if wrong(rows).any():
        state, action = np.argwhere(wrong(rows))[0]
        advice = "Each row must sum to 1, or be all zeros where the state lacks that action."
        if not wrong(sums_by(entries.next_state))[:, action].any():
            advice = f"Its columns sum to 1, so it looks transposed: P must be {_AXES}."
        raise HatterError(
            f"Row {state} of P[{action}] sums to {rows[state, action]:.9g}, not 1. {advice}"
        )
    return rows > 0


def _rewards(given: Any, entries: _Entries, n_states: int, width: int) -> tuple[Floats, Floats]:
    """By entry, and by state for leaving it whatever the action. Only what can happen is read."""
    (layers, shape), on_leaving = _layers("R", given), np.zeros(n_states)
    state, action, next_state, _ = entries
    if shape == (n_states,):
        on_leaving += layers.toarray() if _is_sparse(layers) else layers
        reward = on_leaving[state]
    elif shape == (n_states, width):
        reward = _at("R", layers, state, action)
    elif shape == (width, n_states, n_states):
        reward = np.concatenate(
            [
                _at("R", matrix, state[action == number], next_state[action == number])
                for number, matrix in enumerate(layers)
            ]
        )
    else:
        hint = _turning("R", shape) if len(shape) == 3 else ""
        if shape == (width, n_states):
            hint = " It looks like (A, S): give np.transpose(R)."
        raise HatterError(
            f"R has the shape {shape}. For this P it must be (S,) = ({n_states},), "
            f"(S, A) = {n_states, width} or (A, S, S) = {width, n_states, n_states}.{hint}"
        )
    if len(wrong := np.flatnonzero(~(np.abs(reward) <= LARGEST))):
        raise HatterError(
            f"R is {reward[wrong[0]]:g} for action {action[wrong[0]]} of state {state[wrong[0]]}, "
            f"and must be within ±{LARGEST:g}. To forbid an action, make its row of P all zeros."
        )
    return reward, on_leaving


def _names_by_state(given: Sequence[str] | None, has: Bools) -> list[tuple[str, ...]] | None:
    if given is None and has.all():
        return None
    width = has.shape[1]
    names = [*map(str, range(width))] if given is None else list(given)
    if not len(names) == width == len({name for name in names if isinstance(name, str)}):
        raise HatterError(f"action_names must be {width} different strings, one for each action.")
    bits = has @ (np.uint64(1) << np.arange(width, dtype=np.uint64))
    _, examples, which = np.unique(bits, return_index=True, return_inverse=True)
    sets = [tuple(names[at] for at in np.flatnonzero(row)) or (END,) for row in has[examples]]
    return [sets[each] for each in which.tolist()]
