"""Saves: one `.hatter` file holds a whole game. Opening one runs no code."""
