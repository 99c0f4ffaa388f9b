"""A name with settings after it, as in `sarsa:alpha=0.1:epsilon=0.2`."""

import re

_NEXT_SETTING = re.compile(r"[:,]\s*([\w-]+)\s*=")


def split_spec(spec: str) -> tuple[str, list[str]]:
    """The name, and then each setting's name and its text in turn."""
    name, *parts = _NEXT_SETTING.split(spec)
    return name.strip(), parts


def setting_names(parts: list[str]) -> list[str]:
    """Those of `split_spec`'s parts, as the table of settings has them."""
    return [name.lower().replace("-", "_") for name in parts[::2]]
