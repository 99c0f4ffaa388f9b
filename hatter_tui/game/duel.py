"""The duel's rules: the person against a learner, a move each, with the same luck for both."""

import random
from collections import Counter
from collections.abc import Callable

import numpy as np

from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.game.game import YOU, Game
from hatter_tui.game.pacer import Pacer
from hatter_tui.learners.policies import Policy, action_under
from hatter_tui.levels.level import Level
from hatter_tui.threads import OnError, Progress, do_nothing
from hatter_tui.world.simulated import new_dynamics
from hatter_tui.world.simulator import AFTER

PRACTICE = (30, 300, 3_000)  # episodes, for the rungs above the person's own
TRIALS, LONGEST_TRIAL = 3, 1_000  # episodes and steps, to see whether a rival finds an end
FINISHING_SPEED = 15  # turns a second, as a rival finishes alone
MOST_AT_ONCE = 400  # steps in one of those turns


class Duellist:
    """One episode of a deal. The nth try of an action has the same luck, whoever makes it."""

    def __init__(self, level: Level, deal: int) -> None:
        self.world, self._deal = (world := level.world), deal
        self.limit, self._dynamics = level.steps_to_win or world.max_steps, new_dynamics(world)
        self.state = self._dynamics.draw_start(np.random.default_rng(deal))
        self.path = [self._dynamics.points[AFTER].copy()]  # its points, in a simulated world
        self.outcomes: list[int] = []
        self.seen = np.zeros(len(world.reward), np.int64)
        self.averages = np.zeros(len(world.reward))  # what each outcome has paid this side
        self.score = self.paid = 0.0
        self._tries: Counter[tuple[int, ...]] = Counter()

    @property
    def over(self) -> bool:
        steps = len(self.outcomes)
        return self.state == self.world.end or steps >= self.limit or self._dynamics.is_cut(steps)

    def move(self, action: int) -> None:
        pair = () if self.world.simulator else (self.state, action)  # there, it is the nth step
        self._tries[pair] += 1
        luck = np.random.default_rng([self._deal, *pair, self._tries[pair]])
        outcome, paid, self.state = self._dynamics.draw_step(self.state, action, luck)
        self.path.append(self._dynamics.points[AFTER].copy())
        self.outcomes.append(outcome)
        self.seen[outcome] += 1
        self.averages[outcome] += (paid - self.averages[outcome]) / self.seen[outcome]
        self.paid = float(paid)
        self.score += 1.0 if self.world.scored_by_steps else self.paid


class Duel:
    def __init__(self, level: Level, policy: Policy, deal: int) -> None:
        self.you, self.rival = Duellist(level, deal), Duellist(level, deal)
        self._policy, self._dice = policy, np.random.default_rng([deal, 1])

    @property
    def over(self) -> bool:
        return self.you.over and self.rival.over

    @property
    def lead(self) -> float:
        """The person's. Sums that differ only by rounding are level."""
        return round(self.you.score - self.rival.score, 9)

    def move(self, action: int) -> None:
        """The person's move, if there is such a one, and the rival's answer."""
        if not self.you.over and action < self.you.world.n_actions[self.you.state]:
            self.you.move(action)
            self.answer()

    def answer(self) -> None:
        if not (rival := self.rival).over:
            rival.move(action_under(self._policy, rival.state, rival.path[-1].tolist(), self._dice))


def wanders(level: Level, policy: Policy) -> bool:
    """Whether it mostly runs out of time, where an episode is meant to end."""
    world, lost = level.world, 0
    if not world.can_end or (world.simulator and not len(level.arrivals)):
        return False
    for deal in range(TRIALS):
        duel = Duel(level, policy, deal)
        while not duel.rival.over and len(duel.rival.outcomes) < LONGEST_TRIAL:
            duel.answer()
        lost += duel.rival.state != world.end
    return 2 * lost > TRIALS


def practice_ladder(game: Game) -> list[int]:
    """As many episodes as the person has played, and then more and more."""
    own = max(1, game.score(YOU).episodes)
    return [own, *(episodes for episodes in PRACTICE if episodes > own)]


def practised(game: Game, episodes: int, progress: Progress = do_nothing) -> Policy:
    """The greedy policy of the game's learner, if it starts from nothing and plays so long."""
    mode = game.compile.waiting
    run = Run(
        game.level.frozen().world, game.run.learner, game.run.settings, game.seed, compile=mode
    )
    for _ in run.slices(None, episodes):
        progress(run.episodes / episodes)
    return run.greedy_policy()


class Ladder(Pacer):
    """Duels against ever more practised rivals. Its thread trains them, and lets them finish."""

    def __init__(self, game: Game, on_change: Callable[[], object], on_error: OnError) -> None:
        super().__init__(FINISHING_SPEED, on_change, on_error)
        self.game, self.rungs, self.rung = game, practice_ladder(game), 0
        self.duel: Duel | None = None  # once the rival has practised
        self.trouble = ""  # why it could not
        self.seeking = True  # a first rival that is a contest
        self._policies: dict[int, Policy] = {}  # by rung

    @property
    def moving(self) -> bool:
        return self.duel is not None and self.duel.you.over and not self.duel.over

    @property
    def promoted(self) -> bool:
        return bool(self.duel and self.duel.lead > 0 and self.rung + 1 < len(self.rungs))

    def climb(self, rungs: int, seeking: bool = False) -> None:
        """A new duel, so many rungs further up."""
        self.seeking = seeking
        if 0 <= self.rung + rungs < len(self.rungs):
            self.cancel()
            self.rung, self.duel, self.share, self.trouble = self.rung + rungs, None, 0.0, ""
            self.do(self._prepare_rival)

    def rematch(self) -> None:
        self.climb(self.promoted)

    def move(self, action: int) -> None:
        if self.duel:
            self.duel.move(action)
            self.wake()

    def play(self, steps: int) -> tuple[int, float]:
        """The rival finishes alone, faster and faster."""
        if duel := self.duel:
            alone = len(duel.rival.outcomes) - len(duel.you.outcomes)
            for _ in range(min(1 + alone // 2, MOST_AT_ONCE)):
                duel.answer()
        return 1, 0.0

    def _prepare_rival(self) -> None:
        level, rung = self.game.level, self.rung
        self.progress(0.0)
        try:
            if rung not in self._policies:
                self._policies[rung] = practised(self.game, self.rungs[rung], self.progress)
        except HatterError as error:
            self.trouble = str(error)
            return
        lost = self.seeking and rung + 1 < len(self.rungs) and wanders(level, self._policies[rung])
        self.check_cancelled()
        if lost and self.seeking:
            self.climb(1, seeking=True)
        else:
            self.duel = Duel(level, self._policies[rung], random.getrandbits(32))
