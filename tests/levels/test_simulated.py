"""The pendulum and the mountain car, against outside physics and their published results."""

import math

import gymnasium
import numpy as np
import pytest
from scipy.integrate import solve_ivp

import hatter_tui.levels.gym_env  # noqa: F401 (it registers the levels)
from hatter_tui import api
from hatter_tui.engine.run import Run
from hatter_tui.errors import HatterError
from hatter_tui.game.rewind import Timeline
from hatter_tui.jit import Compile
from hatter_tui.levels.load import load_level
from tests.helpers import level_of, run, run_json

PENDULUM, CAR = load_level("pendulum"), load_level("mountain-car")


def swing(point, u, g=9.8, m=2.0, cart=8.0, length=0.5):
    """A tenth of a second, integrated finely."""

    def rates(_, state):
        theta, omega, k = *state, 1 / (m + cart)
        above = g * math.sin(theta) - k * m * length * omega**2 * math.sin(2 * theta) / 2
        below = 4 * length / 3 - k * m * length * math.cos(theta) ** 2
        return omega, (above - k * u * math.cos(theta)) / below

    return solve_ivp(rates, (0, 0.1), point, rtol=1e-10, atol=1e-12).y[:, -1]


def test_the_pendulum_follows_a_fine_integration():
    level = level_of("[pendulum]\nnoise = 0\npole_mass = 3\nlength = 0.7\nforce = 40")
    steps = api.collect(level, episodes=10)
    for (before, after), action in zip(steps.points, steps.action, strict=True):
        assert after == pytest.approx(swing(before, 40 * (action - 1), m=3, length=0.7), abs=2e-3)


def test_the_pendulums_noise_starts_rewards_and_endings():
    steps = api.collect(PENDULUM, episodes=2000)
    (before, after), ended = steps.points.transpose(1, 0, 2), steps.next_state == PENDULUM.world.end
    assert len(ended) / 2000 == pytest.approx(8.6, abs=0.2)
    assert np.array_equal(ended, abs(after[:, 0]) > math.pi / 2)
    assert np.array_equal(steps.reward, -1.0 * ended)
    assert 0.199 < abs(before[1:][ended[:-1]]).max(axis=0).min() <= 0.2
    shares = []  # of the way from the hardest push that noise allows to the softest
    for at in np.flatnonzero(abs(before[:, 0]) < 0.6)[:150]:  # lying flat, no push tells
        low, high = (swing(before[at], 50 * (steps.action[at] - 1) + n)[1] for n in (10, -10))
        shares.append((after[at, 1] - low) / (high - low))
    assert (min(shares), np.mean(shares), max(shares)) == pytest.approx((0, 0.5, 1), abs=0.08)


def test_the_mountain_car_is_gymnasiums():
    theirs, ours = (
        gymnasium.make("MountainCar-v0").unwrapped,
        gymnasium.make("hatter/mountain-car-v0"),
    )
    theirs.reset(seed=0)
    dice, walls = np.random.default_rng(0), 0
    for seed in range(5):
        point, ended = ours.reset(seed=seed)[0], False
        assert -0.6 <= point[0] <= -0.4
        assert point[1] == 0
        while not ended:
            action = int(dice.integers(3)) if dice.random() < 0.2 else 2 * int(point[1] > 0)
            theirs.state = tuple(point)
            point, reward, ended, _, _ = ours.step(action)
            assert (reward, ended) == theirs.step(action)[1:3]
            assert point == pytest.approx(theirs.state, abs=1e-12)
            walls += point[0] == -1.2
    assert walls


@pytest.mark.parametrize(
    ("alpha", "expected"),
    [(0.1, (3360, 206, 138)), (0.2, (2260, 168, 128)), (0.5, (1540, 142, 118))],
)
def test_sarsa_on_the_mountain_car_takes_the_known_steps(alpha, expected):
    """Sutton and Barto's figure 10.2, as recomputed apart from Hatter."""
    [found] = api.compare(CAR, "sarsa", alpha=alpha, episodes=500, runs=100)
    steps = -found.whole.mean
    assert (steps[0], steps[95:105].mean(), steps[400:].mean()) == pytest.approx(expected, rel=0.1)


def test_lspi_balances_better_with_more_random_episodes(tmp_path):
    def balanced(episodes):
        fits = (
            api.fit(PENDULUM, api.collect(PENDULUM, episodes=episodes, seed=n)) for n in range(12)
        )
        return np.mean([api.judge(PENDULUM, fit).estimate.steps.mean for fit in fits])

    assert balanced(10) < 1500 < balanced(200) <= balanced(1000)
    assert (
        run("collect", "pendulum", "--episodes", 1000, "-o", tmp_path / "falls.csv").exit_code == 0
    )
    report = run_json("fit", "pendulum", tmp_path / "falls.csv")
    assert report["greedy_steps"]["mean"] >= 2700
    assert report["greedy_score"]["mean"] >= -0.1
    assert report["greedy_steps"]["margin"] >= 0
    assert len(report["weights"]) == 10


