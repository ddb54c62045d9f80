"""Compiles Atari BASIC and Turbo-BASIC XL to an executable that needs no interpreter."""
