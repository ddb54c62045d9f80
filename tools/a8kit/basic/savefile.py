"""Reads SAVE files as they are found: in any dialect, padded, protected, cut short or spoilt.

Dialects give the same bytes different meanings, and a file doesn't say which it holds. Their
grammars differ, though, so the dialect is the one in which most of those lines make sense.
"""

import re
from collections.abc import Iterator
from itertools import count, pairwise
from typing import NamedTuple

from a8kit.atascii import INVERSE
from a8kit.basic import tokens
from a8kit.basic.dialects import DEFAULT, Dialect, all_dialects
from a8kit.basic.program import HEADER, LABEL_TYPE, TABLES_START, VALUE_SIZE, Line, Program
from a8kit.basic.reading import Reading
from a8kit.basic.syntax.operands import name_statements, read_line, split
from a8kit.basic.syntax.recognizer import fits, has_only_tokens_of
from a8kit.diagnostics import Diagnostic, ProgramError, refusal, warning
from a8kit.formats import Format, identify

_SUFFIXES = ("", "(", "$", "")  # By the top two bits of a variable's type; the last is a label.
DIRECT_LINE_NUMBER = b"\x00\x80"
"""Line 32768, the command that did the SAVE, ends every program."""
_A_PLUS_SAVE = rb"(?s)\x00\x80..\x1d[\x0f\x80-\xff]"


class Detection(NamedTuple):
    dialect: Dialect
    senseless: list[Line]
    """The lines that make no sense in the chosen dialect."""
    rivals: list[Dialect]
    """Other dialects that suit the file as well, but would read it differently."""
    doubtful: int = 0
    """The number of the first line that the rival dialects would read differently."""


def detect(lines: list[Line], types: bytes, named: Dialect | None) -> Detection:
    """Choose the dialect that best explains a file's tokens.

    `types` holds each variable's type byte. A `named` dialect has no rivals.
    """
    extended = [
        line
        for line in lines
        if not all(has_only_tokens_of(DEFAULT, statement) for statement in line.statements)
    ]
    if not extended:
        return Detection(named or DEFAULT, [], [])
    senseless = {
        dialect: [line for line in extended if not _fits(dialect, line, types)]
        for dialect in ([named] if named else all_dialects())
    }
    best = min(senseless, key=lambda dialect: len(senseless[dialect]))
    lost = set(senseless[best])
    differences = {
        dialect: [
            line.number
            for line in extended
            if line not in lost and _spellings(dialect, line) != _spellings(best, line)
        ]
        for dialect in senseless
        if senseless[dialect] == senseless[best]
    }
    rivals = [dialect for dialect, numbers in differences.items() if numbers]
    return Detection(best, senseless[best], rivals, differences[rivals[0]][0] if rivals else 0)


def _fits(dialect: Dialect, line: Line, types: bytes) -> bool:
    """Whether a dialect could have written a line.

    Statements made only of Atari BASIC's tokens are taken on trust, as in any other line.
    """
    return all(
        has_only_tokens_of(DEFAULT, statement) or fits(dialect, statement, types)
        for statement in line.statements
    )


def _spellings(dialect: Dialect, line: Line) -> list[str]:
    names = []
    for statement in line.statements:
        row = dialect.statements[statement.code]
        codes = () if row.holds_text else (token.code for token in split(statement.body))
        names += [row.name, *(dialect.operators[c].name for c in codes if c in dialect.operators)]
    return names


def read_tokenized(data: bytes, name: str, dialect: Dialect | None = None) -> Reading:
    """Read a SAVE file, keeping whatever is whole. With no `dialect`, tell it from the tokens."""
    return _SaveFile(data, name).read(dialect)


