"""Completes a command's options from the a8kit.toml files."""

from typing import Any

import click

from a8kit.cli.shared.options import given
from a8kit.files.configuration import FILE_NAME
from a8kit.files.host import require_emulator_host
from a8kit.files.project import MACHINE_KEYS, Project, find_program


def program_and_project(named: str | None) -> tuple[str, Project]:
    """The program that was named, or else the project's main one."""
    project, program = find_program(named)
    if program is None:
        where = project.file or f"an {FILE_NAME}"
        raise click.UsageError(f"Missing argument: name a program, or give a main in {where}.")
    return program, project


def starting(
    named: str | None, options: dict[str, Any], *, is_debugged: bool = False
) -> tuple[str, dict[str, Any]]:
    """The program that a command is to start, and the keyword arguments to start it with."""
    require_emulator_host()
    program, project = program_and_project(named)
    project = project.interpreted() if is_debugged else project
    return program, project.settle(given(options), project.keys_for(program))


def machine_for(project: Project) -> dict[str, Any]:
    """The machine and the drives alone, for a command that has settled the rest itself."""
    require_emulator_host()
    return project.settle({}, [*MACHINE_KEYS, "drives"])


def with_basic_target(program: str, options: dict[str, Any]) -> dict[str, Any]:
    """Add the project's target to the options of a command that writes BASIC."""
    return options | {"target": options["target"] or Project.of(program).basic_target}
