"""The description of a method, from which the picker, the forms, the flags and the loop come."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np

from hatter_tui.files import Stamp
from hatter_tui.learners import actors
from hatter_tui.learners.agent import Agent, Step, no_update
from hatter_tui.settings import Value
from hatter_tui.world import Floats, World

if TYPE_CHECKING:
    from hatter_tui.learners.offline.fit import Fit
    from hatter_tui.learners.rule_runner import Script

Settings: TypeAlias = Mapping[str, Any]
Update: TypeAlias = Callable[[Agent, Step], None]
ACTING = ("actor", "epsilon", "temperature", "c")
LEARNING = (*ACTING, "alpha", "initial_q")
FEATURES = ("features", "bins", "tiles", "tilings", "degree", "centres")


class Timing(Enum):
    EACH_STEP = "it learns from each step"
    EACH_EPISODE = "it learns when an episode is over"
    IN_BATCHES = "it keeps samples, and now and then calls `fit`"
    PLANNING = "it imagines futures before each of its own moves"


class Mark(NamedTuple):
    """A pair that a method is holding, such as one with a trace, for the board to show."""

    state: int
    action: int
    strength: float  # from 0 to 1


class Future(NamedTuple):
    """Something that a planner imagined before its last move."""

    outcomes: tuple[int, ...]  # from where it stood
    value: float  # the mean return, from the start of the branch
    tries: int  # the futures that went this way, or 0 if this is one whole future
    depth: int = 0  # in the tree of them


def uses_features(settings: Settings) -> bool:
    return bool(settings.get("features", "tabular") != "tabular")


def new_table(world: World, initial: float) -> Floats:
    table = np.zeros((world.n_states + 1, world.width))
    if initial or not world.real.all():  # else its pages cost nothing until they are used
        table[:-1] = np.where(world.real, initial, -np.inf)
    return table


@dataclass(frozen=True, eq=False)
class Learner:
    name: str
    title: str
    summary: str
    kind: tuple[str, ...]  # words for people. Like `rule`, they are only ever shown
    rule: str  # in symbols, with the names that `Agent.report` gives numbers to
    update: Update
    settings: tuple[str, ...] = LEARNING
    defaults: Mapping[str, Value] = field(default_factory=dict)  # where not the table's own
    timing: Timing = Timing.EACH_STEP
    estimates: Literal["Q", "V"] = "Q"  # what `rule` updates
    bootstraps: bool = True  # its target has a discounted estimate in it
    # For drawing its backup: how many rewards its target has, and the estimate that follows them.
    rewards: Callable[[Settings], float] = lambda settings: 1
    target: Literal["best", "next", "mean", "state"] = "best"
    on_policy: bool = False  # its values allow for its own exploring
    actor: str = "epsilon-greedy"  # unless that is among its settings
    # The imagined steps or further updates that one real step costs, roughly.
    extra_work: Callable[[Settings], int] = lambda settings: 0
    remark: str = ""  # on the screen after a step, with any {setting} filled in
    # Its update needs a′, so a step stays pending until the next action is taken.
    needs_next_action: bool = False
    # Called when an episode ends or is cut, with its last step once more.
    finish: Update = no_update
    choose: Callable[[Agent, int], tuple[int, int]] = actors.choose
    chooses_itself: bool = False  # and not by an actor, so its probabilities are not known
    # Makes its own arrays, as a NamedTuple. See `memory.py` for the methods that it may have.
    memory: Callable[[World, Settings], Any] = lambda world, settings: ()
    # With features: how many of the latest states it must keep in hand. An even number.
    rows: Callable[[World], int] = lambda world: 2
    # Where the actor follows another table than Q: picks it from the memory.
    preferences: Callable[[Any], Floats] | None = None
    # An offline method: fits a table to all the samples so far.
    fit: "Callable[..., Fit] | None" = None
    # A student's own rule is not trusted to stay inside its arrays.
    builtin: bool = True
    # For a student's rule: the learner that one seed's run interprets, and its copy of the file.
    for_run: "Callable[[int], tuple[Learner, Script]] | None" = None
    uncompilable: str = ""  # why it is always interpreted
    refusal: Callable[[Exception], str] = repr  # words for the compiler's complaint
    file: Path | None = None  # to load again when it is saved
    file_stamp: Stamp | None = None  # when it was read
