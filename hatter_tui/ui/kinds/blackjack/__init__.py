"""Blackjack's cards."""
