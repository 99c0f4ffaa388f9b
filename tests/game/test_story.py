import pytest

from hatter_tui.game.backups import backup_of
from hatter_tui.game.controls import Controls
from hatter_tui.game.evaluator import evaluate_run
from hatter_tui.game.game import Game
from hatter_tui.game.story import Narrator, Phase
from hatter_tui.solvers.exact import solve

HALF_A_MINUTE = 340_000  # steps: the fewest that the automatic speed gives


def told(level, learner, steps, seed=0, **settings):
    """The story after each twelfth more steps."""
    game, evaluations, stories = Game(level, learner, settings, seed), [], []
    solution = solve(game.level.world)
    while game.steps < steps:
        game.drive(steps=1 + game.steps // 12)
        evaluations.append(evaluate_run(game.run, solution))
        facts = game.level, game.run, game.history.log.seen, evaluations, solution.start_value
        stories.append(Narrator(*facts).story())
    return stories


def test_q_learning_on_the_cliff_goes_through_each_phase_in_turn():
    stories = told("cliff", "q-learning", 50_000)
    assert list(dict.fromkeys(each.phase for each in stories)) == list(Phase)[:4]
    assert stories[0].words == "Trying untried moves (1 of 148). No goal found yet."
    assert (
        stories[-1].words
        == "Settled on the best way in 13 steps. Its random moves can make it fall."
    )


@pytest.mark.parametrize("level", ["cliff", "casino"])
@pytest.mark.parametrize("learner", ["mc", "sarsa", "q-learning", "lspi"])
def test_the_main_learners_settle_within_half_a_minute(level, learner):
    stories = told(level, learner, HALF_A_MINUTE)
    phases = {each.phase for each in stories}
    assert Phase.SETTLED in phases
    assert Phase.STUCK not in phases
    assert max(len(each.words) for each in stories) < 80


@pytest.mark.parametrize(
    ("level", "learner", "settings", "steps", "advice"),
    [
        ("poor-features", "lspi", {"degree": 0}, 10_000, "tabular features"),
        ("queens-croquet", "mc", {"cut_after": 0}, 10**6, "cut after 20"),
        ("casino", "q-learning", {"epsilon": 0}, 2_000, "more epsilon"),
    ],
)
def test_a_learner_that_is_stuck_says_what_to_try(level, learner, settings, steps, advice):
    last = told(level, learner, steps, **settings)[-1]
    assert last.phase is Phase.STUCK
    assert advice in last.advice
    assert len(f" {last.words} {last.advice} (l).") <= 80


def test_the_speed_rises_by_itself_until_the_person_sets_it(monkeypatch):
    monkeypatch.setattr(Controls, "wake", lambda controls: None)  # so that no thread plays
    controls, seconds = Controls(Game("casino")), 0.0
    controls.hand_over()
    assert controls.speed == 2
    while seconds < 30:
        seconds += controls.play(max(1, controls.speed // 10))[0] / controls.speed
        assert controls.game.steps > HALF_A_MINUTE or not controls.may_slow_down
    assert controls.may_slow_down
    controls.hand_over()
    controls.hand_over()
    assert controls.speed == 2
    controls.change_speed(1)
    controls.play(1_000)
    assert controls.speed == 5


@pytest.mark.parametrize(
    ("learner", "first", "words"),
    [
        ("q-learning", "r2c4 (Q)", "1 step and the best move in r2c5 (max)"),
        ("sarsa", "r2c3 (Q)", "1 step and its next move in r2c4 (a′)"),
        ("expected-sarsa", "r2c4 (Q)", "1 step and its mean move in r2c5 (mean)"),
        ("n-step-sarsa", "r2c0 (Q)", "4 steps and its next move in r2c4 (a′)"),
        ("actor-critic", "r2c4 (V)", "1 step and the value of r2c5 (V′)"),
    ],
)
def test_a_backup_is_of_the_steps_that_the_rule_used(learner, first, words):
    game = Game("cliff", learner)
    for move in "north", *["east"] * 5:
        game.move(move)
    backup = backup_of(game.run, game.history.moves()["outcome"], ())
    assert backup.words == f"Backup: {first} learns from {words}"
    assert backup.labels[-1][:2] == tuple(game.run.agent.report[:2])


def test_monte_carlo_backs_up_a_whole_episode_and_nothing_before_its_end():
    game = Game("cliff", "mc")
    for move in "north", *["east"] * 11, "south":
        assert not backup_of(game.run, game.history.moves()["outcome"], ()).outcomes
        game.move(move)
    backup = backup_of(game.run, game.history.moves()["outcome"], ())
    assert (len(backup.outcomes), backup.words) == (13, "Backup: r3c0 (Q) learns from 13 steps")


@pytest.mark.parametrize("learner", ["mcts", "rollout"])
def test_a_planners_futures_are_those_of_its_last_move(learner):
    game = Game("cliff", learner, {"simulations": 40, "depth": 6})
    world = game.level.world
    game.drive(steps=2)
    futures, state = game.run.futures(), game.position.last_state
    firsts = [each for each in futures if not each.depth]
    assert sum(each.tries for each in firsts) == 40
    assert len(futures) > len(firsts) == 4
    for each in firsts:
        assert each.value == pytest.approx(game.run.agent.q[world.origin(each.outcomes[0])])
    for each in futures:
        origins = [world.origin(outcome)[0] for outcome in each.outcomes]
        assert origins == [state, *world.next_state[list(each.outcomes[:-1])]]
    game.move(0)
    assert game.run.futures() == []
