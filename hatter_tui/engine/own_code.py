"""A run's own copy of a student's code, and stepping it so that a failure loses nothing."""

from collections.abc import Callable
from typing import Any, Protocol

from hatter_tui.engine.experience import Log
from hatter_tui.engine.loop import NONE, Position, new_loops
from hatter_tui.jit import Kernel
from hatter_tui.learners.agent import Agent
from hatter_tui.learners.learner import Learner
from hatter_tui.learners.program import RuleError
from hatter_tui.world import Floats

Stepper = Callable[[bool, Log, Floats, int, int], int]


class Recoverable(Protocol):
    """What it needs of a `Run`."""

    agent: Agent
    position: Position
    kernel: Kernel[Any, Any]

    def state(self) -> Any: ...

    def recover(self, state: Any) -> None: ...


class OwnCode:
    def __init__(self, learner: Learner, seed: int) -> None:
        assert learner.for_run
        self.rules, self.script = learner.for_run(seed)
        self.loops = new_loops(self.rules)
        self._failure: tuple[Position, RuleError] | None = None  # of the step that comes next

    def holding(self, agent: Agent, memory: Any) -> Agent:
        """The agent, with this in place of the student's memory."""
        self.script.memory = memory
        return agent._replace(memory=agent.memory._replace(scratch=memory))

    def guarded(self, run: Recoverable, step: Stepper) -> Stepper:
        """If the rule fails, the steps before the failing one count, and the next call raises."""

        def attempt(compiled: bool, log: Log, results: Floats, steps: int, action: int) -> int:
            failure, self._failure = self._failure, None
            if failure and failure[0] == run.position and action == NONE:
                raise failure[1]
            # A call that cannot be stopped keeps what it was given, so that must not be the game's.
            before, draft = run.state(), Log._make(part.copy() for part in log)
            try:
                finished = step(compiled, draft, results, steps, action)
            except RuleError as error:
                sound = int(run.agent.visits.sum() - before.arrays["visits"].sum()) - 1
                run.recover(before)
                if compiled and error.stuck:
                    run.kernel.refusal = "once compiled, it got stuck."
                if sound > 0:
                    finished = attempt(compiled, log, results, sound, action)
                    self._failure = None if compiled else (run.position, error)
                    return finished
                if compiled:  # only the interpreter can name the line
                    return attempt(False, log, results, 1, action)
                raise
            for part, played in zip(log, draft, strict=True):
                part[:] = played
            return finished

        return attempt
