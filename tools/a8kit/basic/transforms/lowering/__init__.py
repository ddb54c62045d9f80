"""Compiles a tree to what a BASIC can store: Turbo-BASIC XL's words to Atari BASIC's, if need be.

`structures` turns blocks and loops into jumps, `words` spells out the other statements and the
functions, `support` adds the routines that they call, and `layout` makes numbered lines of it all.
"""
