"""Searches for differences between the free ROMs and Atari's, which you must supply."""
