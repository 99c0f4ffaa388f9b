"""The views of the play screen's board, and the scene that each makes of a game."""

from dataclasses import replace
from functools import partial
from typing import Any

from hatter_tui.game.evaluator import q_error
from hatter_tui.ui.boards.level_screen import View
from hatter_tui.ui.kinds.scene import TRAIL, Figures, Ribbon, Scene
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


def view_number(session: Session) -> int:
    """The learner's arrows wait for the first hand-over, so that they spoil no guess."""
    if session.view is not None:
        return session.view
    return int(session.controls.handed_over or session.controls.greedy_episode is not None)


def scene_of(session: Session, view: View) -> tuple[str, Scene]:
    """The view's own title and scene, with the play laid over it."""
    (about, scene), position, cards = view.show(session), session.snapshot.position, session.cards()
    chosen = None if session.controls.moving else session.presenter.cursor(position.state)
    marked = scene.figures and not (session.too_fast_to_read or session.showing or view.exact)
    title = view.title(
        "cards face up" if session.peeking and session.presenter.has_cards else about
    )
    if session.view is None and not (scene.figures or session.peeking):
        title = "Board"
    elif marked and session.is_followable and not scene.per_action:
        title, scene = _with_backup(session, title, scene)
    return title, replace(
        scene,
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
