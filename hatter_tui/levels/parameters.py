"""A kind of world that is made from one table of parameters."""

from collections.abc import Callable, Mapping
from typing import Any

from hatter_tui.levels.format.diagnostics import Report
from hatter_tui.levels.format.document import read_table
from hatter_tui.levels.format.schema import Field, Table, object_schema, table_type
from hatter_tui.levels.layout import Layout
from hatter_tui.levels.world_kind import DrawPolicy, WorldKind
from hatter_tui.world import World


def parameter_kind(
    name: str,
    about: str,
    keys: Table,
    build: Callable[[Mapping[str, Any], float, int, Report], tuple[World, Layout]],
    draw_policy: DrawPolicy,
    defaults: Mapping[str, Any],
) -> WorldKind:
    """`build` takes the values of the kind's own table, γ and the step limit."""

    def built(top: Mapping[str, Any], report: Report) -> tuple[World, Layout]:
        values = read_table(keys, top[name], (name,), report)
        for key in (key for key in ("start", "look") if top[key] is not None):
            report.add((key,), f"{key} is for rooms, and does nothing in [{name}]. Remove it.")
        report.stop_if_wrong()
        return build(values, top["gamma"], top["max_steps"], report)

    own = {name: Field(table_type(object_schema(keys)), about)}
    homes = ((keys, f"under [{name}]"),)
    return WorldKind(name, own, built, draw_policy, homes=homes, defaults=defaults)
