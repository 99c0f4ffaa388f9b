"""Exact answers, by dynamic programming."""
