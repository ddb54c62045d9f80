"""The file systems. Each has a reader, and an editor if it can be changed.

`recognition` finds the one that is on an image, and `formatting` puts a new one there.
"""
