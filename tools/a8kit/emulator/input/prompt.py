"""Tells a command for BASIC's prompt from an answer that was meant for a program."""

from collections.abc import Sequence

from a8kit import atascii
from a8kit.diagnostics import A8Error
from a8kit.emulator.input.keyboard import Keystroke


def is_basic_line(keys: Sequence[Keystroke]) -> bool:
    """Whether the first line of these keys is statements, with or without a line number."""
    from a8kit.basic import tokenize

    typed = bytes(key.character for key in keys if key.character is not None)
    statements = typed.partition(bytes([atascii.EOL]))[0].lstrip(b" 0123456789")
    try:
        tokenize(b"1 " + statements + bytes([atascii.EOL]), encoding="atascii")
    except A8Error:
        return False
    return bool(statements)
