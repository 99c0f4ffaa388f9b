"""Text for the app and the commands alike: numbers, styled lines, tables and braille charts."""
