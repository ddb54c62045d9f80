"""Detects that a program is waiting for input: it reads (polls) a control twice from one place."""

from collections.abc import Iterable
from itertools import islice
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from a8kit.emulator.events import Control, Polled
from a8kit.emulator.probe.interpreters import Interpreter
from a8kit.emulator.probe.layout import LABELS, RND_STATE
from a8kit.emulator.stack import read_stack
from a8kit.formats import word
from a8kit.memory_map import DATAD, STMCUR, VVTP
from a8kit.native import running

# Some programs leave their GOSUBs with GOTO. Their stacks grow for ever, but the top repeats.
_CALLERS_COMPARED = 8
_FRAMES_OF_GRACE = 3
_POINTERS = Struct("<5H").unpack_from
_OTHER_READS = LABELS["other_reads"]
VALUE_SIZE = 8
"""The size of an entry in BASIC's table of values."""


class Site(NamedTuple):
    """A place in the program that reads a control, with the calls that led there.

    So a subroutine that is called from two places is two sites. Sites sort in the order of the
    program's text, by their outermost caller.
    """

    path: tuple[tuple[int, int], ...]
    """Line and offset of the GOSUBs and FORs that led here, and last of the read itself."""
    address: int
    control: Control

    def is_same_read(self, other: "Site") -> bool:
        """Whether both are the same function in the program's text, whoever called it."""
        return self.path[-1] == other.path[-1] and self.address == other.address

    def repeats(self, earlier: "Site") -> bool:
        """Whether this is the earlier site again, perhaps under GOSUBs that were left by GOTO."""
        callers = earlier.path[:-1]
        return self.is_same_read(earlier) and self.path[: len(callers)] == callers


class Loop(NamedTuple):
    """A loop in which the program polls the controls, waiting for input."""

    sites: tuple[Site, ...]
    """The polls of one turn, starting with the one that is about to be made."""
    frames: int
    """How long the last turn took."""
    changed_variables: frozenset[int] = frozenset()
    """The addresses of the entries, in BASIC's table of values, that the last turn changed."""
    reads_memory: bool = False
    """Whether that turn called machine code, or read anything but a control, such as the clock."""
    is_idle: bool = False
    """Whether that turn changed and read nothing, so that every later one will be like it."""

    @property
    def is_key_wait(self) -> bool:
        """Whether the program is blocked in the OS's keyboard handler."""
        return not self.sites

    def starting_at(self, site: Site) -> "Loop":
        first = self.sites.index(site)
        return self._replace(sites=self.sites[first:] + self.sites[:first])


KEY_WAIT = Loop((), 0)


class _Visit(NamedTuple):
    frame: int
    variables: bytes
    other_state: int
    """A checksum of the strings and arrays, the place in the DATA, and RND's generator."""
    other_reads: int

    @classmethod
    def of(cls, frame: int, memory: bytearray, interpreter: Interpreter) -> "_Visit":
        values, lines, _, _, stack = _POINTERS(memory, VVTP)
        arrays = word(memory, interpreter.arrays_cell)
        other_state = memory[arrays:stack] + memory[DATAD : DATAD + 3] + memory[RND_STATE]
        return cls(frame, bytes(memory[values:lines]), crc32(other_state), memory[_OTHER_READS])


def site_of(poll: Polled, memory: bytearray, interpreter: Interpreter) -> Site:
    if interpreter.is_compiled:
        place = running.line_at(memory, address := running.code_address(memory)), address
    else:
        start = word(memory, STMCUR)
        place = memory[start] | memory[start + 1 & 0xFFFF] << 8, memory[interpreter.offset_cell]
    callers = islice(read_stack(memory, interpreter), _CALLERS_COMPARED)
    path = [place, *((line, offset) for line, offset, _ in callers)]
    return Site(tuple(path[::-1]), poll.address, poll.control)


class PollHistory:
    """The polls that a program has made, from which its waiting loops are found.

    Every poll that is watched costs a stop. So when a site of a loop that is already known comes
    up, only its own control is watched for one turn. If the site comes round, that loop is back.
    """

    def __init__(self) -> None:
        self._visits: dict[Site, _Visit] = {}
        """The latest visit to each site, the oldest first."""
        self._known: dict[Site, Loop] = {}
        """The loops that have been seen whole, by each of their sites."""
        self._expected: Site | None = None
        self._expected_by = 0
        self._may_take_shortcut = True
        """Whether `shortcut` may still be tried in this search for a loop.

        It gets one try, since a loop that has changed would defeat every try.
        """

    @property
    def sites(self) -> Iterable[Site]:
        return self._visits.keys()

    def is_known_wait(self, site: Site) -> bool:
        return site in self._known

    def whole(self, loop: Loop) -> Loop:
        """Return `loop` with the polls of the controls that weren't watched, if those are known."""
        known = self._known.get(loop.sites[0]) if loop.sites else None
        return known.starting_at(loop.sites[0]) if known else loop

    def forget(self, but: Site | None = None) -> None:
        self._visits = {site: visit for site, visit in self._visits.items() if site == but}
        self._expected, self._may_take_shortcut = None, True

    def forget_loops(self) -> None:
        self.end_shortcut()
        self._known.clear()

    def end_shortcut(self) -> None:
        if self._expected:
            self.forget()

    def shortcut(self, frame: int) -> tuple[Control, int] | None:
        """If a known loop is expected, return the only controls to watch, and the frames left."""
        if self._may_take_shortcut and len(self._visits) == 1:
            [(site, visit)] = self._visits.items()
            if loop := self._known.get(site):
                self._expected, self._may_take_shortcut = site, False
                self._expected_by = visit.frame + 2 * loop.frames + _FRAMES_OF_GRACE
        if self._expected and frame >= self._expected_by:
            self._give_up_shortcut()
        if self._expected is None:
            return None
        return self._expected.control | Control.KEY_WAIT, self._expected_by - frame

    def add(
        self, site: Site, frame: int, memory: bytearray, interpreter: Interpreter, watch: Control
    ) -> Loop | None:
        """Return the loop that this poll closes, if any."""
        if self._expected and site not in self._known[self._expected].sites:
            self._give_up_shortcut()
        visit, loop = _Visit.of(frame, memory, interpreter), None
        if site in self._visits:
            loop = self._close_loop(site, visit, memory, watch is Control.ANY)
        self._visits[site] = visit
        return loop

    def _give_up_shortcut(self) -> None:
        self._visits, self._expected = {}, None

    def _close_loop(self, site: Site, visit: _Visit, memory: bytearray, is_whole: bool) -> Loop:
        last, self._may_take_shortcut = self._visits[site], False
        if self._expected:
            skipped = self._known[site].starting_at(site).sites
            self._visits = {it: self._visits.get(it, last) for it in skipped}
            self._expected = None
        sites = list(self._visits)
        turn = tuple(sites[sites.index(site) :])
        del self._visits[site]
        changed = _changed_variables(last.variables, visit.variables, _POINTERS(memory, VVTP)[0])
        reads_memory = visit.other_reads != last.other_reads
        is_idle = not (changed or reads_memory) and visit.other_state == last.other_state
        loop = Loop(turn, visit.frame - last.frame, changed, reads_memory, is_idle)
        if is_whole:
            self._known |= dict.fromkeys(turn, loop)
        return loop


def _changed_variables(old: bytes, new: bytes, table: int) -> frozenset[int]:
    if old == new:
        return frozenset()
    return frozenset(
        table + at
        for at in range(0, len(new), VALUE_SIZE)
        if old[at : at + VALUE_SIZE] != new[at : at + VALUE_SIZE]
    )
