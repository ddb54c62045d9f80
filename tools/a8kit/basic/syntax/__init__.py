"""Text to tokens, tokens to a tree, and a tree to tokens again.

Only this package reads a line's text or the bytes of its operands. Tools work on the tree.
"""
