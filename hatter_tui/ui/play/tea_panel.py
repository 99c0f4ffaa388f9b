"""The tea panel: the score as a cup that drains, fills and smashes, and the players beside par."""

from math import ceil

from hatter_tui.game.controls import Driver
from hatter_tui.game.game import SOLVED, TOGETHER, YOU
from hatter_tui.text.lines import Line, beside, width_of, wrapped
from hatter_tui.text.numbers import counted, figure, number
from hatter_tui.text.tables import styled, table
from hatter_tui.ui.play.session import Session
from hatter_tui.ui.widgets.panel import Area, Tab

CUP = 12  # columns
_LEVELS = " ▁▂▃▄▅▆▇█"
_SMASHED: list[Line] = [
    [(" ˙  ", "tea"), ("\\|/", "rose bold"), ("  ·", "tea")],
    [("▙▖  ▗   ▟ ▚", "text")],
    [("▝▜▙ ▄▖▗▛▘▗▘", "text")],
    [("▁▂▃▄▄▃▂▂▁ ▁", "tea")],
]


def cup(share: float, height: int) -> list[Line]:
    depth = max(2, min(height - 3, 5))
    eighths = round(min(max(share, 0), 1) * (8 * depth - 2))
    lines: list[Line] = [[("   ) ) )" if eighths else "", "faint")]] if height > 4 else []
    for y in range(depth):
        tea = _LEVELS[min(max(eighths - 8 * (depth - 1 - y), 0), 8)] * 7
        handle = {0: "▛▀▖", max(1, depth - 2): "▙▄▘"}.get(y, "▌ ▌" if y < depth - 2 else "▌")
        lines.append([("▐", "text"), (tea, "tea/floor"), (handle, "text")])
    foot: Line = [(" ▀█", "text"), ("♥♥♥", "rose/text"), ("█▀", "text")]
    return [*lines, foot, [("▀▀▀▀▀▀▀▀▀▀", "mint")]]


def _paint(session: Session, area: Area) -> list[Line]:
    game, cups, showing = session.game, session.presenter.counts_cups, session.showing
    finished = game.finished if session.too_fast_to_read else session.just_finished
    finished = None if session.shows_next_start else finished
    at, by_steps = session.snapshot.position, game.level.world.scored_by_steps
    score = finished.score if finished else at.score(game.level.world)
    score = showing.score if showing and showing.score is not None else score
    par = session.par
    smashed = session.fell(session.episode(1_000))
    picture: list[Line] = (
        [[] for _ in range(min(area.height, 8) - 4)] + _SMASHED
        if smashed
        else cup(session.presenter.cup_share(score, par), area.height)
    )
    width = area.width - CUP - (area.width > 40)
    steps = session.snapshot.position.episode_steps
    progress = f"step {steps:,}"
    if cups and not game.level.world.can_end:
        progress = f"{game.level.layout.words.step} {steps}/{game.level.world.max_steps}"
    if finished or (showing and showing.over):
        progress = f"last {game.level.episode_word}"
    unit = "" if not cups else " cup" if score == 1 else " cups"
    if by_steps:
        unit, progress = " step" + "s" * (score != 1), "over" if finished else "so far"
    lines: list[Line] = [[(number(score), "honey bold"), (f"{unit} · {progress}", "muted")]]
    if width_of(lines[0]) > width:
        lines[0][1] = f" · {progress}", "muted"
    scores = _scores(session, min(width, 36))
    if area.height > len(scores) + 1:
        lines.append(_cups(score, par, width) if cups else [])
    lines += scores
    if area.height > len(lines) + 2 and (latest := _latest(session)):
        lines += [[], [("latest", "muted")], *wrapped(latest, "text", width)[:1]]
    return beside(picture, CUP + (area.width > 40), lines)


def _latest(session: Session) -> str:
    """The scores of whoever finished the last episode, newest first."""
    finished = session.game.finished
    recent = session.game.score(finished.player).recent[:-9:-1].tolist() if finished else []
    return "  ".join(number(each, 1) for each in recent)


def _cups(score: float, par: float | None, width: int) -> Line:
    """A row of small cups, all full at par."""
    count = min(width // 2 - 1, 12)
    full = min(count, max(0, ceil(count * score / par))) if par and par > 0 else 0
    return [("☕" * full, ""), ("· " * (count - full), "faint")]


def _digits(score: float) -> int:
    return 2 if 0.005 < abs(score) < 0.1 else 1 if round(score, 1) % 1 else 0


def _scores(session: Session, width: int) -> list[Line]:
    game, learner = session.game, session.game.run.learner
    wide = 6 if width < 30 else 7

    def row(name: str, style: str, *figures: float | None) -> Line:
        cells = (figure(each, wide - 1, _digits(each or 0)) for each in figures)
        return [(name, style), *styled("text", *cells)]

    players = [(YOU, YOU, "honey"), (learner.name, learner.title, "mint")]
    players += [(name, name, "lilac") for name in (TOGETHER, SOLVED) if name in game.scores]
    bests = {name: game.score(name).best for name, _, _ in players} | {YOU: session.personal_best}
    rows = [
        row(title, style, bests[name], game.score(name).lately) for name, title, style in players
    ]
    has_par = session.par is not None or not game.level.world.simulator  # or it is being solved
    rows = [
        styled("muted", "", "best", "mean"),
        *rows[:2],
        *[row(session.par_word, "muted", None, session.par)] * has_par,
        *rows[2:],
    ]
    lines = table(rows, (width - 2 * wide, wide, wide))
    if len(game.level.falls):
        own = session.controls.driver is Driver.YOU
        falls = game.falls.get(YOU if own else learner.name, 0)
        lines.insert(4, [(counted(falls, "fall") + " by you" * own, "rose" if falls else "muted")])
    return lines


TEA = Tab("Cup", _paint, lambda _: "Cup of tea")
