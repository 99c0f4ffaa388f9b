"""The list of a campaign's stops, with a preview of the one under the cursor."""

from functools import partial

from textual.content import Content

from hatter_tui.campaign.attempts import ATTEMPTS
from hatter_tui.campaign.progress import best_win, campaign_files
from hatter_tui.campaign.reading import load_campaign
from hatter_tui.campaign.stop import Campaign, Stop
from hatter_tui.errors import HatterError
from hatter_tui.text.lines import Line, left, wrapped
from hatter_tui.text.numbers import number
from hatter_tui.ui.base.commands import BACK, EVERYWHERE, Command
from hatter_tui.ui.boards.browser import Browser
from hatter_tui.ui.campaign.challenges import SCREENS
from hatter_tui.ui.kinds.scene import Scene


class CampaignBrowser(Browser[Stop, Stop]):
    KEYS = (
        Command("down", "", "choose", "Choose a stop", "Campaign", shown_as="↑↓"),
        Command("enter", "choose", "begin", "Begin its challenge", "Campaign"),
        BACK,
        *EVERYWHERE,
    )

    def __init__(self, only: Campaign | None = None) -> None:
        """By default it lists Wonderland and the user's own."""
        super().__init__("Stops")
        self._campaigns = [only] if only else []
        self.options.add_class("broad")

    def about(self) -> str:
        return "Each stop has one idea, and a challenge that the real engine judges. Take any."

    def on_mount(self) -> None:
        if self._campaigns:
            self._fill()
        else:
            self.preview.say("Laying the table…")
            self.worker.do(self._load, patience=1)

    def _load(self) -> None:
        for path in campaign_files():
            try:
                self._campaigns.append(load_campaign(path))
            except HatterError as error:
                self.report(HatterError(str(error).partition("\n")[0]))
        self.call_later(self._fill)

    def _fill(self, at: Stop | None = None) -> None:
        """The cursor goes by default to the first stop that is not yet won."""
        rows: list[tuple[Stop | None, Content]] = []
        waiting: list[int] = []
        for title, stops in self._campaigns:
            won = [best_win(stop) is not None for stop in stops]
            rows.append((None, Content(f" {title} · {sum(won)} of {len(stops)} won")))
            for place, (stop, done) in enumerate(zip(stops, won, strict=True), 1):
                waiting += [len(rows)] * (stop is at if at else not done)
                words = f" {'✓' if done else place:>2} {left(stop.title, 23)} "
                rows.append((stop, Content.assemble(words, (stop.challenge, "italic"))))
        self.fill(rows, next(iter(waiting), 1))

    def action_choose(self) -> None:
        self.once_read(self._open)

    def _open(self, stop: Stop) -> None:
        then = partial(self._left, stop)
        if stop.challenge == "blind":
            self.hatter.open("blind", stop.level, stop.entrant, stop, then=then)
        else:
            self.app.push_screen(SCREENS[stop.challenge](stop), then)

    def _left(self, stop: Stop, onward: bool | None) -> None:
        stops = self._campaign_of(stop).stops
        later = stops[stops.index(stop) + 1 :]
        self._fill(later[0] if onward and later else stop)
        if onward and later:
            self.action_choose()
        elif onward:
            self._fill()

    def titles(self, entry: Stop) -> tuple[str, str]:
        return entry.title, entry.idea

    def read(self, entry: Stop) -> Stop:
        entry.par  # noqa: B018 (it is worked out once, here, off the screen's thread)
        return entry

    def show(self, entry: Stop, opened: Stop | HatterError) -> None:
        start, hidden = int(entry.level.world.starts[0]), entry.challenge == "blind"
        self.preview.show(Scene(entry.level, start, met=() if hidden else None))

    def describe(self, width: int, height: int) -> list[Line]:
        if not (stop := self.entry):
            return []
        lines, best = wrapped(stop.text, "text", width), best_win(stop)
        if best is not None:
            kind = ATTEMPTS.get(stop.challenge)
            words = kind.best_words(best) if kind else f"your widest lead: {number(best, 1)}"
            lines.append([(f"✓ Won · {words}", "mint bold")])
        if all(best_win(each) is not None for each in self._campaign_of(stop).stops):
            lines.append([(" O frabjous day! Every stop is won. ", "coal/spot bold")])
        return lines

    def _campaign_of(self, stop: Stop) -> Campaign:
        return next(each for each in self._campaigns if stop in each.stops)
