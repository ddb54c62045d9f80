"""Whole runs: scripts, batch runs, playing by hand, and the doctor."""
