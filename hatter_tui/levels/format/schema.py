"""The keys that every level has, and the tables from which checks, forms and the schema come."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from hatter_tui.learners.registry import REGISTRY
from hatter_tui.levels.format import value_types
from hatter_tui.levels.format.value_types import LINE, PROBABILITY, TEXT, ValueType
from hatter_tui.levels.measures import MEASURES
from hatter_tui.settings import SETTINGS, Setting


@dataclass(frozen=True)
class Field:
    kind: ValueType
    help: str
    default: Any = None
    label: str = ""  # in a form, where the key itself would not do
    blank: str = ""  # in a form: what no value means, where there is no default


Table: TypeAlias = Mapping[str, Field]


def object_schema(table: Table, *required: str) -> dict[str, Any]:
    properties = {
        name: {"description": field.help, **field.kind.schema}
        | ({} if field.default is None else {"default": field.default})
        for name, field in table.items()
    }
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": list(required)} if required else {})


def table_type(schema: dict[str, Any]) -> ValueType:
    return value_types.instance(dict, "a table", schema)


def table_of(schema: dict[str, Any]) -> ValueType:
    return table_type({"type": "object", "additionalProperties": schema})


def _setting_schema(setting: Setting) -> dict[str, Any]:
    if setting.kind == "choice":
        return {"description": f"{setting.help}.", "enum": list(setting.choices)}
    types = ["integer" if setting.kind == "whole" else "number", "string"]
    bounds = {"minimum": setting.lowest, "maximum": setting.highest}
    return {"description": f"{setting.help}.", "type": types, **bounds}


SETTING_SCHEMAS = {name: _setting_schema(setting) for name, setting in SETTINGS.items()}
_SETTINGS_REF = {"$ref": "#/definitions/settings"}
_FOR_ONE_LEARNER = {"propertyNames": {"enum": list(SETTINGS)}, "allOf": [_SETTINGS_REF]}

COMMON: Table = {
    "name": Field(LINE, "The title. By default, the file's name."),
    "description": Field(TEXT, "A line on what the level is about.", ""),
    "aim": Field(LINE, "What the player is to do, in a line. By default, from the rules.", ""),
    "hint": Field(TEXT, "Shown on request.", ""),
    "gamma": Field(PROBABILITY, "The discount.", 0.95, label="discount γ"),
    "max_steps": Field(
        value_types.whole(1),
        "Cuts an episode off. By default 1,000, or 20 a state.",
        blank="1,000, or 20 a state",
    ),
    "learner": Field(
        value_types.choice(*REGISTRY),
        "Who takes over, until another is chosen. Usually q-learning.",
    ),
    "measure": Field(
        value_types.choice(*MEASURES), "What races and comparisons draw. Usually the return."
    ),
    "compare_steps": Field(
        value_types.whole(1), "Makes comparisons run for so many steps, in place of 500 episodes."
    ),
    "settings": Field(
        table_type(
            {
                "allOf": [_SETTINGS_REF],
                "propertyNames": {"enum": [*SETTINGS, *REGISTRY]},
                "patternProperties": {f"^({'|'.join(REGISTRY)})$": _FOR_ONE_LEARNER},
            }
        ),
        "Suggested learner settings. A table such as [settings.sarsa] is for one learner.",
    ),
}
