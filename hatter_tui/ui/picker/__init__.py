"""The start screen, which lists the levels."""
