"""Kinds of world that have a simulator in place of a table."""
