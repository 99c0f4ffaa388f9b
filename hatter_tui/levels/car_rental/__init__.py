"""Jack's car rental."""
