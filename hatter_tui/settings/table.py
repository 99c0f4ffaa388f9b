"""Every setting that a learner can have: its meaning and its range."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from hatter_tui.errors import HatterError, did_you_mean
from hatter_tui.settings.schedule import EXAMPLES, Schedule, parse_schedule

Value: TypeAlias = float | int | str


@dataclass(frozen=True)
class Setting:
    name: str
    # A rate is a number or a schedule. `any` is a number that stays whole if it is.
    kind: Literal["rate", "number", "whole", "any", "choice"]
    help: str
    default: Value
    lowest: float = 0
    highest: float = 1
    choices: tuple[str, ...] = ()
    symbol: str = ""
    only_if: Mapping[str, tuple[str, ...]] | None = None  # any one of these choices brings it in

    @property
    def expects(self) -> str:
        if self.kind == "choice":
            return "one of " + ", ".join(self.choices)
        if self.kind == "any":
            return "a number"
        whole = "whole " if self.kind == "whole" else ""
        number = f"a {whole}number from {self.lowest:,.10g} to {self.highest:,.10g}"
        return f"{number}, or a schedule such as {EXAMPLES}" if self.kind == "rate" else number

    def parse(self, given: object) -> Value:
        """The value that a flag, a form or a file means by `given`."""
        value = " ".join(given.lower().split()) if isinstance(given, str) else given
        if self.kind == "choice":
            if value in self.choices:
                return str(value)
        elif (number := _as_number(value)) is not None:
            if self.lowest <= number <= self.highest and (self.kind != "whole" or number % 1 == 0):
                return int(number) if self.kind in ("whole", "any") and number % 1 == 0 else number
        elif self.kind == "rate" and isinstance(value, str) and self._is_schedule(value):
            return value
        hint = did_you_mean(str(given), self.choices)
        raise HatterError(f'{self.name} must be {self.expects}, not "{given}".{hint}')

    def schedule(self, value: Value) -> Schedule:
        schedule = parse_schedule(value, self.highest)
        assert schedule is not None, "the value was parsed before"
        return schedule

    def _is_schedule(self, words: str) -> bool:
        schedule = parse_schedule(words, self.highest)
        if schedule is None or (words == "glie" and self.name != "epsilon"):
            return False
        return math.isfinite(schedule.span) and max(schedule.start, schedule.end) <= self.highest


def _as_number(value: object) -> float | None:
    if isinstance(value, bool):
        return None
    try:
        above, slash, below = str(value).partition("/")
        return float(above) / float(below) if slash else float(above)
    except (ValueError, ZeroDivisionError):
        return None


_ACTORS = ("epsilon-greedy", "boltzmann", "ucb", "epsilon-other")
_FEATURES = ("tabular", "bins", "tiles", "polynomial", "rbf")


class _Table(dict[str, Setting]):
    def __missing__(self, name: str) -> Setting:
        """One that a student's learner declares. Such a name is never `in` the table."""
        return Setting(name, "any", "A setting of your learner's own", 0, -1e15, 1e15)


# fmt: off
SETTINGS = _Table({setting.name: setting for setting in (
    Setting("actor", "choice", "How actions are chosen from Q", _ACTORS[0], choices=_ACTORS),
    Setting("epsilon", "rate", "Chance of exploring", 0.1, symbol="ε",
            only_if={"actor": ("epsilon-greedy", "epsilon-other")}),
    Setting("temperature", "rate", "Softness of the softmax", 1.0, highest=1e6, symbol="τ",
            only_if={"actor": ("boltzmann",)}),
    Setting("c", "number", "Weight of the bonus for actions seldom tried", 2.0, highest=1e6,
            only_if={"actor": ("ucb",)}),
    Setting("alpha", "rate", "Step size: how far one result moves an estimate",
            "1/sqrt(n) to 0.01", symbol="α"),
    Setting("initial_q", "number", "What every estimate starts at", 0.0, -1e9, 1e9),
    Setting("n", "whole", "Rewards gathered before bootstrapping", 4, 1, 100_000),
    Setting("cut_after", "whole", "Most steps in a return; 0 for a whole episode", 0, 0, 10**9),
    Setting("lambda", "number", "How slowly traces fade", 0.8, symbol="λ"),
    Setting("traces", "choice", "What a second visit does to a trace", "replacing",
            choices=("replacing", "accumulating")),
    Setting("planning", "whole", "Imagined steps for each real one", 10, 0, 10_000),
    Setting("remembers", "whole", "Outcomes of each move that its model goes by", 256, 1, 256),
    Setting("kappa", "number", "Dyna-Q+: the bonus for a move long untried; 0 for none", 0.0,
            highest=1e6, symbol="κ"),
    Setting("theta", "number", "Least change that is worth passing back", 1e-4, highest=1e6,
            symbol="θ"),
    Setting("beta", "rate", "Step size of the actor's preferences", 0.02, highest=100, symbol="β"),
    Setting("simulations", "whole", "Futures imagined before each move", 200, 1, 10_000),
    Setting("depth", "whole", "Steps in one imagined future", 50, 1, 1_000),
    Setting("base", "choice", "The policy followed in imagined futures", "learned",
            choices=("learned", "random")),
    Setting("regressor", "choice", "What is fitted to the targets", "exact",
            choices=("exact", "linear", "trees")),
    Setting("features", "choice", "How a state is described", _FEATURES[0], choices=_FEATURES,
            only_if={"regressor": ("linear",)}),
    Setting("bins", "whole", "Bins along each coordinate", 16, 1, 4_096,
            only_if={"features": ("bins",)}),
    Setting("tiles", "whole", "Tiles along each coordinate", 8, 1, 1_024,
            only_if={"features": ("tiles",)}),
    Setting("tilings", "whole", "Grids of tiles, each shifted a little", 8, 1, 64,
            only_if={"features": ("tiles",)}),
    Setting("degree", "whole", "Highest power of the coordinates", 2, 0, 12,
            only_if={"features": ("polynomial",)}),
    Setting("centres", "whole", "Bumps along each coordinate", 4, 1, 32,
            only_if={"features": ("rbf",)}),
    Setting("iterations", "whole", "Most iterations in one fit", 10_000, 1, 1_000_000),
    Setting("refit_every", "whole", "Fewest steps between two fits", 50, 1, 1_000_000_000),
    Setting("passes", "whole", "Most times that the data is replayed", 1_000, 1, 1_000_000),
)})
# fmt: on


def parse_setting(name: str, given: object, own: Collection[str] = ()) -> Value:
    if name not in SETTINGS and name not in own:
        raise HatterError(f'There is no setting "{name}".{did_you_mean(name, [*SETTINGS, *own])}')
    return SETTINGS[name].parse(given)


def suggested_for(learner: str, suggested: Mapping[str, Any]) -> dict[str, Value]:
    """What a level's `[settings]`, and then its `[settings.LEARNER]`, suggest to one learner."""
    shared = {name: value for name, value in suggested.items() if name in SETTINGS}
    return shared | dict(suggested.get(learner, {}))


def setting(settings: Mapping[str, Any], name: str) -> Any:
    return settings.get(name, SETTINGS[name].default)
