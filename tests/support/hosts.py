"""Marks the cases that `make windows` leaves out."""

import pytest


def posix(*values):
    """A case of a parametrized test that needs the emulator, or else what Windows lacks."""
    return pytest.param(*values, marks=pytest.mark.posix)
