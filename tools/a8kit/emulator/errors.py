"""What can go wrong in a run."""

from collections.abc import Sequence

from a8kit.diagnostics import A8Error, printable
from a8kit.memory_map import DDEVIC


def place_words(line: int | None, row: str | None) -> str:
    """Name a place, as words that follow a verb: by the author's FILE:ROW, or else by its line."""
    if row:
        return f" at {row}"
    return "" if line is None else f" in line {line}"


class EmulatorError(A8Error):
    """The emulator is missing, has died, or has stopped answering."""


class JamError(EmulatorError):
    """The CPU met an instruction that halts it. The screen, memory and disks can still be read."""

    def __init__(
        self, message: str, address: int | None, line: int | None, row: str | None = None
    ) -> None:
        super().__init__(message)
        self.address = address
        """Where the CPU jammed. None on a host without /proc, where the emulator can't be asked."""
        self.line = line
        """The BASIC line that was running, or None if there was none."""
        self.row = row
        """In a compiled or minified program, the FILE:ROW that the author wrote."""

    @classmethod
    def at(cls, address: int | None, line: int | None, row: str | None = None) -> "JamError":
        where = "" if address is None else f" at ${address:04X}"
        where += f", in {row}" if row else place_words(line, None)
        doubt = ", or the emulator froze" if address is None else ""
        return cls(
            f"the CPU has jammed on an illegal instruction{where}{doubt}", address, line, row
        )


class RunError(A8Error, AssertionError):
    """The program didn't do what was waited for. The message shows the screen and the inputs."""


class BasicError(RunError):
    """The program stopped with an error that it didn't TRAP."""

    def __init__(
        self,
        message: str,
        number: int,
        line: int | None,
        explanation: Sequence[str] = (),
        report: str = "",
        row: str | None = None,
    ) -> None:
        super().__init__(message, details="\n".join([*explanation, report]))
        self.explanation = "\n".join([message, *explanation])
        """The error, its statement and its callers, without the screen and the inputs."""
        self.number = number
        self.line = line
        """The line of the error, or None for one in a direct command."""
        self.row = row
        """In a compiled or minified program, the FILE:ROW that the author wrote."""


def describe_exit(status: int, printed: str) -> str:
    """Say how the emulator's process ended, with the last lines that it printed."""
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    last_words = [printable(line) for line in printed.splitlines() if line.strip()][-5:]
    return "\n  ".join([f"the emulator {how}", *last_words])


ERROR_MEANINGS = {
    2: "out of memory",
    3: "a value is out of range",
    4: "too many variables",
    5: "a string is too short for that position or length",
    6: "READ is out of DATA",
    7: "a number is over 32767",
    8: "INPUT or READ needs a number",
    9: "an array or string is not DIMmed, DIMmed twice, or a subscript is out of range",
    10: "the expression is too complex",
    11: "overflow, or division by zero",
    12: "line not found",
    13: "NEXT without FOR",
    14: "the line is too long or too complex",
    15: "the GOSUB or FOR line is gone",
    16: "RETURN without GOSUB",
    17: "the line has a syntax error",
    18: "VAL needs a string that starts with a number",
    19: "the program is too large to LOAD",
    20: "the channel number must be 1 to 7",
    21: "the file is not a SAVEd program",
    22: "a loop or an IF has no end, or ends inside another",
    23: "UNTIL without REPEAT",
    24: "WEND without WHILE",
    25: "LOOP without DO",
    26: "EXIT outside a loop",
    27: "the program ran into a PROC without EXEC",
    28: "ENDPROC without EXEC",
    29: "there is no such PROC",
    30: "there is no such label",
    128: "BREAK was pressed",
    129: "the channel is already open",
    130: "no such device",
    131: "the channel is open only for writing",
    132: "the device doesn't know that command",
    133: "the channel is not open",
    134: "no such channel",
    135: "the channel is open only for reading",
    136: "end of file",
    137: "the record is too long",
    138: "the device doesn't answer",
    139: "the device refused the command",
    140: "serial framing error",
    141: "the cursor is off the screen",
    142: "serial overrun",
    143: "serial checksum error",
    144: "the disk is write-protected or has a bad sector",
    145: "no such graphics mode",
    146: "the device can't do that",
    147: "not enough memory for that graphics mode",
    160: "no such drive",
    161: "too many files are open",
    162: "the disk is full",
    163: "the disk is damaged",
    164: "the file's sectors are mixed up with another's",
    165: "bad file name",
    166: "POINT is past the sector's end",
    167: "the file is locked",
    168: "no such XIO command",
    169: "the directory is full",
    170: "file not found",
    171: "POINT is outside the file",
    180: "the file is not an executable",
}

# These errors come from whichever device was last called on the serial bus.
_BUS_ERRORS = {138, 139, 140, 142, 143, 144, 163}
_ABSENT_DEVICES = {
    0x50: "serial interface (R:)",
    0x5F: "cassette recorder (C:)",
    0x60: "cassette recorder (C:)",
    0x70: "FujiNet",
    0x71: "FujiNet (N:)",
}


def meaning_of(number: int, memory: bytearray) -> str:
    """Say what a BASIC error means, on a machine that it has just stopped."""
    if number in _BUS_ERRORS and (device := _ABSENT_DEVICES.get(memory[DDEVIC])):
        return f"the emulated machine has no {device}"
    return ERROR_MEANINGS.get(number, "an error with no standard meaning")
