"""One press, which each test in the program's loop sees once.

The control is down for one turn of the loop that was waiting for it. But a program often leaves
that loop to find out what was pressed, and reads the control again:

    10 IF STICK(0)=15 THEN 10
    20 IF STICK(0)=14 THEN Y=Y-1

Line 20 must see the press too. Yet if line 20 were another wait, it must not. So at a site that
is new, the scout goes ahead to tell which it is. By then the control itself has been let go, and
BASIC is handed the value in its place. That can go on after the call that pressed has returned.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

from a8kit.emulator.input.scout import Scout, Sequel
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.polls import Loop, Site
from a8kit.emulator.probe.events import Control, Event, KeyAwaited, Polled, PromptReached

_SAME_MOMENT = 30
"""Frames for which a finger may be taken to be still on the control."""


class UnfinishedPress(NamedTuple):
    """What a snapshot keeps of a press."""

    values: Mapping[int, int]
    """What each address reads as during the press."""
    loop: frozenset[Site]
    grows_stack: bool
    seen: frozenset[Site] = frozenset()
    frames_since_seen: int = 0


class Press:
    def __init__(self, machine: Machine, scout: Scout, state: UnfinishedPress) -> None:
        self.is_over = False
        self.last_seen = machine.frame - state.frames_since_seen
        self._machine = machine
        self._scout = scout
        self._values, self._loop, self._grows_stack = state[:3]
        self._seen = set(state.seen)
        self._let_go: Callable[[], None] | None = None
        machine.also_watch = Control.KEY_WAIT
        for site in self._loop:
            machine.also_watch |= site.control

    @classmethod
    def begun(
        cls,
        machine: Machine,
        scout: Scout,
        loop: Loop,
        values: Mapping[int, int],
        let_go: Callable[[], None] | None,
    ) -> Self:
        """The machine is about to make the loop's first poll. With `let_go`, the control itself
        has just been put down.
        """
        sites = [site for site in loop.sites if site.address in values]
        names = (site.without_callers if loop.grows_stack else site for site in sites)
        press = cls(machine, scout, UnfinishedPress(values, frozenset(names), loop.grows_stack))
        press._let_go = let_go
        press._on_poll(loop.sites[0])
        return press

    @property
    def is_seen_by_whole_loop(self) -> bool:
        return self._loop <= self._seen

    def unfinished(self) -> UnfinishedPress:
        seen, age = frozenset(self._seen), self._machine.frame - self.last_seen
        return UnfinishedPress(self._values, self._loop, self._grows_stack, seen, age)

    def let_go(self) -> None:
        if self._let_go:
            self._let_go()
            self._let_go = None

    def end(self) -> None:
        self.let_go()
        self.is_over = True
        self._machine.also_watch = Control.NONE

    def on_event(self, event: Event) -> None:
        if isinstance(event, Polled) and self._machine.site:
            self._on_poll(self._machine.site)
        elif isinstance(event, KeyAwaited | PromptReached):
            self.end()

    def _on_poll(self, site: Site) -> None:
        if site.address not in self._values:
            return
        name = self._name(site)
        if name in self._seen or not (name in self._loop or self._is_decoding(site)):
            self.end()
            return
        self._seen.add(name)
        self.last_seen = self._machine.frame
        if not self._let_go:
            self._machine.probe.stand_in_for_poll(self._values[site.address])
        # It will take a poll that sees the control at rest to show that the program waits again.
        self._machine.forget_polls()

    def _is_decoding(self, site: Site) -> bool:
        """Whether this new site reads the same press, and doesn't wait for the next."""
        self.let_go()
        sequel = self._scout.what_follows(site, self._loop, self._name)
        is_same_moment = self._machine.frame - self.last_seen <= _SAME_MOMENT
        return sequel is Sequel.SAME_LOOP or (sequel is Sequel.ELSEWHERE and is_same_moment)

    def _name(self, site: Site) -> Site:
        """In a loop that leaves something on the stack at each turn, callers tell nothing."""
        return site.without_callers if self._grows_stack else site
