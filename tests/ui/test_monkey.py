"""Random keys, clicks, wheel and resizes. HATTER_MONKEY_EVENTS=50000 makes it a long run."""

import faulthandler
import gc
import os
import random
import sys
import traceback

import pytest

from hatter_tui.game.game import Game
from hatter_tui.jit import Compile, Kernel
from hatter_tui.learners.registry import REGISTRY, learners_for
from hatter_tui.levels.catalogue import catalogue
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.load import build_level, load_level
from hatter_tui.ui.running import tune_interpreter
from tests.ui.driving import screen_classes
from tests.ui.monkey import Monkey, StayingApp

EVENTS = int(os.environ.get("HATTER_MONKEY_EVENTS", 400))
SEED = int(os.environ.get("HATTER_MONKEY_SEED", 0))
LONG = EVENTS >= 40_000  # enough for every share to go every way
SHARES = 4  # tests, so that several cores can take part
ROUND = 250 if LONG else 20  # events in one app
NAME = "a [/] b"
BRACKETS = f'name = "{NAME}"\ndescription = "[b]{NAME}"\n[grid]\nmap = """\nS.#\n..G\n"""\n'
# From the play screen to each of the others. `@` waits for one.
WAYS = (
    "space",
    "B @BlindScreen",
    "C @CampaignBrowser =Tea_is_reward enter @StarsScreen",
    "C @CampaignBrowser =Tea_is_reward down down down enter @TeachScreen space",
    "C @CampaignBrowser =Tea_is_reward end up up up up up enter @CoachScreen space",
    "C @CampaignBrowser =Tea_is_reward end up up up enter @RewardScreen 1",
    "D @DealDialog",
    "o @Picker",
    "e @EditorScreen",
    "c @RaceScreen",
    "a 1 @PlanningLab",
    "enter @ReviewScreen",
    "L @LessonBrowser enter @LessonScreen",
    "l @LearnerDialog",
    "a 2 @PredictionLab",
    "a 3 @OfflineLab",
    "enter @ReviewScreen d @DuelScreen",
    "ctrl+s s @SavesBrowser",
    "c @RaceScreen M @SeedsScreen",
    "c @RaceScreen greater_than_sign @MethodDialog",
    "e @EditorScreen l @FormDialog",
    "question_mark @Help",
    "ctrl+p @GuardedCommandPalette",
    "F @Ask",
    "A d @DuelScreen",
    "C @CampaignBrowser =Tea_is_reward down enter @BlindScreen =0_of_30 "
    + "4 " * 30
    + "=exploited",
    "a 3 @OfflineLab P @Menu",
    "o @Picker N @Question",
    "o @Picker N @Question g @EditorScreen =best_value p @TrialScreen",
    "a 3 @OfflineLab P @Menu enter @Ask enter @OfflineLab",
    "ctrl+s s @SavesBrowser delete @Question",
    "space X @ExportDialog enter",
    "c @RaceScreen W @Menu",
    "slash @Ask 1 enter",
)

# The same on a simulated level, which has no review, no blind play and one lab.
SIMULATED_WAYS = (
    "left right space",
    "T right right u v",
    "a @OfflineLab f",
    "d @DuelScreen left",
    "c @RaceScreen",
    "l @LearnerDialog",
    "C @CampaignBrowser =Tea_is_reward end up enter @StarsScreen left",
    "L @LessonBrowser end enter @LessonScreen left",
    "A space v v",
)
SIMULATED = ("pendulum", "mountain-car", "gym:CartPole-v1", "gym:Blackjack-v1")

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")


@pytest.fixture(autouse=True)
def cage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if not LONG:
        monkeypatch.setattr(Kernel, "engage", lambda *args, **options: False)
        monkeypatch.setattr(Kernel, "compiled", property(lambda kernel: kernel.interpreted))
    # The monkey draws each frame that it reads. Those for a terminal would only cost time.
    monkeypatch.setattr("textual.screen.UPDATE_PERIOD", 0.1)
    monkeypatch.setattr("textual.screen.Screen._compositor_refresh", lambda screen: None)
    interval, threshold = sys.getswitchinterval(), gc.get_threshold()
    tune_interpreter()
    yield
    sys.setswitchinterval(interval)
    gc.set_threshold(*threshold)
    faulthandler.cancel_dump_traceback_later()


def every_screen():
    """Those that are no mere base of another, and the few that are both."""
    leaves = {screen.__name__ for screen in screen_classes() if not screen.__subclasses__()}
    return leaves | {"PlayScreen", "MethodDialog", "FormDialog", "GuardedCommandPalette"}


def level_of(name):
    return build_level(Source("toml", BRACKETS, name)) if name == NAME else load_level(name)


async def play_round(turn, name, learner, events, met):
    dice, way = random.Random(f"{SEED} {turn}"), WAYS[turn % len(WAYS)]
    if name in SIMULATED:
        way, suited = dice.choice(SIMULATED_WAYS), learners_for(level_of(name).world)
        learner = learner if REGISTRY[learner] in suited else dice.choice(suited).name
    if way.startswith("e ") and (
        name.startswith("gym:") or level_of(name).layout.kind not in ("grid", "rooms")
    ):
        way = "e"  # it is edited as text, or not at all
    game = Game(level_of(name), learner, compile=Compile.IN_BACKGROUND)
    while "Review" in way and not game.finished:
        game.move(dice.randrange(game.level.world.n_actions[game.position.state]))
    app = StayingApp(game, ascii_only=dice.random() < 0.1)
    async with app.run_test(size=dice.choice([(80, 24), (120, 36)]), notifications=True) as pilot:
        monkey = Monkey(pilot, dice, met)
        try:
            await monkey.follow(f"@PlayScreen {way}")
            await monkey.romp(events)
        finally:  # pytest shows it on a failure
            print(f"Round {turn}, {learner} on {name}:", *monkey.log)


@pytest.mark.parametrize("share", range(SHARES))
async def test_nothing_crashes_hangs_or_shows_nan(share, home, monkeypatch):
    names = [
        NAME,
        "gym:FrozenLake-v1",
        "gym:Taxi",
        *(entry.key for entry in catalogue() if entry.builtin),
    ]
    names = [name for name in names if name not in SIMULATED]
    for at, name in enumerate(SIMULATED):  # spread out, so that a short run has each
        names.insert(5 * at + 2, name)
    screens, learners, met, failures = every_screen(), list(REGISTRY), set(), []
    rounds = -(-EVENTS // (SHARES * ROUND))
    for turn in range(share * rounds, (share + 1) * rounds):
        name, learner = names[turn % len(names)], learners[turn % len(learners)]
        # What one round leaves, such as an unsaved draft, would stand in the way of the next.
        monkeypatch.setenv("HATTER_HOME", str(home / str(turn)))
        try:
            await play_round(turn, name, learner, ROUND, met)
        except Exception:  # a long run goes on, to find the rest
            failures.append(f"Failed in round {turn}: {traceback.format_exc()}")
            print(failures[-1])
    assert not failures, "\n".join(failures)
    if LONG:
        assert screens | {level_of(name).name for name in names} | set(learners) <= met
