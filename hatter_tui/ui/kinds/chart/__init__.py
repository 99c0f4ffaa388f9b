"""The chart of a world of one or two variables."""
