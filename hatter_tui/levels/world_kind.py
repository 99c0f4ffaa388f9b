"""`WorldKind`: what a kind of world supplies, to be read from a file, checked and printed."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from hatter_tui.levels.format.diagnostics import Homes, Report
from hatter_tui.levels.format.schema import Table
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.level import Level
from hatter_tui.threads import do_nothing
from hatter_tui.world import Bools, Floats, World

if TYPE_CHECKING:
    from hatter_tui.solvers.exact import Solution


# A policy and perhaps its values, for a command: so many columns wide, and perhaps in ASCII.
DrawPolicy = Callable[[Level, Bools, Floats | None, int, bool], str]


class WorldKind(NamedTuple):
    name: str  # of its table in a level file, and its layout's `kind`
    keys: Table  # those that it adds at the top of a file, its table among them
    # From the checked values of the file's top to the world. It reports mistakes, and raises.
    build: Callable[[Mapping[str, Any], Report], tuple[World, Layout]]
    draw_policy: DrawPolicy
    draw_state: Callable[[Level, int], str] = lambda level, state: level.world.state_names[state]
    check: Callable[[Level, Report], None] = do_nothing  # for mistakes that show once it is built
    warn: "Callable[[Level, Solution | None, Report], None]" = do_nothing
    explain: "Callable[[Level, Solution, Report], None]" = do_nothing  # an odd best policy
    assumed_rules: Callable[[Level], str] = lambda level: ""  # of a .txt file, which has no keys
    homes: Homes = ()
    defaults: Mapping[str, Any] = {}  # of the keys that every level has, where it has its own


def not_from_a_file(*_: object) -> NoReturn:
    """The `build` of a kind that has no table in a file."""
    raise NotImplementedError
