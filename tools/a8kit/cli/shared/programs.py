"""Loads the program that a command is given."""

from typing import Any

from a8kit.cli.shared.reports import warn
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.project import Project


def load_and_warn(spec: str, **options: Any) -> ProgramFile:
    """Load a program, and print the warnings that reading it gave."""
    file = load_program(spec, **options)
    warn(*file.warnings)
    return file


def load_to_show(spec: str, **options: Any) -> ProgramFile:
    """Like `load_and_warn`, with the project's target for a source, which is compiled anyway.

    A listing or a tokenized file is shown as it is.
    """
    file = load_program(spec, **options)
    is_source = file.reading.is_transformed and not options["target"]
    if is_source and (target := Project.of(spec).basic_target):
        options["target"] = target
        file = load_program(file.file, **options)
    warn(*file.warnings)
    return file
