"""From a key in the editor to the new best policy on the board, on 50x50 grids."""

import asyncio
import statistics
import time
from collections.abc import Iterator

from textual import events

from benchmarks.report import Bench, Row
from hatter_tui.levels.editing.draft import Draft
from hatter_tui.levels.format.source import Source
from hatter_tui.levels.format.table_edits import update
from hatter_tui.levels.grid.generators import starter
from hatter_tui.solvers.exact import warm_up
from hatter_tui.ui.app import HatterApp

EDITS = 30


async def seconds_an_edit(source: Source) -> list[float]:
    app, taken = HatterApp(("editor", Draft(source))), []
    async with app.run_test(size=(200, 50)) as pilot:
        await pilot.pause(0.5)
        editor = app.screen
        for edit in range(EDITS):
            editor.tool.cursor, before = (edit + 5, 7 * edit % 48 + 1), editor.model.source
            began = time.perf_counter()
            app.post_message(events.Key("C", "C"))
            while editor.board.scene.level.source.text == before.text or not (
                editor.model.current and editor.board.scene.level is editor.model.current.level
            ):
                await asyncio.sleep(0.001)
            app.screen._compositor.render_strips()
            taken.append(time.perf_counter() - began)
            await pilot.pause(0.05)
        editor.model.recovery.abandoned = True  # or the next run is offered this work
    return taken


def rows(bench: Bench) -> Iterator[Row]:
    lawn = Source("toml", starter((50, 50)), "lawn")
    icy = update(update(lawn, (), {"gamma": 0.99}), ("grid",), {"slip": 0.2, "moves": 8})
    warm_up()
    for name, source in ("open", lawn), ("icy", icy):
        taken = [1000 * each for each in asyncio.run(seconds_an_edit(source))]
        yield Row("a 50x50 edit, median", name, statistics.median(taken), "ms")
        yield Row("a 50x50 edit, worst", name, max(taken), "ms", "under 100")
