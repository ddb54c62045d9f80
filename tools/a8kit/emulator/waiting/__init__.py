"""Letting the machine run until something holds, and explaining it when nothing does."""
