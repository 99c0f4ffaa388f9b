"""Every screen that another may open, by name. Each is imported when it is first opened."""

from pkgutil import resolve_name
from typing import Any, cast

from textual.screen import Screen

ROUTES = {
    "picker": "picker.screen:Picker",
    "play": "play.screen:PlayScreen",
    "trial": "play.screen:TrialScreen",
    "editor": "editor.screen:EditorScreen",
    "labs": "labs.opening:lab_screen",
    "lessons": "lessons.browser:LessonBrowser",
    "race": "race.screen:RaceScreen",
    "review": "review.screen:ReviewScreen",
    "duel": "duel.screen:DuelScreen",
    "blind": "duel.blind:BlindScreen",
    "deal": "deals.dialog:DealDialog",
    "campaign": "campaign.browser:CampaignBrowser",
    "saves": "saves.browser:SavesBrowser",
    "export": "export.dialog:ExportDialog",
    "help": "widgets.help:Help",
}


def make_screen(route: str, *arguments: object) -> Screen[Any]:
    return cast(Screen[Any], resolve_name(f"hatter_tui.ui.{ROUTES[route]}")(*arguments))
