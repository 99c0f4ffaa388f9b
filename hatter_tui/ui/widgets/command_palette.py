"""Textual's command palette, with guards for input that comes at an awkward moment."""

from textual import events
from textual.await_complete import AwaitComplete
from textual.command import CommandPalette
from textual.errors import NoWidget
from textual.widgets import OptionList

PAGE_ACTIONS = ("page_up", "page_down")


class GuardedCommandPalette(CommandPalette):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """It turns the pages of its list by itself, past the app's guard."""
        paging = any(each in PAGE_ACTIONS for each in parameters)
        return not paging or any(map(has_pages, self.query(OptionList)))

    def dismiss(self, result: None = None) -> AwaitComplete:
        """Textual would close whichever screen is on top by now."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def on_click(self, event: events.Click) -> None:
        try:
            self.get_widget_at(*event.screen_offset)
        except NoWidget:  # the window has shrunk since, and Textual's own handler would crash
            event.prevent_default()


def has_pages(options: OptionList) -> bool:
    """Textual's lists crash on turning a page while they are empty or have no room."""
    return bool(options.option_count and options.scrollable_content_region)
