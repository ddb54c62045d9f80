"""The records in which a machine's whole state is kept, to go back to it."""

from typing import NamedTuple

from a8kit.emulator.probe.interpreters import Interpreter
from a8kit.files.settings import Settings


class Snapshot(NamedTuple):
    """The whole machine and its disks at one moment."""

    settings: Settings
    tracing: bool
    state: bytes
    disks: tuple[bytes, ...]
    dictated: tuple[bytes, ...]
    interpreter: Interpreter | None = None
    press: object = None
    """A press that the program had not finished reading."""
    unfinished_record: bytes = b""
    """See `Probe.unfinished_record`."""


class Moment(NamedTuple):
    """A snapshot taken anywhere in a frame, with the frame count and the history of polls."""

    snapshot: Snapshot
    frame: int
    has_vertical_blank: bool
    polling: bytes
    """The history of polls, pickled, which is the quickest way to a copy that can't change."""
