"""The gambler's problem."""
