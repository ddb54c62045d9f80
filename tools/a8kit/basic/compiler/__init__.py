"""Compiles a tree to what a BASIC can store: Turbo-BASIC XL's words to Atari BASIC's, if need be.

`targets` runs the passes. `structures` turns blocks and loops into jumps, `statements` and
`expressions` spell out the rest, `support` adds the routines that they call, and `lines` and
`numbering` make numbered lines of it all.
"""
