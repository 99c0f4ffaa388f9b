"""The play screen: its session, its commands, and a module for each panel."""
