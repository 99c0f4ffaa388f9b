"""The one stepping loop, built around a learner's rule. It runs interpreted and compiled alike."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeAlias, get_args

from hatter_tui.engine.experience import Experience, Log
from hatter_tui.jit import Kernel
from hatter_tui.learners.actors import YOURS
from hatter_tui.learners.agent import Agent, Step
from hatter_tui.learners.learner import Learner, Update
from hatter_tui.world import Floats, World
from hatter_tui.world.sampling import Dynamics, non_negative
from hatter_tui.world.simulated import Simulation
from hatter_tui.world.simulator import AFTER, BEFORE

NONE = -1  # in place of an action or an outcome


class Position(NamedTuple):
    """Where a run stands, and the step that brought it there."""

    state: int
    steps: int = 0
    episode_steps: int = 0
    episode_return: float = 0.0
    open: bool = False  # the learner has seen steps of this episode, and not yet closed it
    last_state: int = 0
    last_action: int = 0
    last_outcome: int = NONE
    last_reward: float = 0.0
    last_why: int = YOURS
    # In a simulated world: where it stands, and where it took its last step from.
    point: tuple[float, ...] = ()
    last_point: tuple[float, ...] = ()

    def score(self, world: World) -> float:
        """Of the episode so far."""
        return self.episode_steps if world.scored_by_steps else self.episode_return


# A position without its points, as the loop takes and gives it, with the kind of each number.
Numbers: TypeAlias = tuple[int, int, int, float, bool, int, int, int, float, int]
NUMBER_TYPES = get_args(Numbers)


class Loops(NamedTuple):
    play: Kernel[
        [Dynamics | Simulation, Agent, Numbers, Log, Floats, int, int], tuple[Numbers, int]
    ]
    replay: Kernel[[Agent, Experience, Floats, int, int], None]
    close: Update


@cache
def loops_for(learner: Learner, layout: object) -> Loops:
    """Compiled code is particular to a table's width, the features and the kind of dynamics."""
    return new_loops(learner)


def new_loops(learner: Learner) -> Loops:
    close, builtin = _closing(learner), learner.builtin
    play = Kernel(
        _playing(learner, close),
        builtin=builtin,
        uncompilable=learner.uncompilable,
        explain=learner.refusal,
    )
    return Loops(play, Kernel(_replaying(learner, close), builtin=builtin), close)


def _closing(learner: Learner) -> Update:
    update, choose, finish = learner.update, learner.choose, learner.finish
    needs_next_action = learner.needs_next_action

    def close(agent: Agent, last: Step) -> None:
        """Close an episode. A cut is not an ending: a′ is drawn for it, and not played."""
        state, action, reward, next_state, next_action, ended = last
        if needs_next_action:
            next_action = 0 if ended else choose(agent, next_state)[0]
            update(agent, Step(state, action, reward, next_state, next_action, ended))
        finish(agent, Step(state, action, reward, next_state, next_action, ended))

    return close


def note_episode(results: Floats, row: int, total: float, length: int, q: Floats) -> None:
    """Its return, its length, and in any further columns a predictor's estimates of V."""
    results[row, 0], results[row, 1] = total, length
    for column in range(2, results.shape[1]):
        results[row, column] = q[column - 2, 0]


def _playing(learner: Learner, close: Update) -> Callable[..., tuple[Numbers, int]]:
    update, choose, needs_next_action = learner.update, learner.choose, learner.needs_next_action

    def play(
        dynamics: Dynamics | Simulation,
        agent: Agent,
        position: Numbers,
        log: Log,
        results: Floats,
        budget: int,
        given_action: int,
    ) -> tuple[Numbers, int]:
        """Step until `budget` is spent or `results` is full. Returns the episodes finished.

        `results` has a row for each of them.
        """
        here, steps, length, total, midway, state, action, outcome, reward, why = position
        stop, finished, capacity = steps + budget, 0, len(log.outcome)
        slot = log.written[0] % capacity if capacity else 0
        row, last_row = agent.approximator.rows_of(here, state)
        last_row, action, slot = non_negative(last_row), non_negative(action), non_negative(slot)
        while steps < stop and finished < len(results):
            here, row = non_negative(here), non_negative(row)
            chosen, why = choose(agent, row) if given_action == NONE else (given_action, YOURS)
            if needs_next_action and midway:
                update(agent, Step(last_row, action, reward, row, non_negative(chosen), False))
            state, last_row, action, midway = here, row, non_negative(chosen), True
            agent.visits[state, action] += 1
            outcome, reward, here = dynamics.draw_step(state, action, agent.rng)
            if dynamics.is_setback(outcome):
                agent.setbacks[state, action] += 1
            row = agent.approximator.observe(agent.q, here, dynamics.points, AFTER)
            steps, length, total = steps + 1, length + 1, total + reward
            ended, cut = here == dynamics.end, dynamics.is_cut(length)
            step = Step(last_row, action, reward, row, 0, ended)
            if not needs_next_action:
                update(agent, step)
            if capacity:
                log.write(slot, outcome, reward, cut and not ended)
                dynamics.copy_points(log.points, slot)
                slot = slot + 1 if slot + 1 < capacity else 0
            if ended or cut:
                close(agent, step)
                note_episode(results, finished, total, length, agent.q)
                finished, agent.episodes[0] = finished + 1, agent.episodes[0] + 1
                here, length, total, midway = dynamics.draw_start(agent.rng), 0, 0.0, False
                row = agent.approximator.observe(agent.q, here, dynamics.points, AFTER)
        log.written[0] += steps - position[1]
        return (here, steps, length, total, midway, state, action, outcome, reward, why), finished

    return play


def _replaying(learner: Learner, close: Update) -> Callable[..., None]:
    update, needs_next_action = learner.update, learner.needs_next_action

    def replay(agent: Agent, past: Experience, points: Floats, start: int, stop: int) -> None:
        """Learn from steps already played. The last of them must be an ending or a cut."""
        held = agent.approximator
        for i in range(start, stop):
            state, action, next_state = past.state[i], past.action[i], past.next_state[i]
            ended = next_state == len(agent.visits) - 1
            over = ended or past.cut[i]
            if i == 0 or past.cut[i - 1]:
                held.observe(agent.q, state, points[i], BEFORE)
            row = held.rows_of(state, state)[0]
            next_row = held.observe(agent.q, next_state, points[i], AFTER)
            next_action = 0 if over else past.action[i + 1]
            step = Step(row, action, past.reward[i], next_row, next_action, ended)
            agent.visits[state, action] += 1
            if not (needs_next_action and over):
                update(agent, step)
            if over:
                close(agent, step)

    return replay
