"""Learner settings: one table, from which the flags, the forms and the checks all come."""

from hatter_tui.settings.schedule import Schedule
from hatter_tui.settings.table import SETTINGS, Setting, Value, parse_setting, suggested_for

__all__ = ["SETTINGS", "Schedule", "Setting", "Value", "parse_setting", "suggested_for"]
