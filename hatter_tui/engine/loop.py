"""The one stepping loop, built around a learner's rule. It runs interpreted and compiled alike."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from hatter_tui.engine.experience import Experience, Log
from hatter_tui.jit import Kernel
from hatter_tui.learners.actors import YOURS
from hatter_tui.learners.agent import Agent, Step
from hatter_tui.learners.learner import Learner, Update
from hatter_tui.world import Floats
from hatter_tui.world.sampling import Dynamics, draw_start, draw_step, non_negative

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

    def plain(self) -> "Position":
        """With Python's own numbers, where the interpreter leaves NumPy's."""
        return Position(*(kind(value) for kind, value in zip(_KINDS, self, strict=True)))


_KINDS = tuple(Position.__annotations__.values())


class Loops(NamedTuple):
    play: Kernel[[Dynamics, Agent, Position, Log, Floats, int, int], tuple[Position, int]]
    replay: Kernel[[Agent, Experience, int, int], None]
    close: Update


@cache
def loops_for(learner: Learner, width: int) -> Loops:
    """Compiled code is particular to a table's width, so each width has kernels of its own."""
    return new_loops(learner)


def new_loops(learner: Learner) -> Loops:
    close, builtin = _closing(learner), learner.builtin
    play = Kernel(_playing(learner, close), builtin=builtin, uncompilable=learner.uncompilable)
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
        finish(agent, next_state, next_action)

    return close


def _playing(learner: Learner, close: Update) -> Callable[..., tuple[Position, int]]:
    update, choose, needs_next_action = learner.update, learner.choose, learner.needs_next_action

    def play(
        dynamics: Dynamics,
        agent: Agent,
        position: Position,
        log: Log,
        returns: Floats,
        budget: int,
        given_action: int,
    ) -> tuple[Position, int]:
        """Step until `budget` is spent or `returns` is full. Returns the episodes finished."""
        here, steps, length, total, midway, state, action, outcome, reward, why = position
        stop, finished, capacity = steps + budget, 0, len(log.outcome)
        slot = log.written[0] % capacity if capacity else 0
        while steps < stop and finished < len(returns):
            here = non_negative(here)
            chosen, why = choose(agent, here) if given_action == NONE else (given_action, YOURS)
            if needs_next_action and midway:
                update(agent, Step(state, action, reward, here, chosen, False))
            state, action, midway = here, non_negative(chosen), True
            agent.visits[state, action] += 1
            outcome, reward, here = draw_step(dynamics, state, action, agent.rng)
            if dynamics.setback[outcome]:
                agent.setbacks[state, action] += 1
            steps, length, total = steps + 1, length + 1, total + reward
            ended, cut = here == dynamics.end, length >= dynamics.max_steps
            step = Step(state, action, reward, here, 0, ended)
            if not needs_next_action:
                update(agent, step)
            if capacity:
                log.outcome[slot], log.reward[slot] = outcome, reward
                log.cut[slot] = cut and not ended
                log.seen[outcome] += 1
                slot = slot + 1 if slot + 1 < capacity else 0
            if ended or cut:
                close(agent, step)
                returns[finished] = total
                finished += 1
                agent.episodes[0] += 1
                here, length, total, midway = draw_start(dynamics, agent.rng), 0, 0.0, False
        log.written[0] += steps - position.steps
        position = Position(here, steps, length, total, midway, state, action, outcome, reward, why)
        return position, finished

    return play


def _replaying(learner: Learner, close: Update) -> Callable[..., None]:
    update, needs_next_action = learner.update, learner.needs_next_action

    def replay(agent: Agent, past: Experience, start: int, stop: int) -> None:
        """Learn from steps already played. The last of them must be an ending or a cut."""
        for i in range(start, stop):
            state, action, next_state = past.state[i], past.action[i], past.next_state[i]
            ended = next_state == len(agent.q) - 1
            over = ended or past.cut[i]
            next_action = 0 if over else past.action[i + 1]
            step = Step(state, action, past.reward[i], next_state, next_action, ended)
            agent.visits[state, action] += 1
            if not (needs_next_action and over):
                update(agent, step)
            if over:
                close(agent, step)

    return replay
