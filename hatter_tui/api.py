"""Hatter from Python: what the commands do, as functions. Settings are keyword arguments."""

from collections.abc import Callable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np

from hatter_tui.engine.experience import Experience
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.experiments import collecting, comparison, fitting, judging, logs, prediction
from hatter_tui.experiments.entrants import Entrant, read_entrants
from hatter_tui.experiments.experience_csv import read_experience, write_experience
from hatter_tui.experiments.seeds import Budget, SeedBatch
from hatter_tui.experiments.training import train_run
from hatter_tui.figures import results
from hatter_tui.game.game import Game
from hatter_tui.game.policies import policy_named
from hatter_tui.game.saves.reading import load_game
from hatter_tui.game.saves.writing import save_game
from hatter_tui.grading.grader import grade
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.offline.fit import Fit
from hatter_tui.learners.own_planner import Planner
from hatter_tui.learners.own_rule import AnyLearner, as_learner, load_rule
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.prediction import find_predictor
from hatter_tui.learners.registry import resolve
from hatter_tui.levels.from_world import level_from_world
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import AnyLevel, as_level, load_level
from hatter_tui.solvers import evaluation, exact
from hatter_tui.world import Floats, World
from hatter_tui.world.build import world_from_arrays, world_from_table
from hatter_tui.world.matrices import world_from_matrices

__all__ = [
    "Experience",
    "Game",
    "HatterError",
    "Level",
    "World",
    "collect",
    "compare",
    "evaluate",
    "fit",
    "grade",
    "judge",
    "level_from_world",
    "load_game",
    "load_level",
    "load_rule",
    "play",
    "predict",
    "read_experience",
    "save_game",
    "solve",
    "train",
    "world_from_arrays",
    "world_from_matrices",
    "world_from_table",
    "write_experience",
]

AnyPolicy: TypeAlias = Floats | str | Path


def play(
    level: AnyLevel, learner: AnyLearner | None = None, *, seed: int = 0, **settings: Any
) -> Game:
    """Opens the app, which needs a terminal. Gives the game as it was left."""
    from hatter_tui.ui import app  # slow to import

    game = Game(level, learner, _named(settings), _seeds(seed, 1)[0], Compile.IN_BACKGROUND)
    app.run_app(app.HatterApp(game, own_rules=[game.run.learner]))
    return game


def solve(level: AnyLevel, method: str | Path | Callable[..., Any] | None = None) -> results.Solved:
    """`method` may be your own planner: its function, or the `Path` of its file."""
    world = (level := as_level(level)).world
    if method is None or isinstance(method, str):
        return results.Solved(**vars(exact.solve(world, method)), level=level)
    return results.Solved(**vars(Planner(method).solve(world)), level=level)


def evaluate(level: AnyLevel, policy: AnyPolicy = "random") -> Floats:
    """The exact V of a policy: "random", "optimal", a save, or a row of probabilities a state."""
    world = as_level(level).world
    return evaluation.evaluate(world, _table(policy, world))


def predict(
    level: AnyLevel,
    method: str = "td0",
    policy: AnyPolicy = "random",
    *,
    episodes: int,
    runs: int = 1,
    seed: int = 0,
    **settings: Any,
) -> results.Predicted:
    """V as `mc`, `td0` or `n-step-td` estimates it, and its error over time."""
    level, learner = as_level(level), find_predictor(method)
    world = level.world
    entrant = Entrant(learner.name, learner, resolve(learner, _named(settings)))
    followed = _table(policy, world)
    truth = evaluation.evaluate(world, followed)
    batch = SeedBatch(
        world, entrant, Budget(episodes=_some(episodes)), _seeds(seed, runs), followed
    )
    return results.Predicted(**vars(prediction.predict(batch, truth)), level=level, exact=truth)


