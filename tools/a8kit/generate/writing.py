"""Writes steps as the text of a pytest file or of a script."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from a8kit.diagnostics import StrPath
from a8kit.files.launch import Launch
from a8kit.files.spec import FileSpec
from a8kit.script.steps import Step, python_string

_PATH_OPTIONS = ("os_rom", "basic_rom", "interpreter", "cartridge")


class Test(NamedTuple):
    moves: Sequence[Step]
    failing: Sequence[Step] = ()
    """Further moves, which end in a BASIC error."""
    error: int | None = None
    last_checks: Sequence[Step] = ()
    """What is checked after that error."""


def script_text(moves: Sequence[Step], heading: str, seed: int = 0) -> str:
    lines = [f"# {line}" for line in heading.splitlines()] + ([f"seed {seed}"] if seed else [])
    return "\n".join([*lines, *(line for move in moves for line in move.script_lines()), ""])


def pytest_text(subject: Launch, tests: Mapping[str, Test], heading: str, folder: StrPath) -> str:
    """Write tests as the text of a pytest file.

    Paths are written as seen from `folder`, since the fixture looks beside the test.
    """
    arguments = [python_string(_relative(subject.name, folder))]
    for name, paths in ("files", subject.files), ("drives", subject.drives):
        listed = ", ".join(python_string(_relative(path, folder)) for path in paths)
        arguments += [f"{name}=[{listed}]"] if paths else []
    for name, value in {"seed": 0, **subject.options}.items():
        if name in _PATH_OPTIONS and isinstance(value, str | os.PathLike):
            value = os.path.abspath(value)
        arguments.append(f"{name}={python_string(value) if isinstance(value, str) else value}")
    lines = [f'"""{heading}"""']
    if any(test.failing for test in tests.values()):
        lines += ["", "import pytest", "", "from a8kit import BasicError"]
    for name, (moves, failing, error, last_checks) in tests.items():
        body = [f"atari.run({', '.join(arguments)})"]
        body += (line for move in moves for line in move.python_lines())
        if failing:
            body.append(
                f"with pytest.raises(BasicError, match={python_string(f'error {error} ')}):"
            )
            body += (f"    {line}" for move in failing for line in move.python_lines())
        body += (line for check in last_checks for line in check.python_lines())
        lines += ["", "", f"def test_{name}(atari):", *(f"    {line}" for line in body)]
    return "\n".join([*lines, ""])


def identifier(program: str) -> str:
    """A name for a test or a file, made from the program's."""
    stem = os.path.splitext(re.split(r"[/:]", program)[-1])[0]
    return re.sub(r"[^a-z0-9]+", "_", stem.lower()).strip("_") or "program"


def _relative(path: StrPath, folder: StrPath) -> str:
    spec = FileSpec.parse_renamed(path)
    return str(
        spec._replace(path=os.path.relpath(os.path.realpath(spec.path), os.path.realpath(folder)))
    )
