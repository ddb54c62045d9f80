"""What the probe reports. Each run gives what was logged on the way, and then why it stopped."""

from enum import IntFlag
from typing import NamedTuple


class Control(IntFlag):
    """The inputs whose reads the probe can detect, as flags. The same values as in polls.s."""

    NONE = 0
    KEY_WAIT = 0x01
    """The OS's keyboard handler, when it has no key: GET, INPUT or BASIC's prompt."""
    KEY = 0x02
    HELP = 0x04
    STICK_1 = 0x08
    STICK_2 = 0x10
    TRIGGER_1 = 0x20
    TRIGGER_2 = 0x40
    CONSOLE = 0x80
    KEYBOARD = KEY_WAIT | KEY | HELP
    ANY = 0xFF

    # These are used at every stop, and a look-up is several times quicker than `Flag`'s own way.

    def __or__(self, other: int) -> "Control":
        return CONTROLS[int.__or__(self, other)]

    def __and__(self, other: int) -> "Control":
        return CONTROLS[int.__and__(self, other)]


CONTROLS = tuple(map(Control, range(0x100)))
"""Every combination of `Control` flags, indexed by its value."""


# Logged on the way


class Printed(NamedTuple):
    text: bytes
    """The ATASCII codes. They continue the previous text, on the same device."""


class CursorMoved(NamedTuple):
    """The next character doesn't go in the cell after the last one, but here."""

    to_editor: bool
    """Whether the next text goes to E:, and not to S:."""
    row: int
    column: int


class ScreenMayClear(NamedTuple):
    """A channel is about to be opened, which for E: or S: clears the screen."""


class PromptReached(NamedTuple):
    """BASIC is about to read a line, from the keyboard or from a file for ENTER."""


class SentToPrinter(NamedTuple):
    character: int


class PrinterClosed(NamedTuple):
    """A channel to P: has been closed, as at the end of every LPRINT."""


# Reasons to stop


class FrameEnded(NamedTuple):
    """The vertical blank that the alarm was set for has begun."""


class LogFilled(NamedTuple):
    """The probe's log is filling up, and the machine has stopped only so that it can be read."""


class DisplayChanged(NamedTuple):
    """A character is about to be printed, and the display is not as it was for the last one."""


class Polled(NamedTuple):
    """BASIC is about to read a control for the program, as in PEEK(764) or STICK(0)."""

    control: Control
    address: int


class KeyAwaited(NamedTuple):
    """The OS's keyboard handler has found no key, and is about to look again."""


class UsrCalled(NamedTuple):
    """BASIC is about to call machine code."""


class RandomDrawn(NamedTuple):
    """RND has a result, which can still be replaced."""


class ErrorUncaught(NamedTuple):
    """BASIC is about to print an error that no TRAP has caught."""

    number: int


class ChannelOpened(NamedTuple):
    """Something other than a BASIC statement is opening a file or a device."""


class BasicLeft(NamedTuple):
    """The program has run BYE."""


class BootFailed(NamedTuple):
    """The OS has given up on the disk."""


class TraceFilled(NamedTuple):
    """The probe's trace table, of the statements that ran, is about to be emptied."""

    before_new_program: bool
    """Whether the next statement may belong to another program than those in the table."""


class OutputAhead(NamedTuple):
    """The program may be about to change what is shown or heard."""

    token: int | None
    """The statement that is about to run, or None before a USR or a printed control code."""


class StatementReached(NamedTuple):
    """BASIC is about to run a statement that the debugger may want to stop at."""


# From the driver


class ResetPressed(NamedTuple):
    """RESET is about to be pressed.

    The probe keeps its table of statements that ran among the chips' addresses, which the OS then
    clears. So this is the last chance to read it.
    """


TextEvent = Printed | CursorMoved | ScreenMayClear
"""The events of printing. They far outnumber the others, and few observers have a use for them."""

Event = (
    PromptReached
    | SentToPrinter
    | PrinterClosed
    | FrameEnded
    | LogFilled
    | DisplayChanged
    | Polled
    | KeyAwaited
    | UsrCalled
    | RandomDrawn
    | ErrorUncaught
    | ChannelOpened
    | BasicLeft
    | BootFailed
    | TraceFilled
    | OutputAhead
    | ResetPressed
    | StatementReached
)