def train(
    level: AnyLevel,
    learner: AnyLearner = "q-learning",
    *,
    episodes: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> results.Learned:
    level, learner = as_level(level), as_learner(learner)
    chosen = resolve(learner, _named(settings), level.settings)
    run = Run(level.world, learner, chosen, _seeds(seed, 1)[0])
    trained = train_run(run, Budget(steps, episodes))
    return results.Learned(**vars(trained), level=level, label=learner.name)


def compare(
    level: AnyLevel,
    learners: AnyLearner | Sequence[AnyLearner],
    *,
    episodes: int | None = None,
    steps: int | None = None,
    measure: str | Sequence[str] = (),
    first: int | None = None,
    runs: int = 100,
    seed: int = 0,
    **settings: Any,
) -> results.Compared:
    """Learners are written as for `hatter compare`. A setting that is a list makes a sweep."""
    level = as_level(level)
    given = [learners] if isinstance(learners, str | Learner) or callable(learners) else learners
    specs = [each if isinstance(each, str) else as_learner(each) for each in given]
    entrants = read_entrants(specs, _named(settings), level.settings)
    episodes, steps, first = (None if n is None else _some(n) for n in (episodes, steps, first))
    seeds, measures = _seeds(seed, runs), [measure] if isinstance(measure, str) else measure
    plan = comparison.plan_for(level, seeds, episodes, steps, measures, whole=True, first=first)
    return results.Compared(plan, comparison.compare(plan, entrants))


def collect(
    level: AnyLevel,
    steps: int | None = None,
    policy: AnyPolicy = "random",
    seed: int = 0,
    *,
    episodes: int | None = None,
) -> Experience:
    """For so many steps or episodes, whichever comes first."""
    world = as_level(level).world
    budget = Budget(*(None if each is None else _some(each) for each in (steps, episodes)))
    chunks = collecting.collect(world, _policy(policy, world), budget, _seeds(seed, 1)[0])
    return Experience.joined(chunks)


def judge(level: AnyLevel, policy: AnyPolicy | Fit = "random") -> judging.Judgement:
    """What a policy, or a fit's greedy one, is worth. A simulator's is an `estimate`."""
    world = as_level(level).world
    if isinstance(policy, Fit):
        return fitting.judge_fit(world, policy)
    return judging.judge(world, _policy(policy, world))


def fit(
    level: AnyLevel | None,
    experience: Experience | str | Path | None = None,
    learner: str = "lspi",
    *,
    gamma: float | None = None,
    **settings: Any,
) -> Fit:
    """A CSV file needs no level: `fit("log.csv", gamma=0.9)` gives a `LogFit`.

    For `fqi`, `regressor` may be any scikit-learn regressor.
    """
    if level is None or experience is None:
        log = logs.read_log(experience if level is None else level, gamma)
        return logs.fit_log(log, learner, _named(settings))
    if gamma is not None and isinstance(level, Level | World):
        raise HatterError("A level that is built already has its own gamma.")
    level = as_level(level) if isinstance(level, Level | World) else load_level(level, gamma)
    if isinstance(experience, str | Path):
        experience = read_experience(experience, level)
    found = fitting.fit(level, experience, learner, _named(settings))
    return results.Fitted(**vars(found), level=level)


def _policy(policy: AnyPolicy, world: World) -> Policy:
    if isinstance(policy, str | Path):
        return policy_named(str(policy), world)
    try:
        given = np.asarray(policy, np.float64)
    except (TypeError, ValueError):
        where = "A solution's is its .policy, and a run's its .knowledge.policy."
        raise HatterError(f"A policy is a name, a save or an array. {where}") from None
    if given.shape != world.real.shape:
        raise HatterError(f"A policy here has the shape {world.real.shape}, not {given.shape}.")
    if (given < 0).any() or given[~world.real].any() or not np.allclose(given.sum(axis=1), 1):
        raise HatterError("Each row of a policy must share 1 among the actions that its state has.")
    return given


def _table(policy: AnyPolicy, world: World) -> Floats:
    world.need_table("An exact value")
    return cast(Floats, _policy(policy, world))


def _seeds(seed: int, runs: int) -> range:
    if seed < 0:
        raise HatterError(f"A seed must be 0 or more, not {seed}.")
    return range(seed, seed + _some(runs))


def _some(count: int) -> int:
    if not isinstance(count, Integral) or count < 1:
        raise HatterError(
            f"A number of runs, episodes or steps must be whole, and 1 or more, not {count}."
        )
    return count


def _named(settings: dict[str, Any]) -> dict[str, Any]:
    """`lambda_` stands for `lambda`, which is a word of Python's."""
    if "gamma" in settings:
        raise HatterError("gamma belongs to the level. Give load_level(name, gamma=...) as that.")
    return {name.rstrip("_"): value for name, value in settings.items()}
