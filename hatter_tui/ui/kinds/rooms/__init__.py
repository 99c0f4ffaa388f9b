"""Rooms and slot machines in the app: their board, their keys and their editor."""
