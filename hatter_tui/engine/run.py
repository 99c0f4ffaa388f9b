"""`Run`: one learner in one world, from one seed."""

import copy
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import numpy as np

from hatter_tui.engine.agent_setup import (
    arrays_of,
    counts_of,
    feature_settings,
    looking_at,
    new_agent,
    retuned,
    same_shapes,
    take_initial_q,
    take_q,
)
from hatter_tui.engine.experience import Experience, Log, new_log
from hatter_tui.engine.knowledge import Knowledge, Reader
from hatter_tui.engine.loop import NONE, NUMBER_TYPES, Position, loops_for
from hatter_tui.engine.own_code import OwnCode
from hatter_tui.engine.refitting import Refitter
from hatter_tui.errors import HatterError
from hatter_tui.jit import Compile, layout_of
from hatter_tui.learners import actors
from hatter_tui.learners.agent import STATE, Agent, Step
from hatter_tui.learners.approximators import Linear
from hatter_tui.learners.features import LinearQ, active_at
from hatter_tui.learners.learner import Future, Learner, Mark, Settings, Timing
from hatter_tui.learners.own_memory import filled_from, packed, unpacked
from hatter_tui.learners.policies import Policy
from hatter_tui.learners.program import RuleError
from hatter_tui.learners.registry import check_suited, checked, find_learner
from hatter_tui.world import Floats, Ints, World
from hatter_tui.world.simulated import Simulation, new_dynamics
from hatter_tui.world.simulator import AFTER, BEFORE

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit

FOR_EVER = 2**62
MOST_RETURNS = 65_536  # from one slice
HEAVY = 30_000  # table updates that take longer to interpret than the compiler takes to load

T = TypeVar("T")
Advance = Callable[[int, int], Floats]


class RunState(NamedTuple):
    """All that a run needs to go on exactly as it would have."""

    settings: dict[str, Any]
    position: Position
    rng: dict[str, Any]
    arrays: dict[str, np.ndarray[Any, Any]]
    variables: dict[str, Any]  # the memory and the globals of a student's rule


