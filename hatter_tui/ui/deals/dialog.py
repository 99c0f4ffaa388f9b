"""The dialog that deals a fresh casino or maze, or the one whose number a class has agreed on."""

from typing import Any

from hatter_tui.experiments.entrants import Entrant
from hatter_tui.game.game import Game
from hatter_tui.game.race import on_another_level, usual_racer
from hatter_tui.jit import Compile
from hatter_tui.learners.registry import DEFAULT_LEARNER
from hatter_tui.levels.deals import MOST, SIZES, Deal, deal_named, fresh_deal
from hatter_tui.levels.level import Level
from hatter_tui.levels.load import build_level
from hatter_tui.ui.base.screen import CommandScreen
from hatter_tui.ui.kinds.registry import presenter_of
from hatter_tui.ui.widgets.form import FormDialog, FormField, whole_number

SEEING, BLIND = "as usual", "blind, against a learner"


class DealDialog(FormDialog):
    def __init__(
        self,
        like: Level | None = None,
        learner: Entrant | None = None,
        blind: CommandScreen[bool] | None = None,
    ) -> None:
        """It offers a deal `like` a level. The screen of a `blind` match makes way for it."""
        self._like, self._learner, self._blind = like, learner, blind
        known = like and deal_named(like.source.stem)
        mapped = like and presenter_of(like).map_shape
        self._offer = fresh_deal(known.kind if known else "maze" if mapped else "casino")
        self._how = BLIND if blind else SEEING
        same = "Everyone who types the same number gets the same deal."
        fields = [
            FormField(
                "kind", "deal", self._offer.kind, f"← and → change it. {same}", choices=[*SIZES]
            ),
            FormField("number", "number", str(self._offer.number), same, whole_number(0, MOST)),
            FormField("how", "play it", self._how, "← and → change it.", choices=[SEEING, BLIND]),
        ]
        super().__init__("A fresh deal", fields, self._deal)

    def _deal(self, changes: dict[str, Any]) -> bool:
        deal = Deal(
            changes.get("kind", self._offer.kind), changes.get("number", self._offer.number)
        )
        level, blind = build_level(deal.source()), changes.get("how", self._how) == BLIND
        self.app.call_next(self._begin, level, blind)  # once this has closed
        return True

    def _begin(self, level: Level, blind: bool) -> None:
        racer = on_another_level(
            self._learner or usual_racer(DEFAULT_LEARNER, level), self._like or level, level
        )
        if not blind:
            self.hatter.play(
                Game(level, racer.learner, racer.settings, compile=Compile.IN_BACKGROUND)
            )
            return
        if self._blind:
            self._blind.action_close()
        self.hatter.open("blind", level, racer)
