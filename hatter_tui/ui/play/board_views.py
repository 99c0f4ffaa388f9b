"""The views of the play screen's board, and the scene that each makes of a game."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hatter_tui.engine.history import path_of, points_of
from hatter_tui.experiments.measures import q_error
from hatter_tui.game.controls import Driver
from hatter_tui.learners.sample_store import SampleStore
from hatter_tui.text.numbers import counted
from hatter_tui.ui.boards.level_screen import View
from hatter_tui.ui.kinds.scene import GLIDE, PATH, TRAIL, Figures, Ribbon, Scene, samples_in
from hatter_tui.ui.play.remarks import banner
from hatter_tui.ui.play.session import Session
from hatter_tui.world import Ints


def _learned(session: Session, states: Ints, with_q: bool = False) -> Figures:
    return Figures.learned(session.knowledge(states), with_q)


def _visits(session: Session, states: Ints) -> Figures:
    return Figures.visited(session.knowledge(states).visits)


def _best(session: Session, states: Ints) -> Figures:
    return Figures.exact(session.solution).at(states) if session.solution else Figures()


def _error(session: Session, states: Ints) -> Figures:
    if (solution := session.solution) is None:
        return Figures()
    known = session.knowledge(states)
    error = Figures.error(known.values, solution.values[states])
    return error._replace(q=q_error(known, solution.q[states]))


def _view(name: str, about: str, figures: Any, exact: bool = False, **look: Any) -> View:
    def show(session: Session) -> tuple[str, Scene]:
        scene = Scene(session.game.level, None, figures and partial(figures, session), **look)
        return "still solving…" if exact and not session.solution else about, scene

    return View(name, show, exact)


VIEWS = (
    _view("plain", "", None),
    _view("arrows", "its best moves; greener is worth more", _learned),
    _view("values", "the tea that it expects from each place (V)", _learned, digits=1),
    _view(
        "Q per action",
        "the tea that it expects after each move",
        partial(_learned, with_q=True),
        digits=2,
        per_action=True,
    ),
    _view("visits", "steps taken from each state", _visits, digits=0, ramp="visits"),
    _view("best policy", "exact, over the true values (V*)", _best, exact=True, face_up=True),
    _view(
        "error", "how far its values are from the true ones", _error, True, digits=1, ramp="error"
    ),
)


def _shared(session: Session, states: Ints) -> Figures:
    """How much an update here would move each other state."""
    if (here := session.snapshot.features) is None:
        return Figures()
    phi = np.zeros((here.held.features.size, 1))
    for feature, amount in here.listed():
        phi[feature] = amount
    shares = session.game.run.reader.weighted(here.held._replace(weights=phi), states)[:, 0]
    return Figures(np.where(shares, shares / np.square(phi).sum(), np.nan))


def _samples(session: Session) -> tuple[str, Scene]:
    game, memory = session.game, session.game.run.agent.memory
    if isinstance(memory, SampleStore) and game.level.world.is_continuous:
        whose, (points, ended) = "that it fits", memory.taken()
    else:
        moves, world = session.snapshot.moves, game.level.world
        whose, points = "most recent", points_of(moves)
        ended = world.next_state[moves["outcome"]] == world.end
    about = f"the {counted(len(points), 'step')} {whose}; red ones ended"
    return about, Scene(game.level, samples=samples_in(points, ended))


FEATURE_VIEW = _view(
    "features", "how far an update here spreads", _shared, digits=2, ramp="visits", span=(0, 1)
)
SIMULATED_VIEWS = (
    VIEWS[0],
    _view("values", "its best moves; greener is worth more", _learned),
    View("samples", _samples),
    VIEWS[4],
)


def views_of(session: Session) -> list[View]:
    views = list(SIMULATED_VIEWS if session.game.level.world.simulator else VIEWS)
    if session.game.run.linear:
        views.insert(2 if session.game.level.world.simulator else len(views), FEATURE_VIEW)
    return views


def view_number(session: Session) -> int:
    """The learner's arrows wait for the first hand-over, so that they spoil no guess."""
    if session.view is not None:
        return session.view % len(views_of(session))
    return int(session.controls.handed_over or session.controls.greedy_episode is not None)


def scene_of(session: Session, view: View) -> tuple[str, Scene]:
    """The view's own title and scene, with the play laid over it."""
    (about, scene), position, cards = view.show(session), session.snapshot.position, session.cards()
    chosen = None if session.controls.moving else session.presenter.cursor(position.state)
    marked = scene.figures and not (session.too_fast_to_read or session.showing or view.exact)
    about = about if session.presenter.heats_arrows else about.partition(";")[0]
    title = view.title(
        "cards face up" if session.peeking and session.presenter.has_cards else about
    )
    if scene.figures and (fixed := session.presenter.off_the_board(position.state)):
        title = f"{view.title('')} · where {fixed}"
    if session.view is None and not (scene.figures or session.peeking):
        title = "Board"
    elif marked and session.is_followable and not scene.per_action:
        title, scene = _with_backup(session, title, scene)
    pace = session.controls.pace if session.controls.moving else GLIDE
    scene = replace(scene, pace=pace, path=path_of(session.moves(PATH), position.point))
    return title, replace(
        session.clock.timed(scene) if session.controls.driver is Driver.YOU else scene,
        player=position.state,
        trail=session.episode(TRAIL).tolist(),
        paid=position.last_reward,
        marks=session.game.run.marks()[1] if marked else (),
        cursor=session.cursor or chosen,
        seen=cards.seen,
        averages=cards.averages,
        face_up=session.peeking or scene.face_up,
        banner=banner(session),
        jolt=session.jolt or 0,
    )


def _with_backup(session: Session, title: str, scene: Scene) -> tuple[str, Scene]:
    backup, layout = session.snapshot.backup, session.game.level.layout
    signs = [*backup.labels, *backup.counts * session.presenter.draws_actions]
    labels = {layout.spot_of_action(state, action): sign for state, action, sign in signs}
    ribbon = Ribbon(backup.outcomes, "lilac")
    return backup.words or title, replace(scene, ribbon=ribbon, labels=labels, label_color="lilac")
