"""What the screens of races, reviews and duels have in common."""

from hatter_tui.levels.level import GridLayout, Level
from hatter_tui.ui.commands import Command
from hatter_tui.ui.live import LiveScreen
from hatter_tui.ui.text import Line, Span, clip, spread, width_of

BACK = Command("escape", "back", "back", "Back", "App")


class LevelScreen(LiveScreen[None]):
    """It lies over another screen, and draws itself anew after each command."""

    DEFAULT_CSS = "LevelScreen > #heading { height: 2; }"

    def __init__(self, level: Level) -> None:
        super().__init__()
        self.level, self.grid = level, isinstance(level.layout, GridLayout)
        self.episode_word = "episode" if self.grid or level.world.can_end else "round"

    def action_back(self) -> None:
        if self.is_active:
            self.dismiss()

    def title_bar(self, badge: Span, status: str, facts: str, width: int) -> Line:
        middle: Line = [badge, (f" {status} ", "muted/floor2")]
        name = clip(self.level.name, max(1, width - width_of(middle) - 3))
        start = [(f" {name}  ", "honey/floor2 bold"), *middle]
        return spread(start, [(f"{facts} ", "text/floor2")], width, "/floor2")
