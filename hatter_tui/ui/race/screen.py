"""Racing learners: the keys, and what each does."""

# ruff: noqa: E501 (a command is one line)

from hatter_tui.game.game import Game
from hatter_tui.game.race import (
    FEWEST,
    MOST,
    labelled,
    usual_racer,
)
from hatter_tui.game.training import Entrant
from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.level import Level
from hatter_tui.ui.commands import EVERYWHERE, Command
from hatter_tui.ui.race.track import Track
from hatter_tui.ui.screens.level_screen import BACK
from hatter_tui.ui.screens.methods import Methods
from hatter_tui.ui.widgets.board import Board
from hatter_tui.ui.widgets.route_board import RouteBoard


class RaceScreen(Track):
    # fmt: off
    KEYS = (
        Command("s", "seeds", "100 seeds", "Repeat this race over 100 seeds", "Race"),
        Command("p,space", "pause", lambda s: "go on" if s.race.pacer.paused else "pause", "Pause, or go on", "Race"),
        Command("plus,equals_sign", "speed(1)", "speed", "Faster, up to turbo", "Race", shown_as="+/-"),
        Command("minus", "speed(-1)", "", "Slower", "Race"),
        Command("1,2,3,4", "pick({key})", "change", "Change that learner or its settings (or click it)", "Line-up", shown_as="1-4"),
        Command("l", "change(0)", "", "Change the first learner", "Line-up"),
        Command("a", "add", "add", "Add a learner", "Line-up", lambda s: len(s.race.racers) < MOST),
        BACK,
        Command("r,R", "restart(0)", "restart", "Restart the race on the same seed", "Race"),
        Command("v,V", "view", "view", "Greedy paths, or all arrows over value", "Look"),
        Command("x", "drop", "drop", "Drop the last learner", "Line-up", lambda s: len(s.race.racers) > FEWEST),
        Command("d", "restart(1)", "next seed", "Restart on the next seed", "Race"),
        Command("n", "step", "step", "One step each, then pause", "Race"),
        *EVERYWHERE,
    )
    # fmt: on

    def __init__(self, level: Level, game: Game | None = None) -> None:
        super().__init__(level, game)
        own = [learner for learner, _ in self.race.racers if not learner.trusted]
        self._learners = [*own, *REGISTRY.values()]

    def about(self) -> str:
        return (
            "Each learner starts from nothing and gets the same number of steps. Return while"
            " learning includes its exploring. Greedy value is the exact, discounted worth of its"
            " best guesses. A ribbon is the greedy path, if each step goes the likeliest way."
        )

    def on_board_clicked(self, event: Board.Clicked) -> None:
        if not event.dragged and self.is_active and isinstance(event.board, RouteBoard):
            self.action_change(self.boards.index(event.board))

    def action_pause(self) -> None:
        self.race.pacer.pause(not self.race.pacer.paused)

    def action_speed(self, rungs: int) -> None:
        self.race.pacer.change_speed(rungs)

    def action_step(self) -> None:
        self.race.step()

    def action_restart(self, seeds_on: int) -> None:
        self.race.seed += seeds_on
        self.race.restart()

    def action_view(self) -> None:
        self.detailed = not self.detailed

    def action_add(self) -> None:
        self.action_change(len(self.race.racers))

    def action_drop(self) -> None:
        self.race.racers = self.race.racers[:-1]
        self.race.restart()

    def action_pick(self, key: str) -> None:
        self.action_change(int(key) - 1)

    def action_change(self, lane: int) -> None:
        racers, lane = self.race.racers, min(lane, len(self.race.racers))
        idle = [each for each in self._learners if each not in dict(racers)]
        newcomer = next(each for each in idle if "online" in each.kind)
        racer = racers[lane] if lane < len(racers) else usual_racer(newcomer, self.level)

        drafts = dict([*(usual_racer(each, self.level) for each in self._learners), racer])
        entrants = [Entrant(each.title, each, settings) for each, settings in drafts.items()]

        def enter(answer: tuple[int, list[Entrant]] | None) -> None:
            if answer is None:
                return
            _, learner, settings = answer[1][answer[0]]
            if [(learner, settings)] != racers[lane : lane + 1]:
                self.race.racers = [*racers[:lane], (learner, settings), *racers[lane + 1 :]]
                self.race.restart()

        dialog = Methods(f"Lane {lane + 1}", entrants, list(drafts).index(racer[0]), "race")
        self.app.push_screen(dialog, enter)

    def action_seeds(self) -> None:
        from hatter_tui.ui.race.seeds import SeedsScreen

        entrants, race = labelled(self.race.racers, self.level), self.race
        self.app.push_screen(SeedsScreen(self.level, entrants, race.seed, self.references()))
