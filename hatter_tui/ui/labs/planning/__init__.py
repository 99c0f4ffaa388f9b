"""The dynamic programming lab."""
