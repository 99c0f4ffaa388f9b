"""What every screen is made of: colours, self-drawing widgets, commands and frames."""
