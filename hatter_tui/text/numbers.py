"""Numbers and counts in words, short enough for a cell and never `nan`."""

import math

import numpy as np

from hatter_tui.world import World

UNKNOWN = "·"
DUST = 1e-12  # a value this small may be only rounding


def number(value: float, digits: int = 2) -> str:
    """Short, and never `nan`."""
    if not np.isfinite(value):
        return {np.inf: "∞", -np.inf: "-∞"}.get(value, "?")
    if abs(value) >= 1e7 or 0 < abs(value) < 10.0**-digits:
        return f"{value:.2g}"
    text = f"{value + 0.0:.{digits}f}"
    return text.rstrip("0").rstrip(".") if digits else text


def share_words(share: float) -> str:
    """A percentage that is 0% only for none, and 100% only for all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def value_words(world: World, value: float, never_ends: bool, digits: int = 2) -> str:
    """A policy's value. Where no policy can end, it goes without saying that this one does not."""
    if not np.isfinite(value):
        return "never ends" if value < 0 else "no limit"
    words = number(value, digits)
    return f"{words} (never ends)" if never_ends and world.can_end else words


def figure(value: float | None, width: int, digits: int = 2) -> str:
    """As many of the digits as fit. What is unknown is a dot."""
    if value is None or value != value:
        return UNKNOWN
    if not np.isfinite(value):
        return number(value)
    for places in range(digits, -1, -1):
        text = f"{value:.{places}f}"
        text = text.lstrip("-") if float(text) == 0 else text
        if len(text) > width and places == 1:  # the zero goes before the only digit that tells
            text = text.replace("0.", ".") if abs(float(text)) < 1 and float(text) else text
        if len(text) <= width:
            return text
    for shorter in (f"{value / 1e3:.0f}k", f"{value / 1e6:.0f}M", f"{value:.0e}".replace("+", "")):
        if len(shorter) <= width and not shorter.lstrip("-").startswith("0"):
            return shorter
    return "--" if value < 0 else "++"


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def fixed_point(value: float, decimals: int = 2) -> str:
    """Always with so many decimals, as a command prints values."""
    if math.isnan(value):
        return "no limit"
    if DUST < abs(value) < 10.0**-decimals:  # it would pass for 0, or keep one digit at most
        return f"{value:.{max(0, decimals - 2)}e}"
    return f"{round(value, decimals) + 0.0:.{decimals}{'f' if abs(value) < 1e9 else 'e'}}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"
