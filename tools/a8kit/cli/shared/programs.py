"""Loads the program that a command is given."""

from typing import Any

from a8kit.cli.shared.reports import warn
from a8kit.files.programs import ProgramFile, load_program


def load_and_warn(spec: str, **options: Any) -> ProgramFile:
    """Load a program, and print the warnings that reading it gave."""
    file = load_program(spec, **options)
    warn(*file.warnings)
    return file
