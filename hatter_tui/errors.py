"""The error that a user can mend, as opposed to a fault of ours."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class HatterError(Exception):
    """Bad input. The message names the cause, and is shown without a traceback."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """' Did you mean "x"?' when a known word is close, else nothing."""
    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f' Did you mean "{by_folded[close[0]]}"?' if close else ""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise HatterError(
            f'This needs the "{extra}" extra. In Hatter\'s folder, run: pip install ".[{extra}]"'
        ) from error
