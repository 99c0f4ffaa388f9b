"""The chart panels: how the returns have gone, and the learner against the exact answer."""

import math

import numpy as np

from hatter_tui.game.game import TOGETHER, YOU
from hatter_tui.text.braille import Series
from hatter_tui.text.chart import chart
from hatter_tui.text.lines import Line, bar, notice, spread, wrapped
from hatter_tui.text.numbers import figure, number
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab

RECENT = 0.8  # of its steps, that a moving learner had taken at an evaluation that still counts
SMOOTHING = 3  # milestones
DEPTH = 3  # how far below the best value the chart goes, in multiples of it


def _has_flat_returns(session: Session) -> bool:
    """As where only the last step pays. The curve then has the steps, which do change."""
    score = session.game.score(session.game.run.learner.name)
    alike = score.episodes > 1 and score.best == score.mean and session.game.level.world.can_end
    return alike and len(_lengths(session).x) > 1


def _lengths(session: Session) -> Series:
    """The mean steps of the episodes between one evaluation and the next."""
    firsts = {
        each.episodes: each.steps for each in session.evaluator.evaluations(session.game.run)[::-1]
    }
    episodes, steps = np.array(sorted((firsts | {0: 0}).items())).T
    return Series(session.game.run.learner.title, episodes[1:], np.diff(steps) / np.diff(episodes))


def _curve_title(session: Session) -> str:
    level = session.game.level
    if _has_flat_returns(session):
        return f"Steps in each {level.episode_word}"
    return level.curve_title + " (return)" * (not level.world.scored_by_steps)


def _returns(session: Session, area: Area) -> list[Line]:
    game, word = session.game, session.game.level.episode_word
    if _has_flat_returns(session):
        return chart([_lengths(session)], area.width, area.height, None, word, log_x=True)
    runs = dict(game.runs)
    others = [name for name in runs if name != game.run.learner.name][-2:]
    styles = {**dict(zip(others, ("rose", "lilac"), strict=False)), game.run.learner.name: "mint"}
    scores = game.scores
    styles = {name: style for name, style in styles.items() if game.score(name).episodes}
    references = {} if session.par is None else {session.par_word: session.par}
    if styles and (best := session.personal_best) is not None:
        references["your best"] = best
    elif not styles:
        styles = {name: "honey" for name in (TOGETHER, YOU) if name in scores}
    if not styles:
        words = (
            f"Finish your first {word}, or press space and watch {game.run.learner.title} learn."
        )
        if session.controls.handed_over:
            words = f"The curve begins when the first {word} is over. + is faster."
        return notice(words, area.width, area.height)
    series = [
        Series(
            runs[name].learner.title if name in runs else name,
            *game.score(name).log_curve(SMOOTHING),
        )
        for name in styles
    ]
    colors = list(styles.values())
    return chart(series, area.width, area.height, references, word, colors, log_x=True)


def _exact(session: Session, area: Area) -> list[Line]:
    solution, evaluations = session.solution, session.evaluator.evaluations(session.game.run)
    if not solution or not evaluations:
        what = "what its plan is worth" if solution else "the exact answer"
        return notice(f"Working out {what}…", area.width, area.height)
    now, best = evaluations[-1], solution.start_value
    lost = now.greedy_value == -np.inf
    value = "no way yet" if lost else number(now.greedy_value)
    steps_now = session.game.run.steps
    old = now.steps < steps_now * (RECENT if session.controls.moving else 1)
    share: Line = [
        ("best move in ", "muted"),
        (f"{now.best_share:.0%}", "muted" if old else "text bold"),
        (" of places ", "muted"),
    ]
    start: Line = [("its plan: " if lost else "its plan is worth ", "muted"), (value, "mint bold")]
    end: Line = [("best ", "muted"), (number(best), "lilac")]
    if old:
        start = [(f"at step {figure(now.steps, 5, 0)}: ", "honey"), (value, "muted")]
        end = [("updating…", "honey")]
    share += bar(now.best_share, max(0, area.width - 31), "mint")
    lines = [spread(start, end, area.width), share]
    if area.height > 8 and now.error == now.error:
        error = number(now.error), "text"
        lines.append([("its notes (Q) are off by about ", "muted"), error])
    values = np.array([each.greedy_value for each in evaluations])
    if len(evaluations) < 2 or not np.isfinite(best):
        words = "The true worth of its best guesses is drawn here as it learns."
        return lines + wrapped(words, "faint", area.width)[: area.height - len(lines)]
    steps = np.array([each.steps for each in evaluations])
    # A policy that circles is worth next to −∞, which would flatten all that is worth seeing.
    floor = best - DEPTH * max(abs(best), 1.0)
    begins = min(max(0, int((values > floor).argmax()) - 3), len(values) - 2)  # as it first rises
    steps, values = steps[begins:], np.fmax(values[begins:], floor)
    scale = min(float(values.min()), best - max(abs(best), 1.0) / 10), best
    series, height = [Series("", np.maximum(steps, 1), values)], max(3, area.height - len(lines))
    best_line = {"best": best}
    return lines + chart(series, area.width, height, best_line, "step", y_range=scale, log_x=True)


def _estimate(session: Session, area: Area) -> list[Line]:
    found = [each for each in session.evaluator.evaluations(session.game.run) if each.estimate]
    if not (found and (now := found[-1].estimate)):
        return notice("Simulating its best play…", area.width, area.height)
    lines: list[Line] = [
        [("its best play: ", "muted"), (now.words(), "mint bold")],
        [(f"mean of {now.steps.runs:,} simulated episodes", "muted")],
    ]
    if len(found) < 2 or area.height < 5:
        return lines
    stats = [each.estimate.scored for each in found if each.estimate]
    means, margins = np.array([(each.mean, each.margin) for each in stats]).T
    series = [Series("", np.array([max(each.steps, 1) for each in found]), means, margins)]
    goal = {} if (target := session.game.level.layout.target) is None else {"goal": target}
    return lines + chart(series, area.width, area.height - 2, goal, "step", log_x=True)


def _has_curve(session: Session) -> bool:
    """One episode is only a point."""
    return session.every_panel or any(s.episodes > 1 for s in [*session.game.scores.values()])


def _has_evaluation(session: Session) -> bool:
    """Unasked, it waits until the learner's own play has made a plan worth measuring."""
    game = session.game
    if game.level.world.simulator:
        return False
    if session.peeking or session.every_panel or not session.shows_evaluation:
        return session.shows_evaluation
    values = (each.greedy_value for each in session.evaluator.evaluations(game.run))
    return game.score(game.run.learner.name).episodes > 1 and any(map(math.isfinite, values))


CURVE = Tab(
    "Curve",
    _returns,
    _curve_title,
    _has_curve,
    follows_player=False,
    comes_forward=Session.is_watching,
)
EXACT = Tab(
    "Exact",
    _exact,
    lambda _: "Against the exact answer",
    _has_evaluation,
    follows_player=False,
    comes_forward=Session.is_watching,
)


ESTIMATE = Tab(
    "Estimate",
    _estimate,
    lambda _: "Estimated by simulation",
    lambda session: session.game.level.world.simulator and session.shows_evaluation,
    follows_player=False,
    comes_forward=Session.is_watching,
)