@pytest.mark.parametrize(
    "settings",
    [{}, {"regressor": "trees"}, {"features": "bins"}, {"features": "tiles"}],
    ids=str,
)
@pytest.mark.slow
def test_fitted_q_balances_too(settings):
    fit = api.fit(PENDULUM, api.collect(PENDULUM, episodes=1000), "fqi", **settings)
    assert (fit.status, api.judge(PENDULUM, fit).shown > 2700) == ("converged", True)


@pytest.mark.parametrize("learner", ["q-learning", "expected-sarsa", "mc", "sarsa-lambda"])
def test_each_online_learner_drives_the_car_with_its_defaults(learner):
    assert api.train(CAR, learner, steps=200_000).greedy.shown > -170


def test_lspi_learns_from_its_own_falls():
    assert api.train(PENDULUM, "lspi", steps=3000).greedy.shown > 2700


def test_an_estimate_has_the_margin_of_its_episodes():
    found = api.judge(PENDULUM, "random").estimate
    steps = api.collect(PENDULUM, episodes=found.steps.runs)
    lengths = np.diff(np.flatnonzero(steps.reward), prepend=-1)
    assert found.steps.margin == pytest.approx(1.96 * lengths.std() / len(lengths) ** 0.5, rel=0.15)
    assert found.steps.mean == pytest.approx(lengths.mean(), abs=2 * found.steps.margin)
    assert found.value.mean == pytest.approx(-(0.95 ** (lengths - 1.0)).mean(), abs=0.01)


def test_an_empty_table_is_the_published_level():
    for level, text in (PENDULUM, "[pendulum]"), (CAR, "[mountain-car]"):
        bare = level_of(text)
        assert (bare.world.gamma, bare.world.max_steps) == (
            level.world.gamma,
            level.world.max_steps,
        )
        assert (bare.learner, bare.settings) == (level.learner, level.settings)
        assert bare.world.simulator.identity == level.world.simulator.identity


def test_a_files_settings_come_before_those_of_its_kind():
    level = level_of('[pendulum]\n[settings]\nfeatures = "bins"')
    assert api.Game(level).run.settings["features"] == "bins"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[pendulum]\nlenght = 1", 'Did you mean "length"'),
        ("[pendulum]\nlength = 0", "from 0.01 to 100"),
        ("[pendulum]\nstars = [5, 3, 9]", "each higher"),
        ("[mountain-car]\ngoal = -0.5", "must start between"),
        ('learner = "dyna-q"\n[pendulum]', "keeps a table"),
        ('[pendulum]\n[settings]\nfeatures = "tabular"', "no table can list them"),
        ("[pendulum]\n[settings]\ntiles = 1000\ntilings = 64", "Lower tiles"),
    ],
)
def test_a_mistake_is_named(text, words):
    with pytest.raises(HatterError, match=words):
        level_of(text)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve pendulum", "states are continuous"),
        ("solve gym:Blackjack-v1", "only a simulator"),
        ("evaluate mountain-car --method td0", "needs a table"),
        ("collect pendulum --steps 5 --policy optimal -o x.csv", "needs a table"),
        ("train pendulum --learner mcts --steps 5", "These can learn here: q-learning, sarsa"),
        ("train gym:Blackjack-v1 --learner rollout --steps 5", "cannot be asked"),
        ("train pendulum --learner fqi --regressor exact --steps 5", "linear or trees"),
        ("play pendulum --blind", "Blind play needs a table"),
    ],
)
def test_what_cannot_work_says_why(command, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(*command.split())
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_a_file_of_points_is_read_back_exactly_and_from_a_spreadsheet(tmp_path):
    steps, path = api.collect(PENDULUM, episodes=20), tmp_path / "falls.csv"
    api.write_experience(path, PENDULUM, steps)
    text = path.read_text()
    assert text.startswith("theta,omega,action,reward,next_theta,next_omega,ended\n")
    sheet = text.replace(",", ";").replace(".", ",").replace("next_", "Next ").upper()
    for written in text, "\ufeffFalls\r\n" + sheet.replace("\n", "\r\n"):
        path.write_text(written, "utf-8", newline="")
        found = api.read_experience(path, PENDULUM)
        np.testing.assert_equal((*found[:4], found.points), (*steps[:4], steps.points))


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("nan,0,left,0,0,0,false", ":2: theta must be a finite number"),
        ("0,0,up,0,0,0,false", ':2: This level has no action "up"'),
        ("0,0,left,0,,,false", ":2: next_theta must be"),
    ],
)
def test_a_wrong_point_is_named_by_its_line(row, words, tmp_path):
    (path := tmp_path / "x.csv").write_text(
        f"theta,omega,action,reward,next_theta,next_omega,ended\n{row}"
    )
    with pytest.raises(HatterError, match=words):
        api.read_experience(path, PENDULUM)


