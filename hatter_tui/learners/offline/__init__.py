"""Batch methods, which fit Q to recorded experience with no further play."""
