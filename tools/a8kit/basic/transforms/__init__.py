"""Passes that make one program from another."""
