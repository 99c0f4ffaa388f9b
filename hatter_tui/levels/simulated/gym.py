"""A Gymnasium environment with no table, as a level. The one loop calls back into its `step`."""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.random import Generator

from hatter_tui.errors import HatterError, import_extra
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.level import Level
from hatter_tui.levels.simulated.layout import MAP, SimulatedLayout
from hatter_tui.text.printable import printable
from hatter_tui.world import Floats, World
from hatter_tui.world.build import LARGEST, check_size
from hatter_tui.world.sampling import draw_below
from hatter_tui.world.simulated import simulated_world
from hatter_tui.world.simulator import AFTER, Simulator, Variable

MOST_VARIABLES = 8
GAMMA = 0.99
PROBE = 3_000  # random steps, from which the range of an unbounded variable is taken
UNBOUNDED = 1e6
START = -1  # in place of an action
SEED, REWARD, ENDED, STOPPED = range(4)
_Callback = ctypes.CFUNCTYPE(None, ctypes.c_int64)

_ACROBOT = "cos_1 sin_1 cos_2 sin_2 omega_1 omega_2"
# The names of the variables and of the actions, the two variables to map, and a picture.
_FAMILIES = {
    "CartPole": ("x v theta omega", "left right", (2, 3), "trolley"),
    "MountainCar": ("x v", "left none right", (0, 1), "hill"),
    "Acrobot": (_ACROBOT, "left none right", (4, 5), ""),
    "Blackjack": ("sum dealer ace", "stick hit", (0, 1), ""),
}
_SYMBOLS = {"theta": "θ", "omega": "ω", "omega_1": "ω1", "omega_2": "ω2"}


class Maker(NamedTuple):
    """Makes copies of an environment, since each run needs its own."""

    name: str
    make: Callable[[], Any]
    family: str  # such as CartPole, if it is one of Gymnasium's own
    max_steps: int | None
    target: float | None


class GymPhysics(NamedTuple):
    call: Any  # a C function pointer, which compiled code can call too
    note: Floats  # SEED for a start, and what came of a step
    seen: Floats  # the observation

    def begin(self, points: Floats, rng: Generator) -> None:
        self.note[SEED] = draw_below(2**52, rng)
        self.advance(points, START, rng)

    def advance(self, points: Floats, action: int, rng: Generator) -> tuple[float, bool]:
        self.call(action)
        for axis in range(len(self.seen)):
            points[AFTER, axis] = self.seen[axis]
        return self.note[REWARD], self.note[ENDED] != 0

    def is_stopped(self) -> bool:
        return self.note[STOPPED] != 0  # type: ignore[no-any-return]


class _Player:
    """One copy of an environment. An error cannot pass through a callback, so it is kept."""

    def __init__(self, maker: Maker) -> None:
        self.env, self._name = maker.make(), maker.name
        ranges = _ranges(self.env.observation_space, maker)
        self.note, self.seen = np.zeros(4), np.zeros(len(ranges))
        self._whole = [(at, low, high) for at, (low, high, whole) in enumerate(ranges) if whole]
        self._first, self.error = int(self.env.action_space.start), cast(BaseException | None, None)

    def play(self, action: int) -> None:
        try:
            if self.error is None:
                self._play(action)
        except BaseException as error:
            self.error, self.note[REWARD:] = error, (0, 0, 1)

    def _play(self, action: int) -> None:
        if action == START:
            seen, results = self.env.reset(seed=int(self.note[SEED]))[0], [0.0, False, False]
        else:
            seen, *results, _ = self.env.step(self._first + action)
        numbers = np.hstack(seen) if isinstance(seen, tuple) else np.ravel(seen)
        if not abs(float(results[0])) + sum(map(abs, numbers.tolist())) < LARGEST:
            raise ValueError(f"a reward or an observation is not finite, or is past {LARGEST:g}")
        for at, low, high in self._whole if not results[1] else ():
            if not low <= numbers[at] <= high:
                raise ValueError(f"it gave {seen}, which is outside its observation_space")
        self.seen[:], self.note[REWARD:] = numbers, results

    def check(self) -> None:
        error, self.error = self.error, None
        if isinstance(error, Exception):
            raise HatterError(printable(f"{self._name} failed: {error}")) from error
        if error:
            raise error


def _new_physics(maker: Maker) -> GymPhysics:
    player = _Player(maker)
    call: Any = _Callback(player.play)
    call.player = player
    return GymPhysics(call, player.note, player.seen)


def _ranges(space: Any, maker: Maker) -> list[tuple[float, float, bool]]:
    """By variable: its lowest and highest values, and whether it is a whole number."""
    spaces = import_extra("gymnasium", "gym").spaces
    if isinstance(space, spaces.Discrete):
        return [(int(space.start), int(space.start + space.n) - 1, True)]
    if isinstance(space, spaces.Tuple | spaces.MultiDiscrete):
        return [each for at in range(len(space)) for each in _ranges(space[at], maker)]
    if isinstance(space, spaces.Box) and space.low.size <= MOST_VARIABLES:
        bounds = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
        return [(low, high, False) for low, high in bounds]
    raise HatterError(
        f"{maker.name} cannot be a level: its observation must be a whole number, a tuple, or "
        f"up to {MOST_VARIABLES} real numbers, and it is a {type(space).__name__} of shape "
        f"{space.shape}."
    )


