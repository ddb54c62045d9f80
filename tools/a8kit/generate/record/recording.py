"""`play --record`: writes a person's own game as a test."""

import os
import secrets
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from a8kit.diagnostics import A8Error, StrPath
from a8kit.emulator.live.ending import Log
from a8kit.files.launch import Launch
from a8kit.files.outputs import Output, OutputKind
from a8kit.generate.record.transcribing import Likeness, transcribe
from a8kit.generate.writing import identifier, pytest_text, script_text
from a8kit.player import play

_HEADING = "Recorded by a8kit play."
_HEADING_WIDTH = 80
_DOUBTS = {
    Likeness.OTHER_GAME: "Warning: this is not the game that you played. That one depended on "
    "exact timing, and went another way when it was played again. This expects what it did then.",
    Likeness.OTHER_PICTURE: "Warning: this may not be the game that you played. It ends with the "
    "same words and numbers, but with another picture.",
}
_SEEDS = 1_000_000


def record(
    program: StrPath,
    path: StrPath,
    *,
    files: Sequence[StrPath] = (),
    drives: Sequence[StrPath] = (),
    announce: Callable[[str], None] = print,
    **arguments: Any,
) -> None:
    """Play, and then write a pytest file if `path` ends in .py, or else a script."""
    if os.path.lexists(path):
        raise A8Error("it exists, and a recording never replaces a file", path)
    if arguments.get("paddles"):
        raise A8Error("paddles can't be recorded")
    output = Output(path, OutputKind.TEXT)
    arguments.setdefault("seed", secrets.randbelow(_SEEDS))
    if not os.fspath(path).lower().endswith(".py"):
        # A script can't name its pace, so it is recorded at the one at which it will be run.
        arguments.setdefault("pace", "fast")

    log = Log()
    try:
        play(program, log=log, files=files, drives=drives, announce=announce, **arguments)
    finally:
        # A game that ended in a jam is still worth keeping.
        if log.launch and log.last_frame:
            announce("Playing it again, to write the test...")
            _write(log.launch, log, output, announce)


def _write(subject: Launch, log: Log, output: Output, announce: Callable[[str], None]) -> None:
    test, likeness = transcribe(subject, log)
    doubt = _DOUBTS.get(likeness, "")
    heading = "\n".join([_HEADING, *textwrap.wrap(doubt, _HEADING_WIDTH)])
    is_python = output.path.lower().endswith(".py")
    if is_python:
        folder = os.path.dirname(output.path)
        text = pytest_text(subject, {identifier(subject.name): test}, heading, folder)
    else:
        text = script_text(test.moves, heading, subject.options["seed"])
    output.write(text.encode())
    if test.failing:
        how = "expects it" if is_python else "stops just before it"
        announce(f"The game ended with BASIC error {test.error}. The recording {how}.")
    if doubt:
        announce(doubt)
    announce(f"Wrote {output.path}")
