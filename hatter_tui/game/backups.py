"""A learner's last backup: the steps whose rewards it used, and the estimate that closed them."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from hatter_tui.engine.run import Run
from hatter_tui.learners.agent import STATE
from hatter_tui.learners.learner import Future
from hatter_tui.text.numbers import counted
from hatter_tui.world.arrays import Ints
from hatter_tui.world.world import World

_TARGETS = {
    "best": ("max", "the best move in"),
    "next": ("a′", "its next move in"),
    "mean": ("mean", "its mean move in"),
    "state": ("V′", "the value of"),
}


Label: TypeAlias = tuple[int, int, str]  # a state, an action and a few characters


class Backup(NamedTuple):
    outcomes: Sequence[int] = ()  # real or imagined
    words: str = ""
    labels: tuple[Label, ...] = ()  # on what was updated, and on the estimate that it used
    counts: tuple[Label, ...] = ()  # of the futures that began with each action


def backup_of(run: Run, episode: Ints, futures: Sequence[Future]) -> Backup:
    """`episode` has the latest outcomes. A method that fits all its samples at once has none."""
    learner, world = run.learner, run.world
    if world.simulator:  # whose board draws the features of an update instead
        return Backup()
    if futures:
        return _of_futures(world, futures)
    # Where the last step waits for a′, the update was for those before it.
    steps = episode[: len(episode) - run.pending].tolist()
    if run.agent.report[STATE] < 0 or not steps or not learner.builtin:
        return Backup()
    steps = steps[-int(min(len(steps), learner.rewards(run.settings))) :]
    first, last = world.origin(steps[0]), int(world.next_state[steps[-1]])
    learning = f"{world.state_names[first[0]]} ({learner.estimates})"
    words = f"{learning} learns from {counted(len(steps), 'step')}"
    labels: list[Label] = [(*first, learner.estimates)]
    if last != world.end:
        sign, whose = _TARGETS[learner.target]
        best = int(run.agent.q[last].argmax())
        labels.insert(0, (last, run.position.last_action if run.pending else best, sign))
        words += f" and {whose} {world.state_names[last]} ({sign})"
    return Backup(steps, f"Backup: {words}", tuple(labels))


def _of_futures(world: World, futures: Sequence[Future]) -> Backup:
    """A tree whole, or else the first of the best action's futures."""
    counts = tuple((*world.origin(f.outcomes[0]), str(f.tries)) for f in futures if not f.depth)
    if whole := [each for each in futures if not each.tries]:
        return Backup(whole[0].outcomes, "Imagined: futures, each played out by itself", (), counts)
    branches = sorted(futures, key=lambda each: each.tries)  # so that the thickest lie on top
    outcomes = [each.outcomes[-1] for each in branches]
    return Backup(outcomes, "Imagined: the tree that it has just grown", (), counts)
