from dataclasses import replace

from hatter_tui.game.explain import explain
from hatter_tui.game.game import Game
from hatter_tui.learners.registry import REGISTRY


def test_the_sum_does_not_depend_on_how_the_rule_is_spelt():
    learner = replace(REGISTRY["q-learning"], rule="V: move Q towards r + gamma * the best next Q")
    game = Game("cliff", learner, {"alpha": 0.5, "initial_q": -4})
    game.move("north")
    said = explain(game.level, game.run).numbers
    assert said == "Q(r3c0, north) ← -4 + 0.5 × (-1 + 1 × -4 + 4) = -4.5"


def test_sarsa_s_rule_names_the_next_action():
    game = Game("cliff", "sarsa")
    assert "Q(s′,a′)" in explain(game.level, game.run).rule


def test_monte_carlo_tells_of_its_cut_only_where_it_has_one():
    def note(cut):
        game = Game("cliff", "mc", {"cut_after": cut})
        game.drive(steps=3)
        return explain(game.level, game.run, "yours").note

    assert note(20).endswith("is over, or the cut after 20 steps")
    assert note(0).endswith("G is known")
