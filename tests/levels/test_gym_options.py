import gymnasium
import pytest

from hatter_tui import api
from hatter_tui.errors import HatterError
from hatter_tui.jit import Compile

LAKE = "gym:FrozenLake-v1"


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr("hatter_tui.levels.from_gym.TRIALS", 50)
    monkeypatch.setattr("hatter_tui.levels.simulated.gym.PROBE", 50)


def reopened(level, folder):
    api.save_game(api.Game(level), folder / "x.hatter")
    return api.load_game(folder / "x.hatter").level.world


@pytest.mark.parametrize(
    ("options", "steps"),
    [
        (":is_slippery=False", 6),
        (":is_slippery=false:map_name=8x8", 14),
        (':desc=["SF","HG"],is_slippery=0', 2),
        (":desc=[SFF,HHG]:is-slippery=False:max_episode_steps=9", 3),
    ],
)
def test_options_reach_the_environment_and_its_save(tmp_path, options, steps):
    world = reopened(api.load_level(LAKE + options, 0.9), tmp_path)
    assert api.solve(world).start_value == pytest.approx(0.9 ** (steps - 1))
    assert world.max_steps == (9 if "max" in options else 100)


def test_a_random_lake_is_saved_as_it_was_drawn(tmp_path):
    level = api.load_level(LAKE + ":map_name=None")
    assert reopened(level, tmp_path).next_state.tolist() == level.world.next_state.tolist()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (":slippery=False", 'Did you mean "is_slippery"'),
        (":is_slippery=no", "True or False"),
        (":is_slippery", ":name=value"),
        (":is_slippery=0:is_slippery=1", "twice"),
        (":render_mode=human", "Hatter does the drawing"),
        (":entry_point=a.b", "no option"),
        (":desc={1: 2}", "a list of them"),
        (":map_name=str('4x4')", "cannot make"),
        (":max_episode_steps=0", "from 1"),
    ],
)
def test_a_wrong_option_is_refused(options, words):
    with pytest.raises(HatterError, match=words):
        api.load_level(LAKE + options)


def test_an_environment_with_a_table_is_a_level_and_is_left_alone(tmp_path):
    env = gymnasium.make("FrozenLake-v1", desc=["SF", "HG"], is_slippery=False, render_mode="human")
    assert api.solve(env).values.tolist() == pytest.approx([0.95, 1, 0, 0])
    assert not hasattr(env.unwrapped, "s")
    world = reopened(api.load_level(env, gamma=0.5), tmp_path)
    assert (api.solve(world).start_value, world.max_steps) == (0.5, 100)


def test_a_table_with_no_list_of_starts_begins_where_reset_does():
    class Steps:
        def __init__(self):
            self.P = [[[(1, 0, 3, True)]], [[(1, 0, 1, False)]]]

        def reset(self):
            return 1, {}

    assert api.solve(Steps()).start_value == pytest.approx(1 + 0.95 * 3)


def test_a_simulator_is_a_level_that_no_save_can_hold(tmp_path):
    level = api.load_level(gymnasium.make("MountainCar-v0", max_episode_steps=7))
    assert list(api.Game(level, compile=Compile.NEVER).drive(episodes=2)) == [-7, -7]
    with pytest.raises(HatterError, match="Register it"):
        reopened(level, tmp_path)
