"""Plays a program unaided, to reach as much of it as it can."""
