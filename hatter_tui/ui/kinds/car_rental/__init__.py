"""The two lots of cars."""
