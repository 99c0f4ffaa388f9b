from hatter_tui.ui.play.falls import Falls
from tests.ui.driving import new_game


def test_each_learner_has_its_own_falls():
    game = new_game("cliff")
    falls = Falls(game)
    game.move("east")
    game.drive(steps=300)
    own, learners = falls.counts()
    assert (own, learners) == (1, (game.history.moves(1)["reward"] == -100).sum())
    assert learners
    falls.settle()
    game.fresh_learner()
    assert falls.counts() == Falls(game).counts() == (1, 0)
    falls.settle()
    game.undo_fresh_learner()
    assert falls.counts() == (1, learners)
