"""Saves in the app: writing them, and browsing them."""
