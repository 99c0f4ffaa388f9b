"""A small world as states and arrows."""
