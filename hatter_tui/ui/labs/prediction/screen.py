"""The prediction lab's screen: a fixed policy's worth, by Monte Carlo and temporal differences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.prediction import Prediction
from hatter_tui.text.lines import Span
from hatter_tui.text.numbers import counted, number
from hatter_tui.ui.base.commands import Command
from hatter_tui.ui.boards.level_screen import TabsByPanel, View
from hatter_tui.ui.kinds.scene import Figures, Scene
from hatter_tui.ui.labs.keys import keys
from hatter_tui.ui.labs.policies import POLICIES, lacking
from hatter_tui.ui.labs.prediction import tabs
from hatter_tui.ui.labs.prediction.model import SEEDS, PredictionModel
from hatter_tui.ui.labs.screen import LabScreen
from hatter_tui.ui.widgets.dialogs import Menu
from hatter_tui.ui.widgets.form import Ask, whole_number
from hatter_tui.ui.widgets.method_dialog import MethodDialog
from hatter_tui.world import Floats, Ints
from hatter_tui.world.policies import preferred

MOST_SEEDS = 10_000


def _scene(model: PredictionModel, values: Any) -> Scene:
    now = model.now

    def figures(states: Ints) -> Figures:
        policy = now.policy[states]
        arrows = preferred(policy, model.world.real[states])
        return Figures(values[states], arrows, policy)

    return Scene(model.level, None, figures, 2, chances=True)


def _whose(model: PredictionModel) -> str:
    now = model.now
    after = f"mean of {now.seeds:,} seeds" if now.study else counted(now.episodes, "episode")
    return f"{model.entrants[model.shown].label} · {after}"


def _estimate(model: PredictionModel) -> tuple[str, Scene]:
    values = model.shown_values(model.shown)
    return _whose(model), _scene(model, values)


def _exact(model: PredictionModel) -> tuple[str, Scene]:
    return f"of {POLICIES[model.now.policy_name]}", _scene(model, model.now.exact)


def _error(model: PredictionModel) -> tuple[str, Scene]:
    error = Figures.error(model.shown_values(model.shown), model.now.exact).values
    return _whose(model), replace(_scene(model, error), ramp="error")


def _least(study: Sequence[Prediction], what: str, values: ArrayLike, errors: Floats) -> str:
    """All that chance could have put first, or that the table shows as equal, share the place."""
    first = int(np.argmin(values))
    level = np.subtract(values, np.min(values)) <= 2 * np.hypot(errors, errors[first]) + 1e-3
    names = [each.entrant.label for each, tied in zip(study, level, strict=True) if tied]
    if len(names) == len(study):
        return f"none clearly has the least {what}"
    if len(names) == 1:
        return f"{names[0]} has the least {what}"
    return f"{', '.join(names[:-1])} and {names[-1]} tie for the least {what}"


class PredictionLab(LabScreen[PredictionModel]):
    MODEL, CHARTED = PredictionModel, True
    VIEWS = View("estimated V", _estimate), View("exact V", _exact), View("error", _error)
    ABOUT = (
        "Prediction asks what a fixed policy is worth, from its episodes alone. Monte Carlo (MC) "
        "waits for each whole return, which is fair but noisy. TD leans on its own next estimate, "
        "which is steadier but biased. All four methods see the same episodes."
    )
    KEYS = keys(
        "One episode",
        Command("M", f"repeat({SEEDS})", f"{SEEDS} seeds", f"Repeat over {SEEDS} seeds", "Run"),
        Command("number_sign", "ask_seeds", "", "Repeat over another number of seeds", "Run"),
        Command("P", "policy", "policy", "Choose whose policy is followed", "Experiment"),
        Command("m", "method", "method", "Put the next method on the board", "Experiment"),
        Command("l", "settings", "settings", "Change the methods' settings", "Experiment"),
        Command("r", "reset(0)", "reset", "Begin again", "Experiment"),
        Command("D", "reset(1)", "", "Begin again on the next seed", "Experiment"),
    )

    def places(self, layout: str) -> TabsByPanel:
        study = self.model.ready and self.model.now.study
        values, shape, methods = tabs.ESTIMATES, tabs.PROFILE, tabs.METHODS
        errors, bias, spread = tabs.ERRORS, tabs.BIAS, tabs.SPREAD
        if layout == "narrow" and study:
            return {"left": [methods], "right": [bias, spread, errors, values]}
        if layout == "narrow":
            return {"left": [values], "right": [errors, methods, shape]}
        side = {"top": [methods], "bottom": [values]}
        if study:
            return side | {"left": [errors], "middle": [bias], "right": [spread]}
        return side | {"left": [errors], "right": [shape]}

    def advice(self) -> str:
        now = self.model.now
        if now.study:
            return "`l` changes α or n, and `M` repeats it. `space` goes back to one seed."
        if now.episodes:
            return f"One seed is partly luck: `M` repeats it over {SEEDS}. `v` shows the exact V."
        return f"What is {POLICIES[now.policy_name]} worth? `space` plays it, `P` picks another."

    def story(self) -> list[Span]:
        now, limit = self.model.now, self.model.world.max_steps
        cut = f"An episode is cut at {limit:,} steps, and there MC too leans on its estimate."
        caveat = [(cut, "honey")] if now.runs_long else []
        if (study := now.study) and np.isfinite([each.error[-1] for each in study]).all():
            spreads = np.array([each.deviation[-1] for each in study])
            # The standard errors, over so many seeds, of a mean and of a deviation.
            fair = _least(study, "bias", [e.bias[-1] for e in study], spreads / now.seeds**0.5)
            steady = _least(study, "spread", spreads, spreads / (2 * now.seeds) ** 0.5)
            return [
                (f"After {study[0].episodes[-1]:,} episodes: {fair}; {steady}.", "text bold"),
                *caveat,
                ("Bias is the error that all seeds share. Spread is how they differ.", "muted"),
            ]
        start = self.model.world.start_value(now.exact)
        value = number(round(start, 10))  # a true 0 can come out as 1e-17
        words = f"Under {POLICIES[now.policy_name]} the start is worth exactly {value}."
        if now.never_ends and self.model.world.can_end:
            words += " Play may never end."
        if not np.isfinite(start):
            words = f"Under {POLICIES[now.policy_name]} play may never end: V is not finite."
        how = "MC learns from whole returns, TD from one reward and its own next estimate."
        return [(words, "text bold"), *caveat, (how, "muted")]

    def action_repeat(self, seeds: int) -> None:
        self.model.work(f"Repeating it over {seeds:,} seeds", partial(self.model.repeat, seeds))

    def action_ask_seeds(self) -> None:
        ask = Ask("How many seeds?", str(SEEDS), whole_number(2, MOST_SEEDS))
        self.ask(ask, self.action_repeat)

    def action_policy(self) -> None:
        def follow(name: str) -> None:
            self.model.work(
                "Evaluating it exactly", partial(self.model.follow, name, self.controls)
            )

        choices = {name: words.capitalize() for name, words in POLICIES.items()}
        self.ask(Menu("Whose policy?", choices, lacking(self.controls)), follow)

    def action_method(self) -> None:
        self.model.shown = (self.model.shown + 1) % len(self.model.entrants)

    def action_settings(self) -> None:
        model = self.model

        def apply(answer: tuple[int, list[Entrant]]) -> None:
            model.shown, entrants = answer
            if entrants != model.entrants:
                self.model.work("Beginning again", partial(model.begin, entrants, model.seed))

        self.ask(
            MethodDialog(
                "Method and settings", model.entrants, model.shown, "apply", self.model.world
            ),
            apply,
        )

    def action_reset(self, seeds_on: int) -> None:
        model = self.model
        self.model.work(
            "Beginning again", lambda: model.begin(model.entrants, model.seed + seeds_on)
        )
