"""Plays a program from one wait for input to the next, and looks at what it shows there."""
