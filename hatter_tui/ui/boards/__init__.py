"""The board widget, and the bases of screens that are built around one."""
