"""Compiles a syntax tree for a target BASIC, translating Turbo-BASIC XL to Atari BASIC if needed.

`passes` runs the passes. `structures` turns blocks and loops into the jumps that `pairing` has
chosen, `ordering`, `statements` and `expressions` translate the rest, `setup` adds the routines
that they call, and `lines` packs the result into numbered lines. `refusals` finds what would break.
"""
