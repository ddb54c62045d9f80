"""Delivers one press so that each read of the control in the program's loop sees it once.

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

from a8kit.emulator.events import Control, Event, KeyAwaited, Polled, PromptReached
from a8kit.emulator.input.scout import Scout, Sequel
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Loop, Site

_SAME_MOMENT, _LONGEST_HOLD = 30, 120
"""For how many frames after the last read a new read may still see the press.

The first limit applies if the program then goes on elsewhere, and the second if it goes back to the
loop that was waiting.
"""


class UnfinishedPress(NamedTuple):
    """What a snapshot keeps of a press."""

    values: Mapping[int, int]
    """What each address reads as during the press."""
    loop: frozenset[Site]
    grows_stack: bool
    turn: int
    """The frames that the loop takes."""
    decoders: frozenset[Site] = frozenset()
    """The sites of a second loop that sees the press too: see `Scout.loop_that_decodes`."""
    seen: frozenset[Site] = frozenset()
    frames_since_seen: int = 0


class PolledPress:
    def __init__(self, machine: Machine, scout: Scout, state: UnfinishedPress) -> None:
        self.is_over = False
        self._last_seen = machine.frame - state.frames_since_seen
        self._machine = machine
        self._scout = scout
        self._values, self._loop, self._grows_stack, self._turn, self._decoders = state[:5]
        self._leads_back: set[Site] = set()
        self._awaits_outer_loop = False
        """Whether the loop has seen the press, but an outer loop has yet to read the control."""
        self._has_asked_for_outer_loop = False
        self._seen = set(state.seen)
        self._let_go: Callable[[], None] | None = None
        controls = Control.KEY_WAIT
        for site in self._loop:
            controls |= site.control
        machine.report_polls(controls)

    @classmethod
    def begun(
        cls,
        machine: Machine,
        scout: Scout,
        loop: Loop,
        values: Mapping[int, int],
        let_go: Callable[[], None] | None,
        decoders: frozenset[Site] = frozenset(),
    ) -> Self:
        """Begin a press, just before the loop's first poll.

        `let_go` releases the control, which the caller has just pressed. Without it, the hardware
        is left alone, and BASIC is handed `values` at each poll.
        """
        sites = [site for site in loop.sites if site.address in values]
        names = (site.without_callers if loop.grows_stack else site for site in sites)
        state = UnfinishedPress(values, frozenset(names), loop.grows_stack, loop.frames, decoders)
        press = cls(machine, scout, state)
        press._let_go = let_go
        press._on_poll(loop.sites[0])
        return press

    @property
    def next_poll_by(self) -> int:
        """The frame by which the program will have read the control again, if it still loops."""
        if self._awaits_outer_loop:
            return self._last_seen + _LONGEST_HOLD
        if self._is_seen_by_whole_loop:
            return self._last_seen + min(self._turn, _LONGEST_HOLD)
        return self._last_seen + self._turn

    def unfinished(self) -> UnfinishedPress:
        seen, age = frozenset(self._seen), self._machine.frame - self._last_seen
        return UnfinishedPress(
            self._values, self._loop, self._grows_stack, self._turn, self._decoders, seen, age
        )

    def let_go(self) -> None:
        if self._let_go:
            self._let_go()
            self._let_go = None

    def end(self) -> None:
        self.let_go()
        self.is_over = True
        self._machine.report_polls(Control.NONE)

    def on_event(self, event: Event) -> None:
        if isinstance(event, Polled) and self._machine.site:
            self._on_poll(self._machine.site)
        elif isinstance(event, (KeyAwaited, PromptReached)) or self._is_stale:
            self.end()

    @property
    def _is_seen_by_whole_loop(self) -> bool:
        return self._loop <= self._seen

    @property
    def _is_stale(self) -> bool:
        rest_of_turn = 0 if self._is_seen_by_whole_loop else self._turn
        return self._machine.frame - self._last_seen > rest_of_turn + _LONGEST_HOLD

    def _on_poll(self, site: Site) -> None:
        if site.address not in self._values:
            return
        name = self._name(site)
        if name in self._seen and not self._is_stale and self._outer_loop_follows(site):
            self._machine.forget_polls()
            return
        is_due = name not in self._seen and not self._is_stale
        is_known = name in self._loop or site in self._decoders
        if not (is_due and (is_known or self._is_decoding(site))):
            self.end()
            return
        self._awaits_outer_loop = False
        self._seen.add(name)
        self._last_seen = self._machine.frame
        if not self._let_go:
            self._machine.probe.stand_in_for_poll(self._values[site.address])
        # It will take a poll that sees the control at rest to show that the program waits again.
        self._machine.forget_polls()

    def _outer_loop_follows(self, site: Site) -> bool:
        """Whether a loop around this one reads the control too.

        A menu may test one key in a FOR that makes it blink, and another after the NEXT.
        """
        if site.is_in_a_loop and not self._has_asked_for_outer_loop and self._seen <= self._loop:
            self._has_asked_for_outer_loop = True
            self.let_go()
            self._awaits_outer_loop = self._scout.has_outer_loop(self._loop, _LONGEST_HOLD)
        return self._awaits_outer_loop

    def _is_decoding(self, site: Site) -> bool:
        """Whether this new site reads the same press, and doesn't wait for the next."""
        self.let_go()
        since_seen = self._machine.frame - self._last_seen
        if since_seen > _LONGEST_HOLD or self._machine.has_waited_at(site):
            return False
        if site in self._leads_back:
            return True
        sequel, passed = self._scout.what_follows(site, self._loop, self._name)
        if sequel is Sequel.SAME_LOOP:
            self._leads_back.update(it for it in passed if passed.count(it) == 1)
        return sequel is Sequel.SAME_LOOP or (
            sequel is Sequel.ELSEWHERE and since_seen <= _SAME_MOMENT
        )

    def _name(self, site: Site) -> Site:
        """Return the loop's own version of `site`, which may differ from it in its callers.

        A GOSUB that is left with GOTO stays on the stack, so the loop's own sites can come round
        with further callers.
        """
        if self._grows_stack:
            return site.without_callers
        if site in self._loop:
            return site
        alike = [it for it in self._loop if it.without_callers == site.without_callers]
        return (
            alike[0]
            if len(alike) == 1 and len(self._loop) > 1 and site.is_deeper_than(alike[0])
            else site
        )
