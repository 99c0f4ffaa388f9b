"""Lists to choose from. Textual's crash on turning a page while they are empty or have no room."""

from textual.command import CommandPalette
from textual.widgets import OptionList


class Choices(OptionList):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not action.startswith("page_") or _has_pages(self)


class Palette(CommandPalette):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        paging = parameters in (("page_up",), ("page_down",))
        return not paging or any(map(_has_pages, self.query(OptionList)))


def _has_pages(options: OptionList) -> bool:
    return bool(options.option_count and options.scrollable_content_region)