def _probe(maker: Maker, width: int) -> tuple[Floats, Floats, Floats, int]:
    """Random play: its starts, its observations, its rewards, and how often it ended."""
    physics, rng = _new_physics(maker), np.random.default_rng(0)
    points, over = np.zeros((2, len(physics.seen))), True
    starts, seen, rewards, endings = [], [], [], 0
    for action in rng.integers(width, size=PROBE).tolist():
        if over:
            physics.begin(points, rng)
            starts.append(points[AFTER].copy())
        reward, ended = physics.advance(points, action, rng)
        physics.call.player.check()
        seen.append(points[AFTER].copy())
        rewards.append(reward)
        over, endings = ended or physics.is_stopped(), endings + ended
    return np.array(starts), np.array(starts + seen), np.array(rewards), endings


def _variable(
    name: str, bounds: tuple[float, float, bool], seen: Floats, usual: float, cells: int
) -> Variable:
    low, high, whole = bounds
    if whole:
        return Variable(name, low - 0.5, high + 0.5, int(high - low) + 1 if cells else 1, usual)
    margin = float(np.ptp(seen)) / 10 or 1.0
    low = low if low > -UNBOUNDED else float(seen.min()) - margin
    high = high if high < UNBOUNDED else float(seen.max()) + margin
    symbol = _SYMBOLS.get(name, "")
    return Variable(name, low, high if high > low else low + 1, cells or 1, usual, symbol)


def simulator_level(maker: Maker, env: Any, source: Source) -> Level:
    if not isinstance(env.action_space, import_extra("gymnasium", "gym").spaces.Discrete):
        raise HatterError(
            f"{maker.name} cannot be a level: its actions must be discrete, "
            f"and they are a {type(env.action_space).__name__}."
        )
    ranges, width = _ranges(env.observation_space, maker), int(env.action_space.n)
    if len(ranges) > MOST_VARIABLES:
        raise HatterError(
            f"{maker.name} has {len(ranges)} variables, and the limit is {MOST_VARIABLES}."
        )
    check_size(1, width, 0)
    names, actions, axes, picture = _words(maker, len(ranges), width)
    starts, seen, rewards, endings = _probe(maker, width)
    discrete, cells = all(whole for *_, whole in ranges), dict(zip(axes, MAP, strict=False))
    usual = starts[0] if discrete else np.median(starts, axis=0)
    variables = tuple(
        _variable(name, ranges[at], seen[:, at], float(usual[at]), discrete or cells.get(at, 0))
        for at, name in enumerate(names)
    )
    lasting = bool(endings and (rewards > 0).all())  # so an ending is a failure
    simulator = Simulator(
        variables,
        partial(_new_physics, maker),
        maker.name,
        discrete,
        repeatable=False,
        check=lambda physics: cast(GymPhysics, physics).call.player.check(),
    )
    gamma = GAMMA if source.gamma is None else source.gamma
    world = simulated_world(simulator, actions, gamma, maker.max_steps or 1_000)
    layout = SimulatedLayout(
        simulator,
        width,
        axes,
        target=maker.target,
        ends_in_a_fall=lasting,
        picture=picture,
    )
    about = "From Gymnasium, with no table: there is no exact answer, and no rewind."
    settings = {} if discrete else _settings(world, float(rewards.mean()) * lasting)
    return Level(maker.name, world, layout, source, description=about, settings=settings)


def _words(
    maker: Maker, count: int, width: int
) -> tuple[list[str], list[str], tuple[int, ...], str]:
    if maker.family in _FAMILIES:
        names, actions, axes, picture = _FAMILIES[maker.family]
        if (len(names.split()), len(actions.split())) == (count, width):
            return names.split(), actions.split(), axes, picture
    return [f"x{at + 1}" for at in range(count)], [*map(str, range(width))], (0, 1)[:count], ""


def _settings(world: World, pay: float) -> dict[str, Any]:
    """Fewer tiles and bumps along each of more variables. Where lasting pays, Q starts high."""
    count = world.n_variables

    def along(most: int, in_all: int) -> int:
        return max(2, min(most, int(in_all ** (1 / count) + 1e-9)))

    return {
        "features": "tiles",
        "tiles": along(9, 70_000) - 1,
        "bins": along(16, 10_000),
        "centres": along(6, 100),
        "regressor": "linear",
        "alpha": 0.3,
        "epsilon": 0.02,
        "initial_q": round(pay * world.horizon, 6),
        "lspi": {"features": "bins"},
        "fqi": {"features": "bins"},
    }
