"""One emulated computer: running it, and reading its memory, screen and variables."""
