"""The offline lab's screen: learning from a fixed set of steps, with no further play."""
# ruff: noqa: E501 (a command is one line)

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from hatter_tui.errors import HatterError
from hatter_tui.experiments.entrants import Entrant
from hatter_tui.experiments.experience_csv import write_experience
from hatter_tui.files import check_allowed, typed_path
from hatter_tui.learners.features import SIZE_SETTINGS
from hatter_tui.learners.offline.fit import Status
from hatter_tui.learners.registry import active
from hatter_tui.settings import SETTINGS
from hatter_tui.text.lines import Span
from hatter_tui.text.numbers import counted, number
from hatter_tui.text.printable import printable
from hatter_tui.threads import do_nothing
from hatter_tui.ui.base.commands import Command, more_and_fewer
from hatter_tui.ui.boards.level_screen import TabsByPanel, View
from hatter_tui.ui.labs.keys import keys
from hatter_tui.ui.labs.offline.model import OfflineModel
from hatter_tui.ui.labs.offline.tabs import CHANGES, DATA, FITS, SHAPE, WEIGHTS
from hatter_tui.ui.labs.offline.views import COVERAGE, FEATURE, FITTED, INEXACT, VIEWS
from hatter_tui.ui.labs.policies import POLICIES, lacking
from hatter_tui.ui.labs.screen import LabScreen
from hatter_tui.ui.widgets.dialogs import Answer, Menu, Question
from hatter_tui.ui.widgets.form import Ask, whole_number
from hatter_tui.ui.widgets.method_dialog import MethodDialog

MOST_STEPS = 2_000_000

_SOURCES = {
    **{name: f"Collect with {words}" for name, words in POLICIES.items()},
    "moves": "Your moves in this game",
    "play": "All recent play in this game",
    "file": "A CSV file",
}


def _fitted(screen: "OfflineLab") -> bool:
    return screen.model.trial is not None


