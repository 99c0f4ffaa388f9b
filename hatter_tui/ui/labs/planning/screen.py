"""The planning lab's screen: watching values spread, and taking a hand in it."""
# ruff: noqa: E501 (a command is one line)

from functools import partial

from hatter_tui.game.controls import Controls
from hatter_tui.learners.learner import Mark
from hatter_tui.text.lines import Span
from hatter_tui.text.numbers import counted, number
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.boards.level_screen import TabsByPanel, View
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.labs.drawing import error_scene, exact_view
from hatter_tui.ui.labs.keys import keys
from hatter_tui.ui.labs.planning.model import PlanningModel
from hatter_tui.ui.labs.planning.tabs import BACKUP, ERRORS, METHOD, STATE
from hatter_tui.ui.labs.screen import LabScreen
from hatter_tui.world import Ints
from hatter_tui.world.policies import preferred

MOST_MARKS = 300
WRONG = 1e-3  # as an error of a value

_HOW = {
    "value-iteration": "Every state takes its best Q, so news of a reward moves one step a sweep.",
    "policy-iteration": "It finds what π is worth, then makes π greedy on that, until π stays "
    "the same.",
    "async-dp": "One state at a time, outward from the best, so each can use the one before.",
}
_OWN = "Each step is one yield of your planner. r reads its file again."


def _values(model: PlanningModel, per_action: bool = False) -> tuple[str, Scene]:
    dp, last = model.dp, model.last

    def figures(states: Ints) -> Figures:
        arrows = preferred(dp.policy[states], model.world.real[states])
        return Figures(dp.values[states], arrows, dp.q[states])

    lit: list[int] = []
    if last and (model.by_hand or not last.converged):
        improved = last.changed[:MOST_MARKS].tolist()
        lit = improved if last.phase == "improvement" else [last.backup.state]
    marks = [Mark(state, int(dp.policy[state].argmax()), 1.0) for state in lit]
    scene = Scene(model.level, None, figures, 2, per_action=per_action, marks=marks)
    return model.titles[dp.method].lower(), scene


def _error(model: PlanningModel) -> tuple[str, Scene]:
    return "how far V is from V*", error_scene(model, model.dp.values, model.solution.values)


class PlanningLab(LabScreen[PlanningModel]):
    MODEL = PlanningModel
    VIEWS = (
        View("V and π", _values),
        View("Q per action", partial(_values, per_action=True)),
        View("error", _error),
        View("exact", exact_view),
    )
    ABOUT = (
        "Dynamic programming knows every rule of the level, and never plays. A backup works out "
        "one state's value from those of the states after it. A sweep backs up every state."
    )
    # fmt: off
    KEYS = keys(
        "One sweep, improvement or backup",
        Command("m", "method", "method", "Begin again with the next method", "Run"),
        Command("enter", "by_hand(False)", "update Q", "Update Q in the picked state", "By hand"),
        Command("I", "by_hand(True)", "improve π", "Improve π in the picked state. V becomes its best Q", "By hand"),
        Command("f", "finish", "finish", "Finish the evaluation, or the whole method", "Run"),
        Command("r", "reset", "reset", "Begin again", "Run"),
        Command("b", "drive", "best drives", "Let the solved policy drive the game", "Run"),
    )
    # fmt: on

    def places(self, layout: str) -> TabsByPanel:
        if layout == "narrow":
            return {"left": [BACKUP], "right": [METHOD, STATE, ERRORS]}
        return {"top": [METHOD], "bottom": [STATE], "left": [BACKUP], "right": [ERRORS]}

    def advice(self) -> str:
        model = self.model
        if model.dp.converged and (error := model.errors[model.dp.method][-1][1]) > WRONG:
            return f"It has stopped, but a value is {number(error)} from the exact one."
        if model.dp.converged:
            return "Solved. `b` lets this policy drive, and `m` tries the next method."
        if model.last and model.by_hand:
            return "`enter` looks one step ahead, `I` takes the best action. Arrows pick the next."
        if model.last and model.dp.method == "policy-iteration":
            return "Evaluation changes only the numbers, improvement only the arrows. `f` skips."
        return "`space` spreads the values. Or pick a state: `enter` and `I` do it by hand."

    def story(self) -> list[Span]:
        model, dp = self.model, self.model.dp
        if (last := model.last) is None:
            return [(f"{model.titles[dp.method]}. {_HOW.get(dp.method, _OWN)}", "text")]
        changed, name = len(last.changed), model.world.state_names[last.backup.state]
        values = f"{counted(changed, 'value')} changed, by up to {number(last.largest_change)}."
        if model.by_hand and last.phase == "improvement":
            before, after = number(last.backup.before), number(last.backup.after)
            moved = f"V goes from {before} to" if before != after else "V stays"
            greedy = "is now" if changed else "was already"
            words = f"π({name}) {greedy} greedy, and {moved} {after}, its best Q."
        elif model.by_hand:
            words = f"Q({name}) now looks one step ahead, and V is its mean under π."
        elif last.converged:
            start = number(model.world.start_value(dp.values))
            words = f"Settled after {counted(dp.sweeps, 'sweep')}. The start is worth {start}."
        else:
            words = {
                "sweep": f"Sweep {dp.sweeps:,}: {values}",
                "backup": f"Backup {dp.backups:,}, of {name}.",
                "evaluation": f"Evaluation, with π held still: {values}",
                "exact evaluation": "Evaluation is finished, in one exact solve. Next π improves.",
                "improvement": f"Improvement {dp.improvements:,}, with V held still: π changed "
                f"in {counted(changed, 'state')}.",
            }[last.phase]
        return [(words, "text bold"), (_HOW.get(dp.method, _OWN), "muted")]

    def action_method(self) -> None:
        self.model.work("Beginning again", self.model.next_method)

    def action_reset(self) -> None:
        self.model.work("Beginning again", lambda: self.model.begin(self.model.dp.method))

    def action_finish(self) -> None:
        self.model.work("Finishing", self.model.finish)

    def action_by_hand(self, improve: bool) -> None:
        model = self.model
        if self.point_at(self.cursor or model.level.layout.spot_of(model.state)):
            job = model.improve if improve else model.update_q
            self.model.work("Backing up", partial(job, model.state))
            self.reveal(STATE)
        else:
            self.notify("Nobody ever stands there, so it has no value. Pick another cell.")

    def action_drive(self) -> None:
        if self.model.ready and self.is_active:
            follow = partial(Controls.follow, policy=self.model.solution.policy)
            self.action_close()
            if self.controls:
                follow(self.controls)
            else:
                self.hatter.open_level(self.model.level, follow)
