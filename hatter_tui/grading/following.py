"""Feeding a learner steps, and finding where its Q first parts from another's."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from hatter_tui.engine.run import Run, RunState
from hatter_tui.grading.steps import Check, Fed, world_for
from hatter_tui.jit import Compile
from hatter_tui.learners.learner import Learner, Settings
from hatter_tui.world import Floats

TOLERANCE = 1e-5
STRATA = 12  # of a first random number: enough to draw each of the world's pairs


class Method(NamedTuple):
    """A learner as it is held against a submission."""

    learner: Learner
    settings: Settings
    gamma: float | None = None  # in place of a check's
    scale: float = 1.0  # of the submission's Q, over its own

    def settings_for(self, check: Check) -> dict[str, Any]:
        wanted = {"alpha": check.alpha, "epsilon": check.epsilon, "initial_q": 0, **self.settings}
        return {name: value for name, value in wanted.items() if name in self.learner.settings}

    def new_run(self, check: Check) -> Run:
        world = world_for(check.gamma if self.gamma is None else self.gamma)
        return Run(world, self.learner, self.settings_for(check), compile=Compile.NEVER)


class Difference(NamedTuple):
    at: int  # the step
    expected: Floats
    got: Floats
    by_chance: bool  # `expected` is one of several that are right


def feed(run: Run, fed: Fed) -> None:
    """In the order that the loop has."""
    agent, step = run.agent, fed.step
    agent.visits[step.state, step.action] += 1
    with np.errstate(all="ignore"):
        run.rules.update(agent, step)
        if fed.is_last:
            run.rules.finish(agent, step)
            agent.episodes[0] += 1


def tables_of(method: Method, check: Check) -> list[Floats]:
    """Its Q after each step."""
    run, tables = method.new_run(check), []

    def feed_all() -> None:
        for fed in check.steps():
            feed(run, fed)
            tables.append(run.agent.q[:-1].copy())

    run.call(feed_all)
    return tables


def differs(one: Floats, other: Floats) -> Any:
    return ~(np.abs(one - other) <= TOLERANCE)


def first_difference(
    method: Method, check: Check, steps: Sequence[Fed], tables: Sequence[Floats]
) -> Difference | None:
    """A rule may update late, so long as it has caught up when the episode is over.

    Where the method draws a random number, any of its outcomes is right. Two of them may give the
    same Q and differ in memory, so the search goes back and tries the other.
    """
    run, failures, seen = method.new_run(check), list[tuple[int, Difference]](), set[Any]()

    def follows(at: int, before: RunState, suspect: Difference | None) -> bool:
        if at == len(steps):
            return True
        for after, by_chance in _outcomes(run, before, steps[at]):
            expected, earlier = (method.scale * each.arrays["q"][:-1] for each in (after, before))
            found, wrong = suspect, differs(expected, tables[at]).any()
            is_due = by_chance or steps[at].is_last
            if wrong and not found and (is_due or differs(earlier, tables[at]).any()):
                found = Difference(at, expected, tables[at], by_chance)
            if wrong and is_due and found:
                failures.append((at, found))
            elif (key := (at, _fingerprint(after))) not in seen:
                seen.add(key)
                if follows(at + 1, after, found if wrong else None):
                    return True
        return False

    if follows(0, run.state(variables=True), None):
        return None
    return max(failures, key=lambda each: each[0])[1]


def _outcomes(run: Run, before: RunState, fed: Fed) -> Iterator[tuple[RunState, bool]]:
    for words in _generator_states():
        run.restore(before._replace(rng=words))
        feed(run, fed)
        after = run.state(variables=True)
        by_chance = not np.array_equal(after.rng["state"]["state"], words["state"]["state"])
        yield after, by_chance
        if not by_chance:
            return


def _fingerprint(state: RunState) -> tuple[bytes, str]:
    arrays = (array for name, array in state.arrays.items() if name != "report")
    own = {name: value for name, value in state.variables.items() if not callable(value)}
    return b"".join(each.tobytes() for each in arrays), repr(own)


@cache
def _generator_states() -> list[dict[str, Any]]:
    """Their first numbers are spread evenly, and so are their second ones within each half."""
    found: dict[int, Any] = {}
    for seed in count():
        generator = np.random.Generator(np.random.SFC64(seed))
        words, (first, second) = generator.bit_generator.state, generator.random(2)
        stratum, within = divmod(first * STRATA, 1)
        if abs(within - 0.5) < 0.15 and abs(3 * second - stratum % 3 - 0.5) < 0.4:
            found.setdefault(int(stratum), words)
        if len(found) == STRATA:
            break
    return [found[7 * at % STRATA] for at in range(STRATA)]  # the halves take turns
