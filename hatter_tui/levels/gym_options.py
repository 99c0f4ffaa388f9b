"""The options after an environment's id. They are plain values, and never name code to run."""

import ast
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.levels.format.diagnostics import listed, shown

LONGEST = 100_000  # characters of one value
STEP_LIMIT = "max_episode_steps"  # which is Gymnasium's own, and not the environment's
_WORDS = {"true": True, "false": False, "none": None}


def read_options(parts: Sequence[str], creator: Callable[..., Any]) -> dict[str, Any]:
    """`parts` are as from `split_spec`, and `creator` makes the environment."""
    parameters = inspect.signature(creator).parameters.values()
    defaults = {each.name: each.default for each in parameters if not _is_for_drawing(each.name)}
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    options: dict[str, Any] = {}
    for typed, text in zip(parts[::2], parts[1::2], strict=True):
        name = typed.replace("-", "_")
        if _is_for_drawing(name):
            raise HatterError(f"{name[:50]} cannot be given, since Hatter does the drawing.")
        if name not in (*defaults, STEP_LIMIT) and not takes_any:
            known = [*defaults, STEP_LIMIT]
            hint = did_you_mean(name[:50], known) or f" It has {listed(known)}."
            raise HatterError(f"there is no option {shown(name)}.{hint}")
        if name in options:
            raise HatterError(f"{name} is given twice.")
        options[name] = _value(name, text.strip())
        _check(name, options[name], defaults.get(name))
    return options


def _is_for_drawing(name: str) -> bool:
    return name.lower().startswith("render")


def _check(name: str, value: Any, default: Any) -> None:
    """Any text is true to Python, so is_slippery=no would quietly mean yes."""
    if name == STEP_LIMIT and not (type(value) is int and 1 <= value <= 10**9):
        raise HatterError(f"{name} must be whole, from 1 to 1e9, not {shown(value)}.")
    if isinstance(default, bool) and value not in (True, False):
        raise HatterError(f"{name} must be True or False, not {shown(value)}.")
    if isinstance(default, int | float) and isinstance(value, str):
        raise HatterError(f"{name} must be a number, not {shown(value)}.")


def _value(name: str, text: str) -> Any:
    if not 0 < len(text) <= LONGEST:
        raise HatterError(f"{name} needs a value, of at most {LONGEST:,} characters.")
    with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        if _is_plain(value := ast.literal_eval(text)):
            return value
    if text[0] not in "[({":
        return _WORDS.get(text.lower(), text)
    items = text[1:-1].strip().removesuffix(",")
    if text[0] + text[-1] not in ("[]", "()") or not set(items).isdisjoint("[](){}"):
        raise HatterError(f"{name} must be True, False, None, a number, a text or a list of them.")
    return [_value(name, each.strip()) for each in items.split(",")]  # a shell took its quotes


def _is_plain(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, int | float | str)
