"""Reads the debugger's commands: from a terminal with history and completion, or from a pipe."""

import re
import shutil
import signal
import sys
from collections.abc import Iterator

from a8kit.debugger.commands import Commands, describe, source_and_screen
from a8kit.diagnostics import A8Error, printable
from a8kit.emulator.atari import Atari
from a8kit.emulator.stepping.conditions import Stop

_PROMPT = "(a8kit) "
_QUIT = ("q", "quit", "exit")


def interact(atari: Atari, first: Stop) -> bool:
    """Run commands until the user leaves. Return False if they were piped in and any failed."""
    commands = Commands(atari)
    is_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    all_worked, last_move = True, ""
    _show(commands, first, is_terminal)
    for typed in _typed_lines(commands) if is_terminal else _piped_lines():
        line = typed.strip() or last_move
        if line.lower() in _QUIT:
            break
        try:
            result = _interruptibly(commands, line) if line else ""
        except A8Error as error:
            result, all_worked = f"*** {error}", False
        # As in pdb, an empty line repeats the last move.
        last_move = line if isinstance(result, Stop) else ""
        _show(commands, result, is_terminal)
    return all_worked or is_terminal


def _interruptibly(commands: Commands, line: str) -> str | Stop:
    """Run a command, during which Ctrl-C pauses the program."""
    signals: list[int] = []
    commands.debugger.should_pause = lambda: bool(signals)
    earlier = signal.signal(signal.SIGINT, lambda number, _: signals.append(number))
    try:
        return commands.run(line)
    finally:
        signal.signal(signal.SIGINT, earlier)


def _show(commands: Commands, result: str | Stop, is_terminal: bool) -> None:
    if isinstance(result, Stop):
        debugger, columns = commands.debugger, shutil.get_terminal_size().columns
        parts = [describe(result, debugger)]
        if is_terminal:
            parts.insert(0, source_and_screen(debugger, commands.atari.screen, columns))
        result = "\n".join(filter(None, parts))
    if result:
        print(printable(result), flush=True)


def _piped_lines() -> Iterator[str]:
    for raw in sys.stdin.buffer:
        line = raw.decode("utf-8-sig", errors="replace").strip()
        if line and not line.startswith("#"):
            print(printable(_PROMPT + line))
            yield line


def _typed_lines(commands: Commands) -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter

    def words() -> list[str]:
        is_first_word = " " not in session.default_buffer.text.lstrip()
        return commands.names if is_first_word else list(commands.debugger.variables)

    completer = WordCompleter(words, ignore_case=True, pattern=re.compile(r"[\w$]+"))
    session: PromptSession[str] = PromptSession(
        _PROMPT, completer=completer, complete_while_typing=False
    )

    while True:
        try:
            yield session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
