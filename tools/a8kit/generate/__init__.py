"""Test generation: records play, explores a program, and compares two programs."""
