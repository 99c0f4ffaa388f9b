"""The format of level files: keys, types of value, reading TOML, and reporting mistakes."""
