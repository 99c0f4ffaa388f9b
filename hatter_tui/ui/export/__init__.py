"""Exporting what a screen draws."""