class OfflineLab(LabScreen[OfflineModel]):
    MODEL = OfflineModel
    ABOUT = (
        "Offline learning has a fixed set of steps, and cannot try anything new. A fit is only as "
        "good as what the data covers and what its features can draw. Its true value is what its "
        "greedy policy earns from the start in the real level: exactly, or else by simulation."
    )
    # fmt: off
    KEYS = (
        Command("f,enter", "fit", lambda s: "" if _fitted(s) else "fit", "Fit the data, collecting some if there is none", "Fit"),
        *keys(
            "The next iteration",
            Command("u", "iteration(-1)", "", "The iteration before", "Run", _fitted),
            Command("P", "data", "data", "Choose the data", "Data"),
            *more_and_fewer("enrich", "features", "Fit again with more features", "Fit again with fewer features", "Fit"),
            Command("m", "method", "method", "Fit with the next method", "Fit"),
            Command("l", "settings", "settings", "Choose a method and its settings, and fit", "Fit"),
            Command("right_square_bracket", "choose(1)", "other fit", "Show the next fit", "Fit", lambda s: len(s.model.trials) > 1, "[/]"),
            Command("left_square_bracket", "choose(-1)", "", "Show the fit before", "Fit", lambda s: len(s.model.trials) > 1),
            Command("k", "feature(1)", "see φ", "Show the next feature on the board", "Look", _fitted),
            Command("K", "feature(-1)", "", "Show the feature before", "Look", _fitted),
            Command("ctrl+s", "save", "save", "Save the data as CSV", "Data", lambda s: s.model.data and not s.model.task),
            run=lambda s: "replay" if _fitted(s) else "",
        ),
    )
    # fmt: on

    def views(self) -> Sequence[View]:
        return VIEWS[: INEXACT if self.model.world.simulator else None]

    def on_mount(self) -> None:
        self.view = FITTED if self.model.trial else COVERAGE

    def places(self, layout: str) -> TabsByPanel:
        if layout == "narrow" and self.model.trial is None:
            return {"left": [FITS], "right": [DATA]}
        if layout == "narrow":
            return {"left": [FITS], "right": [SHAPE, WEIGHTS, CHANGES, DATA]}
        side = {"top": [DATA], "bottom": [WEIGHTS], "left": [FITS]}
        if layout == "wide":
            return side | {"right": [SHAPE, CHANGES]}
        return side | {"middle": [SHAPE], "right": [CHANGES]}

    def advice(self) -> str:
        model = self.model
        method = model.entrants[model.method].label
        if model.data is None:
            return f"`f` collects {model.usual_steps:,} random steps and fits {method}. `P` chooses other data."
        if (trial := model.trial) is None:
            return f"A fit will know only these pairs. `f` fits {method}, and `l` another method."
        good = model.is_good(trial)
        if (
            trial.has_features
            and not model.world.simulator
            and not (good and trial.fit.status is Status.CONVERGED)
        ):
            return "`>` fits again with more features. `space` replays the iterations."
        if not good and model.world.simulator:
            return "`P` gets more data, `>` more features, and `m` the next method."
        if not good and trial.fit.coverage < 1:
            return f"The data covers {np.floor(100 * trial.fit.coverage):.0f}% of the pairs. `P` gets other data."
        return "`space` replays the iterations. `m` fits the next method, `<` other features."

    def story(self) -> list[Span]:
        model = self.model
        if (trial := model.trial) is None:
            return [(model.level.description or self.ABOUT, "muted")]
        stage, best = trial.stage, model.best
        with np.errstate(all="ignore"):
            promised = model.world.start_value(stage.knowledge.values)
        promise = f"promises {number(promised)}" if np.isfinite(promised) else "lacks a start"
        earns, goal = stage.greedy.words(model.world), "" if best is None else number(best)
        words = f"{trial.name} {promise}. Its policy really earns {earns}, and the best {goal}."
        if found := stage.greedy.estimate:
            words = f"{trial.name} scores {earns}, over {found.steps.runs:,} simulated episodes."
        if stage.iteration.number < trial.fit.iterations:
            return [
                (words, "text bold"),
                (f"This is iteration {stage.iteration.number:,}.", "muted"),
            ]
        style = "muted" if trial.fit.status is Status.CONVERGED else "rose"
        return [(words, "text bold"), (trial.fit.note, style)]

    def action_run(self) -> None:
        model = self.model
        if (trial := model.trial) is None:
            self.action_fit()
            return
        if model.paused and trial.stage.iteration.number == trial.fit.iterations:
            self._look("Going back", partial(model.go_to, 0))
        super().action_run()

    def action_step(self) -> None:
        if self.model.trial:
            self.action_iteration(1)
        else:
            self.action_fit()

    def action_iteration(self, by: int) -> None:
        self._look("Valuing it", partial(self.model.move, by))

    def action_fit(self, first: Callable[[], object] = lambda: None) -> None:
        def job() -> None:
            first()
            self.model.fit()

        self._look("Fitting", job)

    def action_method(self) -> None:
        def turn() -> None:
            self.model.method = (self.model.method + 1) % len(self.model.entrants)

        self.action_fit(turn)

    def action_enrich(self, by: int) -> None:
        """From a table, which has no degree, it goes to the polynomials in the settings."""
        model = self.model

        def change() -> None:
            model.method = model.method if model.entrants[model.method].learner.fit else 0
            settings = active(model.entrants[model.method].settings)
            if size := next((name for name in SIZE_SETTINGS.values() if name in settings), None):
                model.retune({size: SETTINGS[size].parse(settings[size] + by)})
            else:
                linear = {"regressor": "linear"} if "regressor" in settings else {}
                model.retune(linear | {"features": "polynomial"})

        self.action_fit(change)

    def action_settings(self) -> None:
        model = self.model

        def choose(answer: tuple[int, list[Entrant]]) -> None:
            model.method, model.entrants = answer

        dialog = MethodDialog(
            "Method and settings", model.entrants, model.method, "fit", model.world
        )
        self.ask(dialog, lambda answer: self.action_fit(partial(choose, answer)))

    def action_choose(self, by: int) -> None:
        self._look("Turning", partial(self.model.choose, by))

    def action_feature(self, by: int) -> None:
        self.view = FEATURE
        self.model.work("Drawing the feature", partial(self.model.show_feature, by))
        self.reveal(WEIGHTS)

    def action_data(self) -> None:
        missing = lacking(self.controls)
        missing |= {"optimal": "there is no exact answer"} if self.model.world.simulator else {}
        needs = {"moves": "yours", "play": "greedy"}
        missing |= {
            source: missing[policy] for source, policy in needs.items() if policy in missing
        }
        self.ask(Menu("Which data?", _SOURCES, missing), self._fetch)

    def action_save(self) -> None:
        def write(path: Path) -> None:
            if data := self.model.data:
                write_experience(path, self.model.level, data.steps, force=True)  # they were asked
                self.notify(f"Saved {counted(len(data.steps.state), 'step')} to {path}.")

        def confirm(path: Path) -> None:
            save = partial(self.model.work, "Saving", partial(write, path))
            if os.path.lexists(path):
                answers: dict[str, Answer] = {
                    "y": ("replace it", save),
                    "n": ("keep it", do_nothing),
                }
                self.ask(Question("Replace the file?", printable(f"{path} exists."), "", **answers))
            else:
                save()

        self.ask(Ask("Save the data as", self._file_name, _csv_path), confirm)

    @property
    def _file_name(self) -> str:
        return f"{self.model.level.source.stem.replace(':', '-')}.csv"

    def _fetch(self, source: str) -> None:
        model, controls = self.model, self.controls

        def get(task: str, job: Callable[[], object]) -> None:
            self.view = COVERAGE
            self.model.work(task, job)

        if source == "file":
            ask = Ask("Open which CSV file?", self._file_name, _existing)
            self.ask(ask, lambda path: get("Reading", partial(model.load, path)))
        elif source in POLICIES:
            ask = Ask(
                "Collect how many steps?", str(model.usual_steps), whole_number(1, MOST_STEPS)
            )
            self.ask(ask, lambda n: get("Collecting", partial(model.collect, source, n, controls)))
        elif controls:
            get("Gathering", partial(model.take_play, controls, source == "moves"))

    def _look(self, task: str, job: Callable[[], object]) -> None:
        """Do it with a fit on the board."""
        if self.view in (COVERAGE, FEATURE):
            self.view = FITTED
        self.model.work(task, job)


def _path(text: str) -> Path:
    if not text or not text.isprintable():
        raise HatterError("Type the name of a file.")
    check_allowed(path := typed_path(text).absolute())
    return path


def _csv_path(text: str) -> Path:
    """Whatever is answered next, no level, save or program can be replaced."""
    path = _path(text)
    return path if path.suffix.lower() == ".csv" else _path(f"{path}.csv")


def _existing(text: str) -> Path:
    if not os.path.isfile(path := _path(text)):  # noqa: PTH113
        raise HatterError(f"There is no file {path}.")
    return path
