"""How simulated worlds are drawn and played."""