def test_data_of_another_level_is_refused_and_other_units_are_noticed(tmp_path):
    steps, path = api.collect(PENDULUM, episodes=20), tmp_path / "degrees.csv"
    with pytest.raises(HatterError, match="another level"):
        api.fit(CAR, steps)
    api.write_experience(path, PENDULUM, steps.with_points(np.degrees(steps.points)))
    assert "theta lies outside -1.57 to 1.57: check its units" in api.fit(PENDULUM, path).note
    assert "units" not in api.fit(PENDULUM, steps).note


@pytest.mark.slow
def test_sarsa_balances_cartpole_by_episode_600():
    [found] = run_json("train", "gym:CartPole-v1", "--learner", "sarsa", "--episodes", 600)["runs"]
    assert np.mean(found["returns"][-100:]) > 150
    assert found["greedy_steps"] == found["greedy_score"]


def test_blackjack_is_a_table_of_its_tuples(interpreted):
    level = load_level("gym:Blackjack-v1")
    trained, names = api.train(level, "mc", episodes=8000), level.world.state_names
    stick, hit = trained.knowledge.q[names.index("20,10,0")]
    assert (stick, hit < -0.5) == (pytest.approx(0.43, abs=0.12), True)  # a 20 against a ten
    assert -0.16 < trained.greedy.shown < 0.02  # the best is −0.04, and random play −0.4


class Faulty(gymnasium.Env):
    """It cuts itself off at the third step, counts its actions from 5, and can be made to fail."""

    # Its spaces are as large as CartPole's, so that the two share a compiled loop.
    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (4,))
    action_space = gymnasium.spaces.Discrete(2, start=5)
    broken = False

    def reset(self, *, seed=None, options=None):
        self.steps = 0
        return np.zeros(4), {}

    def step(self, action):
        self.steps += 1
        return np.full(4, np.nan if self.broken else self.steps), action, False, self.steps == 3, {}


@pytest.mark.parametrize("mode", [Compile.NEVER, Compile.AT_ONCE])
def test_a_simulators_own_cut_and_its_errors_come_through(mode, monkeypatch):
    monkeypatch.setitem(
        gymnasium.registry, "Faulty-v0", gymnasium.envs.registration.EnvSpec("Faulty-v0", Faulty)
    )
    played = Run(load_level("gym:Faulty-v0").world, "sarsa", {"features": "tiles"}, compile=mode)
    assert set(played.play(episodes=30)) <= {15, 16, 17, 18}
    assert played.steps == 90
    monkeypatch.setattr(Faulty, "broken", True)
    with pytest.raises(HatterError, match=r"Faulty-v0 failed: .* not finite"):
        played.play(5)


def test_a_whole_number_outside_its_space_is_refused(monkeypatch):
    spec = gymnasium.envs.registration.EnvSpec("Faulty-v0", Faulty)
    monkeypatch.setitem(gymnasium.registry, "Faulty-v0", spec)
    monkeypatch.setattr(Faulty, "observation_space", gymnasium.spaces.MultiDiscrete([3] * 4))
    with pytest.raises(HatterError, match="outside its observation_space"):
        load_level("gym:Faulty-v0")


def test_a_simulator_has_no_rewind_and_its_save_goes_on_from_a_new_episode(tmp_path):
    game = api.Game("gym:CartPole-v1", "sarsa", compile=Compile.NEVER)
    game.drive(steps=3)
    game.choose("q-learning")
    point = game.position.point
    game.drive(steps=1)
    assert game.position.point[0] == pytest.approx(point[0] + 0.02 * point[1], abs=1e-6)
    with pytest.raises(HatterError, match="no rewind"):
        Timeline(game).go_to(1)
    api.save_game(game, tmp_path / "pole.hatter")
    opened = api.load_game(tmp_path / "pole.hatter")
    assert (opened.steps, opened.position.episode_steps) == (4, 0)
    assert np.array_equal(opened.run.linear.weights, game.run.linear.weights)
