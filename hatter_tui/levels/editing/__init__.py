"""Changing a level's text as little as each edit needs, with no screen."""
