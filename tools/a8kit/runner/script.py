"""The scripts of `a8kit run`: one step a line, all checked before any is carried out."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.file import SizeLimit, open_host_file
from a8kit.runner.script_steps import AT_A_STANDSTILL, INPUTS, ROW_MARK, VERBS, Action, words_of
from a8kit.text import decode

_LIMIT = SizeLimit(1 << 20, "a script")
_ERRORS_SHOWN = 20


class Step(NamedTuple):
    place: str
    """The file and line, for messages."""
    action: Action
    is_input: bool
    text: str

    @property
    def runs_machine(self) -> bool:
        return self.text.split()[0].lower() not in AT_A_STANDSTILL


def verbs() -> list[str]:
    return list(VERBS)


def read_step(line: str, place: str) -> Step:
    verb, *argument = line.split(None, 1)
    if verb.lower() not in VERBS:
        raise A8Error(f"there is no step {verb[:40]!r}: use {', '.join(VERBS)}")
    return Step(place, VERBS[verb.lower()]("".join(argument)), verb.lower() in INPUTS, line)


def read_script(path: StrPath) -> list[Step]:
    """Raises one `A8Error` that names every bad line."""
    name = os.fspath(path)
    steps, errors = [], []
    for number, line in _with_rows_joined(_lines(name, open_host_file(path, _LIMIT).data)):
        try:
            steps.append(read_step(line, f"{name}:{number}"))
        except A8Error as error:
            errors.append(f"{name}:{number}: {error}")
        if len(errors) == _ERRORS_SHOWN:
            break
    if errors:
        raise A8Error("\n".join(errors))
    if not steps:
        raise A8Error("the script has no steps", name)
    return steps


def seed_of(steps: Sequence[Step], default: int | None = None) -> int:
    """The seed that a script asks for, if it does."""
    asked = (words_of(step.text) for step in steps)
    return next((int(words[1]) for words in asked if words[0] == "seed"), default or 0)


def _with_rows_joined(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """`rows` is the one step that takes several lines."""
    steps: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.startswith(ROW_MARK) and steps and words_of(steps[-1][1][0])[:1] == ["rows"]:
            steps[-1][1].append(line)
        else:
            steps.append((number, [line]))
    return ((number, "\n".join(parts)) for number, parts in steps)


def _lines(name: str, data: bytes) -> Iterator[tuple[int, str]]:
    document = decode(data, name)
    for number, row in enumerate(document.rows, 1):
        line = row.lstrip("\ufeff").strip()
        if line and not line.startswith("#"):
            if (document.is_raw and not line.isascii()) or "\0" in line:
                raise A8Error(f"{name}:{number}: this is not UTF-8 text: save the script as UTF-8")
            yield number, line