class _SaveFile:
    def __init__(self, data: bytes, name: str) -> None:
        if len(data) < HEADER.size or identify(data) is not Format.TOKENIZED:
            raise refusal(name, "not a program: the header is not a tokenized file's", "format")
        _, *pointers = HEADER.unpack_from(data)
        # Rev. B moves everything up by 16 bytes at each LOAD, so only the differences count.
        names, _, values, self.start, self.current, self.end = (
            pointer - pointers[0] + HEADER.size for pointer in pointers
        )

        self.data = data[: self.end]
        self.trailer = data[self.end + pointers[0] - TABLES_START :]
        self.name_table = data[names:values]
        self.types = data[values : self.start : VALUE_SIZE][: tokens.MAX_TABLE_ENTRIES]
        self.name = name
        self.warnings: list[Diagnostic] = []

    def warn(self, message: str, rule: str) -> None:
        self.warnings.append(warning(self.name, 0, 0, message, rule))

    def read(self, named: Dialect | None) -> Reading:
        if re.match(_A_PLUS_SAVE, self.data[max(self.current, 0) :]):
            raise refusal(self.name, "this is a BASIC A+ program, not Atari BASIC", "dialect")
        dialect, lines = self.settle_dialect(list(self.lines()), named)
        if len(self.data) < self.end:
            where = f"after line {lines[-1].number}" if lines else "before its first whole line"
            missing = self.end - len(self.data)
            self.warn(f"the file is cut short {where}: {missing:,} bytes are missing", "damaged")
        for before, after in pairwise(lines):
            if after.number <= before.number:
                self.warn(f"line {after.number} is out of order, after {before.number}", "damaged")
        if not lines and self.warnings:
            raise ProgramError(self.warnings)
        trailer = self.trailer if self.trailer.strip(b"\0\x1a") else b""
        if size := len(trailer):
            self.warn(f"{size:,} bytes follow the program, and are no part of it", "trailing-data")
        program = Program.of(lines, self.variables(dialect), dialect)
        return Reading(self.name, program, tuple(self.warnings), trailer=trailer)

    def lines(self) -> Iterator[Line]:
        position = self.start
        number = -1
        while position < len(self.data) and not self.data.startswith(DIRECT_LINE_NUMBER, position):
            line = read_line(self.data, position, len(self.types))
            if line:
                if self.data[position + 2] != line.size:
                    self.warn(f"line {line.number} had a false length, now mended", "protected")
                yield line
                number = line.number
                position += line.size
                continue
            resume = self.next_line(position, number)
            if resume < len(self.data) or len(self.data) == self.end or resume - position > 0xFF:
                where = f"after line {number}" if number >= 0 else "before the first line"
                self.warn(f"bytes {position:,} to {resume - 1:,}, {where}, are lost", "damaged")
            position = resume

    def next_line(self, damaged: int, after: int) -> int:
        """The offset of the first intact line past `damaged` whose number is above `after`."""
        for position in range(damaged + 1, len(self.data)):
            if position == self.current and self.data.startswith(DIRECT_LINE_NUMBER, position):
                return position
            line = read_line(self.data, position, len(self.types))
            if line and line.number > after and self.data[position + 2] == line.size:
                return position
        return len(self.data)

    def settle_dialect(
        self, lines: list[Line], named: Dialect | None
    ) -> tuple[Dialect, list[Line]]:
        dialect, senseless, rivals, doubtful = detect(lines, self.types, named)
        if named and senseless:
            likeliest = detect(lines, self.types, None)
            if len(likeliest.senseless) < len(senseless):
                message = f"line {senseless[0].number} is not {named.title}"
                raise refusal(self.name, f"{message}: it is {likeliest.dialect.title}", "dialect")
        if rivals:
            self.warn(
                f"line {doubtful} is read as {dialect.title}, but would mean something else if "
                f"{' or '.join(rival.title for rival in rivals)} saved it: "
                "settle it with --dialect",
                "ambiguous",
            )
        for line in senseless:
            self.warn(f"line {line.number} has tokens that make no sense, and is lost", "damaged")
        lost = set(senseless)
        return dialect, [name_statements(line, dialect) for line in lines if line not in lost]

    def variables(self, dialect: Dialect) -> list[str]:
        """A name for each variable. List protection spoils the names, but can't touch the types."""
        stored = [
            (entry[:-1] + bytes([entry[-1] - INVERSE])).decode("ascii")
            for entry in re.split(rb"(?<=[\x80-\xff])", self.name_table)[:-1]
        ]
        taken = {name.upper() for name in stored}
        spare = (f"V{n}" for n in count(1) if not taken & {f"V{n}", f"V{n}$", f"V{n}("})
        names: dict[str, None] = {}
        rebuilt = 0
        for index, kind in enumerate(self.types):
            name = stored[index].upper() if index < len(stored) else ""
            suffix = _SUFFIXES[kind >> 6]
            mark = tokens.LABEL_MARK if kind >= LABEL_TYPE and dialect.has_labels else ""
            if (
                not re.fullmatch(dialect.name_pattern + re.escape(suffix), name)
                or mark + name in names
            ):
                name = next(spare) + suffix
                rebuilt += 1
            names[mark + name] = None
        if rebuilt:
            message = f"{rebuilt} of {len(names)} variable names are unusable, and were rebuilt"
            self.warn(message, "protected")
        return list(names)