class Run:
    """Its course depends on the seed and the settings alone, never on how it is cut into slices."""

    agent: Agent
    linear: Linear | None  # its approximator, if it has features

    def __init__(
        self,
        world: World,
        learner: Learner | str,
        settings: Settings | None = None,
        seed: int = 0,
        *,
        policy: Policy | None = None,
        compile: Compile = Compile.WHEN_WORTH_IT,
    ) -> None:
        """A `policy` is made for the world as it stands, so that is how it finds it."""
        self.learner, self.seed, self.compile = find_learner(learner), seed, compile
        self._variants = world.variants if policy is None else None
        self._world = world = world.at(seed) if self._variants else world  # that `dynamics` plays
        check_suited(self.learner, world)
        self.settings = checked(self.learner, settings or {})
        self.dynamics = new_dynamics(world)
        self.refitter = Refitter(world, self.learner) if self.learner.fit else None
        self._own = OwnCode(self.learner, seed) if self.learner.for_run else None
        self._unread_memory = b""  # from a save, while its rule is not loaded
        self.position = Position(0)
        self._take_agent(new_agent(world, self.rules, self.settings, seed, policy))
        self.restart()
        self.lengths: Floats = np.zeros(0)  # of the episodes of the last slice
        # V after each of those. It is kept if this is given a column for each state.
        self.estimates: Floats = np.zeros((0, 0))
        self._no_log = new_log(world, 0)
        self._pace: dict[bool, float] = {}  # steps a second, compiled and not

    @property
    def world(self) -> World:
        """As it is now, for this seed."""
        return self._world.at(self.seed, self.steps) if self._changes_at else self._world

    @property
    def rules(self) -> Learner:
        """Its learner, or this run's own copy of a student's."""
        return self._own.rules if self._own else self.learner

    @property
    def _changes_at(self) -> Sequence[int]:
        return self._variants.steps if self._variants else ()

    @property
    def steps(self) -> int:
        return self.position.steps

    @property
    def episodes(self) -> int:
        return int(self.agent.episodes[0])

    @property
    def pending(self) -> bool:
        """Whether the last step's update is waiting for a′."""
        return self.learner.needs_next_action and self.position.open

    @property
    def refusal(self) -> str:
        """Why a student's rule is slow, if it is."""
        words = "It could not be compiled, so it ran interpreted"
        return f"{words}: {self.kernel.refusal}" if self.kernel.refusal else ""

    @property
    def effort(self) -> int:
        """Roughly, the table updates or imagined steps behind one real step."""
        return 1 + self.learner.extra_work(self.settings)

    def advance(
        self,
        steps: int = FOR_EVER,
        episodes: int = FOR_EVER,
        *,
        seconds: float = 0.05,
        action: int = NONE,
        log: Log | None = None,
        max_steps: int | None = None,
    ) -> Floats:
        """One slice: at most so many steps or episodes, in about `seconds`. Gives its returns.

        `max_steps` cuts an episode sooner than the world would.
        """
        if action != NONE and not 0 <= action < self.world.n_actions[self.position.state]:
            raise HatterError(f"There is no action number {action} in this state.")
        steps = min(steps, self._follow_changes())
        log, limit = log or self._no_log, min(max_steps or FOR_EVER, self.world.max_steps)
        if limit != self.dynamics.max_steps:
            self.dynamics = self.dynamics._replace(max_steps=limit)
        job = min(steps, episodes * min(self.world.max_steps, 20)) * self.effort
        mode = self.compile.waiting if self.effort > HEAVY and action == NONE else self.compile
        compiled = self.kernel.engage(mode, self._arguments(log), job > HEAVY)
        guess = (1e6 if compiled else 1e3) / self.effort
        paced = max(1, int(seconds * self._pace.get(compiled, guess)))
        budget = max(1, min(steps, paced))
        if self.refitter:
            budget = min(budget, self.refitter.steps_to_next(self.steps))
        results = np.empty((min(episodes, budget, MOST_RETURNS), 2 + self.estimates.shape[1]))
        before, began = self.steps, time.perf_counter()
        self.forget_report()
        step = self._own.guarded(self, self._step) if self._own else self._step
        finished = step(compiled, log, results, budget, action)
        # A slice cut short is mostly overhead, and says little about the pace.
        if (taken := self.steps - before) == paced or taken * self.effort > 1000:
            self._pace[compiled] = taken / max(time.perf_counter() - began, 1e-6)
        if self.refitter and not self.refitter.steps_to_next(self.steps):
            self.refitter.refit(self.agent, self.settings, self.steps)
        self.lengths, self.estimates = results[:finished, 1], results[:finished, 2:]
        return results[:finished, 0]

    def scores(self, returns: Floats) -> Floats:
        """The episodes of the last slice, as they are scored."""
        return self.lengths if self.world.scored_by_steps else returns

    def slices(
        self, steps: int | None, episodes: int | None, advance: Advance | None = None
    ) -> Iterator[Floats]:
        """Go on for so many more steps or episodes, yielding the returns of each slice."""
        if steps is None and episodes is None:
            raise HatterError("Say for how many steps or episodes.")
        last_step = self.steps + (FOR_EVER if steps is None else steps)
        last_episode = self.episodes + (FOR_EVER if episodes is None else episodes)
        while self.steps < last_step and self.episodes < last_episode:
            yield (advance or self.advance)(last_step - self.steps, last_episode - self.episodes)

    def play(
        self, steps: int | None = None, episodes: int | None = None, advance: Advance | None = None
    ) -> Floats:
        """Go on for so many more steps or episodes. Gives the return of each episode finished."""
        return np.concatenate([np.zeros(0), *self.slices(steps, episodes, advance)])

    def replay(self, past: Experience) -> None:
        """Learn from steps played by anyone. They count as visits, not as its own steps."""
        if len(past.state):
            self.learn_from(past)
            wrong = self.world.is_setback(past.state, past.action, past.next_state)
            np.add.at(self.agent.setbacks, (past.state[wrong], past.action[wrong]), 1)

    def learn_from(self, past: Experience) -> None:
        """The updates of `replay` alone, for going over the same steps many times."""
        self.break_off()
        past = past.checked(self.world)
        steps, points = Experience(*past), past.points
        kernel, effort = self._shared.replay, self.effort
        size, stride = len(past.state), max(1, 1_000_000 // effort)
        compiled = self.learner.builtin and kernel.engage(
            self.compile.waiting, (self.agent, steps, points, 0, 0), size * effort > HEAVY
        )
        for start in range(0, size, stride):
            arguments = self.agent, steps, points, start, min(size, start + stride)
            self.call(partial(kernel.call, compiled, self._loops.replay, arguments))
        self.stand_at(self.position)
        if self.refitter:
            self.refitter.refit(self.agent, self.settings, self.steps)

    def break_off(self) -> None:
        """Let the learner settle what it has in hand, as at a cut. The episode itself goes on."""
        if (at := self.position).open:
            row, last_row = self.agent.approximator.rows_of(at.state, at.last_state)
            last = Step(last_row, at.last_action, at.last_reward, row, 0, False)
            self.position = at._replace(open=False)  # first, or a broken rule could never be left
            self.call(partial(np.errstate(all="ignore")(self._loops.close), self.agent, last))

    def restart(self) -> None:
        """Abandon the episode for a new one."""
        self.break_off()
        self._follow_changes()
        state = self.dynamics.draw_start(self.agent.rng)
        self._check_simulator()
        self.stand_at(Position(state, point=self._point(AFTER)))

    def stand_at(self, position: Position) -> None:
        """Go on from a place that it has not come to itself. Its count of steps stays its own."""
        self.break_off()
        self.position = position._replace(steps=self.steps, open=False)
        points = np.array([position.point])
        with np.errstate(all="ignore"):
            self.agent.approximator.observe(self.agent.q, position.state, points, 0)

    def configure(self, changes: Settings) -> None:
        """Change settings, keeping what was learned. A new `initial_q` goes to untried pairs."""
        settings = checked(self.learner, {**self.settings, **changes})
        if self._holds_q_otherwise(settings):
            self._change_features(settings)
            return
        memory = self.rules.memory(self.world, settings)
        if not same_shapes(self.agent.memory, memory):
            self.break_off()
        agent = retuned(self.agent, self.learner, settings, memory)
        if settings.get("initial_q") != self.settings.get("initial_q"):
            take_initial_q(agent, self.world, self.rules, self.settings, settings)
        self.agent, self.settings, self._pace = agent, settings, {}

    def _holds_q_otherwise(self, settings: Settings) -> bool:
        """Where there can be a table, an offline method's features are only its fit's."""
        own = self.world.is_continuous or not self.refitter
        return own and feature_settings(settings) != feature_settings(self.settings)

    def _change_features(self, settings: dict[str, Any]) -> None:
        """The new ones begin as near to the old Q as they can come."""
        agent = new_agent(self.world, self.rules, settings, self.seed, None)
        self.break_off()
        old, known = self.agent, self.knowledge(fresh=False)
        kept = arrays_of(old) if self.refitter else counts_of(old)  # its samples, too
        for name, array in arrays_of(agent).items():
            if name in kept and not name.startswith("linear."):
                array[...] = kept[name]
        self._take_agent(agent._replace(rng=old.rng))
        self.settings, self._pace = settings, {}
        self.stand_at(self.position)
        if self.refitter:
            self.refitter.refit(self.agent, settings, self.steps)
        else:
            take_q(self.agent, self.world, known.q, known.tried)

    def forget_report(self) -> None:
        self.agent.report[STATE] = NONE

    def warm_up(self) -> None:
        """Start on the compiler now, so that it is ready when speed is asked for."""
        if self.linear:
            active_at(self.linear.features, self.world.coordinates[:0], self.compile)
        self.kernel.engage(self.compile, self._arguments(self._no_log), heavy=True)

    def knowledge(self, states: Ints | slice | None = None, *, fresh: bool = True) -> Knowledge:
        """What it knows of some states, or all. See `fit` for `fresh`."""
        rows = slice(self.world.n_states) if states is None else states
        return self.reader.knowledge(self.agent, self.settings, self.fit(fresh=fresh), rows)

    def weighted(self, *, fresh: bool = True) -> LinearQ | None:
        """Its Q as features and weights, if it has those. They are not copied."""
        if (fit := self.fit(fresh=fresh)) and fit.held:
            return fit.held
        return self.linear and LinearQ(self.linear.features, self.linear.weights)

    def greedy_policy(self, *, fresh: bool = True) -> Policy:
        """A copy. Where states are continuous, no table by cell would be the same policy."""
        held = self.weighted(fresh=fresh) if self.world.is_continuous else None
        return copy.deepcopy(held) if held else self.knowledge(fresh=fresh).policy

    def fit(self, *, fresh: bool = True) -> "Fit | None":
        """An offline method's fit: a `fresh` one on all its samples, or else the latest made."""
        if self.refitter is None:
            return None
        return self.refitter.report(self.agent, self.settings) if fresh else self.refitter.latest

    def probabilities(self, state: int, point: Sequence[float] = ()) -> Floats:
        """The actor's π(a|s): at a point, or by default the state's own. It spends no chance."""
        agent, row = looking_at(self.agent, self.world, state, point)
        count = self.world.n_actions[state]
        if self.learner.chooses_itself:  # so all that can be said is what it has done
            return np.asarray(agent.visits[state, :count] / max(1, agent.visits[state].sum()))
        untried = agent.updates[state, :count] == 0
        if self.refitter and untried.any() and not self.linear:
            return np.asarray(untried / untried.sum())
        if self.learner.timing is Timing.PLANNING:  # it explores only in its imagination
            agent = agent._replace(exploration=agent.alpha)
        with np.errstate(all="ignore"):
            actors.policy(agent, row)
        return np.nan_to_num(agent.pi[:count])

    def marks(self) -> tuple[str, list[Mark]]:
        """A word for the pairs that it holds (traces, a window, what it imagined), and those."""
        memory = self.agent.memory
        return memory.marks() if hasattr(memory, "marks") and not self.linear else ("", [])

    def futures(self) -> list[Future]:
        """What a planner imagined before its last move. Not to be called while it plays."""
        memory, at = self.agent.memory, self.position
        planned = hasattr(memory, "futures") and at.last_why == actors.PLANNED
        return memory.futures(self.world, at.last_state) if planned else []

    def tables(self) -> dict[str, Floats]:
        """Its other estimates by name, a row for each state: V and H, Q1 and Q2, futures."""
        return self.agent.memory.tables() if hasattr(self.agent.memory, "tables") else {}

    def state(self, *, copy: bool = True, variables: bool = False) -> RunState:
        arrays = arrays_of(self.agent) | (self.refitter.arrays() if self.refitter else {})
        copies = {name: array.copy() if copy else array for name, array in arrays.items()}
        own = self._own.script.variables(variables) if self._own and copy else {}
        rng = dict(self.agent.rng.bit_generator.state)
        return RunState(self.settings, self.position, rng, copies, own)

    def restore(self, state: RunState) -> None:
        """Go back, or on, to a state that this run or one like it was in."""
        if self._holds_q_otherwise(state.settings):
            self._take_agent(new_agent(self.world, self.rules, state.settings, self.seed, None))
            self.settings, self._pace = state.settings, {}
        elif state.settings != self.settings:
            memory = self.rules.memory(self.world, state.settings)
            self.agent = retuned(self.agent, self.learner, state.settings, memory)
            self.settings, self._pace = state.settings, {}
        for name, array in self.state(copy=False).arrays.items():
            array[...] = state.arrays[name]
        self.position, self.agent.rng.bit_generator.state = state.position, state.rng
        if self.linear:
            self.linear.restore(self.agent.q)
        if self.refitter:
            self.refitter.forget()
        if own := self._own:
            own.script.restore(state.variables)
            self.agent = own.holding(self.agent, own.script.memory)

    def recover(self, state: RunState) -> None:
        """As `restore`, into new arrays."""
        self._take_agent(new_agent(self.world, self.rules, self.settings, self.seed, None))
        self.restore(state)

    def saved_memory(self) -> bytes:
        """That of a student's learner."""
        return packed(self._own.script.memory) if self._own else self._unread_memory

    def load_memory(self, saved: bytes) -> None:
        parts, self._unread_memory = unpacked(saved), saved
        if own := self._own:
            self.agent = own.holding(self.agent, filled_from(own.script.memory, parts))

    def reload(self, learner: Learner, settings: Settings) -> None:
        """Go on with an edited file. Q is kept, and so is each part of its memory that fits."""
        assert self._own
        own, settings = OwnCode(learner, self.seed), checked(learner, settings)
        with suppress(RuleError):  # the edit may be what mends it
            self.break_off()
        own.script.memory = self._own.script.memory
        agent = retuned(self.agent, own.rules, settings, own.rules.memory(self.world, settings))
        self.learner, self._own, self.settings, self._pace = learner, own, settings, {}
        self._take_agent(agent)

    def _take_agent(self, agent: Agent) -> None:
        self.agent, self.linear = agent, None
        if isinstance(agent.approximator, Linear):
            self.linear = agent.approximator
        self._shared = loops_for(self.learner, layout_of((self.dynamics, agent)))
        self._loops, self.kernel = self._own.loops if self._own else self._shared, self._shared.play
        if self._own:
            self.kernel.uncompilable = self.learner.uncompilable or self._own.script.uncompilable
        self.reader = Reader(self.world, self.learner)

    def _follow_changes(self) -> int:
        """Play the world as it is now. Gives the steps until it next changes."""
        if (world := self.world) is not self._world:
            self._world, self.dynamics = world, new_dynamics(world)
            memory = self.rules.memory(world, self.settings)  # a planner's has the rules in it
            self.agent = retuned(self.agent, self.learner, self.settings, memory)
        return next((at - self.steps for at in self._changes_at if at > self.steps), FOR_EVER)

    def _point(self, which: int) -> tuple[float, ...]:
        return tuple(self.dynamics.points[which].tolist())

    def _check_simulator(self) -> None:
        if self.world.simulator:
            self.world.simulator.check(cast(Simulation, self.dynamics).physics)

    def _arguments(
        self, log: Log, results: Floats | None = None, steps: int = 0, action: int = NONE
    ) -> tuple[Any, ...]:
        """Of the loop. With no `results` they serve only to compile it."""
        numbers = self.position[: len(NUMBER_TYPES)]
        results = np.zeros((0, 2)) if results is None else results
        return self.dynamics, self.agent, numbers, log, results, steps, action

    def _step(self, compiled: bool, log: Log, results: Floats, steps: int, action: int) -> int:
        self.dynamics.points[AFTER] = self.position.point
        arguments = self._arguments(log, results, steps, action)
        call = partial(self.kernel.call, compiled, self._loops.play, arguments)
        numbers, finished = self.call(call, compiled)
        plain = (kind(each) for kind, each in zip(NUMBER_TYPES, numbers, strict=True))
        self.position = Position._make((*plain, self._point(AFTER), self._point(BEFORE)))
        self._check_simulator()
        return int(finished)

    def call(self, job: Callable[[], T], compiled: bool = False) -> T:
        """Run what calls its `rules`, which for a student's needs watching."""
        if self._own is None:
            return job()
        return self._own.script.call(job, self.agent.updates.sum, compiled=compiled)
