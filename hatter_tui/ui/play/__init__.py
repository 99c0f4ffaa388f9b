"""What the play screen shows: its state, and a function for each panel."""
