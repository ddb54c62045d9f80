"""Mends copies of the free ROMs, so that they give the results of Atari's, and at their pace."""
