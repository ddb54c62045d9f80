"""The forms that the transforms make of a program, read back from the bytes that they write."""

from contextlib import suppress

from a8kit import basic, load_program
from a8kit.basic import ProgramError


def transformed(path, dialect):
    """Yield the name and the file of each transform that doesn't refuse the program."""
    file = load_program(path, dialect=dialect)
    makers = {
        "minify": lambda: basic.minify(file.reading).data,
        "pack": lambda: basic.minify(file.reading, line_length=254).data,
        "renumber": lambda: basic.renumber(file.reading, 7, 3).data,
    }
    for name, make in makers.items():
        with suppress(ProgramError):
            yield name, file.with_reading(basic.read_program(make(), dialect=dialect))
    if dialect == "turbo":
        with suppress(ProgramError):
            yield "compile", load_program(path, dialect=dialect, target="atari")
