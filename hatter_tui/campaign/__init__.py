"""Campaigns: stops, each with a challenge that the engine judges. Their files are data."""
