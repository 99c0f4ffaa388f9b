import threading
import time

from hatter_tui.game import evaluator as module
from hatter_tui.game.game import Game
from hatter_tui.jit import Compile


def test_a_slow_evaluation_gives_way_to_a_newer_policy(monkeypatch):
    game, begun, marked = Game("cliff", compile=Compile.NEVER), threading.Event(), threading.Event()

    def value(world, policy, progress):
        if not begun.is_set():
            begun.set()
            while True:
                time.sleep(0.01)
                progress(0.0)
        return -13.0, False

    monkeypatch.setattr(module, "policy_value", value)
    monkeypatch.setattr(module, "PATIENCE", 0)
    evaluator = module.Evaluator(game.level.world, lambda: begun.is_set() and marked.set())
    try:
        evaluator.solve()
        evaluator.ask(game.run)
        assert begun.wait(30)
        game.drive(steps=1)
        assert marked.wait(30)
        assert [each.steps for each in evaluator.evaluations(game.run)] == [1]
        game.fresh_learner()
        game.drive(steps=5)
        assert evaluator.evaluations(game.run) == []
    finally:
        evaluator.close()
