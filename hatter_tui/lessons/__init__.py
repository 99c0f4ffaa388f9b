"""Lessons: their file format, and running their pages on the engine."""
