import sys
from collections import Counter
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import ClipReward, NormalizeReward, RecordEpisodeStatistics

from hatter_tui.errors import HatterError
from hatter_tui.levels import gym_env
from hatter_tui.levels.catalogue import catalogue
from hatter_tui.levels.load import build_level, load_level
from hatter_tui.solvers.exact import solve
from tests.helpers import CASES
from tests.levels.building import step


@pytest.mark.parametrize(
    ("ours", "theirs", "columns", "actions"),
    [
        ("cliff", "CliffWalking-v1", 12, ["north", "east", "south", "west"]),
        ("frozen-lake", "FrozenLake-v1", 4, ["west", "south", "east", "north"]),
    ],
)
def test_our_classics_have_gymnasiums_tables(ours, theirs, columns, actions):
    level, table = load_level(ours), gymnasium.make(theirs).unwrapped.P
    for name, cell in zip(level.world.state_names, level.layout.cell_of, strict=True):
        for number, action in enumerate(actions):
            expected = Counter()
            for p, following, reward, ended in table[cell][number]:
                expected[
                    None if ended else "r{}c{}".format(*divmod(following, columns)), reward
                ] += p
            assert step(level, name, action) == pytest.approx(dict(expected))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("key", [entry.key for entry in catalogue() if entry.builtin])
def test_every_level_is_a_sound_environment(key):
    check_env(gymnasium.make(f"hatter/{key}-v0").unwrapped)


def test_an_ending_is_told_from_a_cut():
    env = gymnasium.make("hatter/cliff-v0", render_mode="ansi")
    assert env.reset(seed=0)[1]["state"] == "r3c0"
    assert env.render().splitlines()[-1] == "@CCCCCCCCCCG"
    steps = [env.step(action)[1:4] for action in [2, 0, *[2] * 11, 1]]
    assert steps == [(-100, False, False), *[(-1, False, False)] * 12, (-1, True, False)]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env = gymnasium.make("hatter/level-v0", level=CASES / "solved" / "one-loop.toml")
    env.reset()
    assert env.step(0)[1:4] == (1, False, True)


def test_a_room_with_fewer_machines_counts_round_them():
    env = gym_env.LevelEnv(CASES / "solved" / "wait-or-grab.toml")
    env.reset()
    assert env.step(1)[4]["action_mask"].tolist() == [1, 0]
    with pytest.raises(gymnasium.error.InvalidAction):
        env.step(2)
    assert env.step(1)[1:3] == (-2, True)


def test_an_environment_is_a_level():
    lake = load_level("gym:FrozenLake-v1", gamma=0.99)
    assert solve(lake.world).start_value == pytest.approx(0.54202593)
    assert solve(load_level("gym:CliffWalking", gamma=1).world).start_value == pytest.approx(-13)
    taxi = build_level(load_level("gym:Taxi").source)
    world = taxi.world
    assert (world.n_states, len(world.starts), world.gamma, world.max_steps) == (
        500,
        300,
        0.95,
        200,
    )
    assert (world.state_names[499], world.action_names[0][5]) == ("499", "5")
    assert taxi.state_label(7) == "7 (r0c0, G to B)"


def test_a_level_keeps_its_value_there_and_back():
    back = load_level("gym:hatter/maximization-bias-v0", gamma=1).world
    assert solve(back).values.tolist() == pytest.approx([0, -0.1, 0])


def test_an_id_never_imports_a_module(tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(HatterError, match="no environment"):
        load_level("gym:planted:FrozenLake-v1")
    assert "planted" not in sys.modules


@pytest.mark.parametrize(
    ("name", "words"),
    [("Pendulum-v1", "actions must be discrete"), ("FrozenLak-v1", '"FrozenLake-v1"')],
)
def test_other_ids_get_a_message(name, words):
    with pytest.raises(HatterError, match=words):
        load_level(f"gym:{name}")


@pytest.fixture
def taxi(monkeypatch):
    """Registers a taxi with some wrappers and options, and loads it."""

    def load(*wrappers, **options):
        spec = replace(
            gymnasium.spec(load_level("gym:Taxi").name),
            id="OurTaxi-v0",
            additional_wrappers=wrappers,
            kwargs=options,
        )
        monkeypatch.setitem(gymnasium.registry, spec.id, spec)
        return load_level("gym:OurTaxi-v0")

    return load


def test_a_reward_wrapper_changes_the_table_as_it_does_the_play(taxi):
    clipped = taxi(ClipReward.wrapper_spec(min_reward=-1, max_reward=1))
    plain = gymnasium.make(load_level("gym:Taxi").name).unwrapped
    _, after, reward, ended = np.array([[a[0] for a in s.values()] for s in plain.P.values()]).T
    values = np.zeros(500)
    for _ in range(500):
        values = (reward.clip(-1, 1) + 0.95 * (1 - ended) * values[after.astype(int)]).max(axis=0)
    assert solve(clipped.world).start_value == pytest.approx(plain.initial_state_distrib @ values)


def test_play_that_the_table_does_not_describe_is_refused(taxi):
    with pytest.raises(HatterError, match="does not play as its table"):
        taxi(fickle_passenger=True)
    with pytest.raises(HatterError, match="does not play as its table"):
        taxi(NormalizeReward.wrapper_spec())
    assert taxi(RecordEpisodeStatistics.wrapper_spec(), is_rainy=True).world.n_states == 500


@pytest.mark.parametrize("name", ["casino", "bandit", "frozen-lake"])
def test_our_own_environments_play_as_their_tables_say(name):
    world = load_level(f"gym:hatter/{name}-v0").world
    assert world.max_steps == load_level(name).world.max_steps


@pytest.mark.parametrize(("limit", "steps"), [(None, 30), (5, 5), (100, 100)])
@pytest.mark.parametrize("name", ["casino", "level"])
def test_max_episode_steps_replaces_the_levels_limit(name, limit, steps):
    env = gymnasium.make(f"hatter/{name}-v0", level="casino", max_episode_steps=limit)
    env.reset(seed=0)
    assert [env.step(0)[3] for _ in range(steps)] == [False] * (steps - 1) + [True]
    assert env.spec.max_episode_steps == steps
