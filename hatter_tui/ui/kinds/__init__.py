"""How the app draws, plays and edits each kind of world. Each kind has a package."""
