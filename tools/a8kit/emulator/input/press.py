"""Keeps a press up for as long as it can without the program doing anything twice because of it.

Before each further read of the control, the twin makes that read with it and without it. The press
ends there if the program would act on it again, or is waiting for the next one.

After its first turn the control itself is up, and BASIC is handed the value in its place. That can
go on after the call that pressed has returned.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from a8kit.emulator.controls import Controls
from a8kit.emulator.events import Control, Event, KeyAwaited, Polled, PromptReached
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.input.trials import FARTHEST, MANY_READS, SOON, Poll, cells_of, differing, polls
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Loop, Site
from a8kit.emulator.probe.layout import RND_STATE
from a8kit.emulator.twin import Twin
from a8kit.emulator.waiting.waits import Waits

_SAME_MOMENT, _LONGEST_HOLD = 30, 120
"""For how many frames after the last read a new read may still see the press.

The first limit applies if the program then goes on elsewhere, and the second if it goes back to the
loop that was waiting.
"""


@dataclass
class PressState:
    """A press that is under way. A snapshot keeps a copy of this."""

    button: Button
    values: Mapping[int, int]
    """What each address reads as during the press."""
    loop: Loop
    before: bytes
    """The machine's memory when the press began."""
    seen: Counter[Site] = field(default_factory=Counter)
    allowed: dict[Site, int] = field(default_factory=dict)
    """For each site beyond the loop, how often it reads before the program is back in the loop."""
    frames_since_seen: int = 0

    def in_loop(self, site: Site) -> Site | None:
        """The loop's own version of `site`, if it has one."""
        if site in self.loop.sites:
            return site
        return next((it for it in self.loop.sites if site.repeats(it)), None)


class Reaction(Enum):
    """What becomes of a press at a read. A value that is text says why the call must fail."""

    SEES_IT = auto()
    TOO_LATE = auto()
    """The read would repeat what the press has done, or it waits for another press."""
    IN_DOUBT = "the press would be acted on again{}, where the program also does something new"
    TOO_SHORT = "the program reads the control{}, but would throw away a press of one turn"


class _Future(NamedTuple):
    detour: list[Site]
    """The reads up to the first one in the loop that took the press."""
    comes_back: bool
    is_stuck: bool
    """Whether the second read is the first again, with nothing changed."""
    memory: bytes


class Judge:
    """Asks the twin whether a read may see a press, and remembers the answers that last."""

    def __init__(self, machine: Machine, twin: Twin) -> None:
        self._machine, self._twin = machine, twin
        self._waits: set[tuple[Site, Site | None]] = set()
        """The sites that wait for a press of their own, each with the loop that it follows."""
        self._verdicts: dict[object, Reaction] = {}
        self._decoders: dict[object, tuple[Site, ...]] = {}

    def with_decoder(self, button: Button, loop: Loop, sequel: Sequence[Poll]) -> Loop:
        """Add to `loop` the sites of a second one that finds out what was pressed, if there is one.

        A line that lets every direction or console key through, and changes nothing, has made no
        use of the press. So the loop that it leads straight to gets that too:

            10 IF PEEK(53279)=7 THEN 10
            20 IF PEEK(53279)=6 THEN 100
            30 IF PEEK(53279)=5 THEN 200
            40 GOTO 20
        """
        cells = cells_of(self._machine)
        # A trial has shown that the press does something, and then leads to an idle loop.
        if sequel[2:] and (site := sequel[0].site) and all(it.site == site for it in sequel):
            is_idle = not differing(cells, sequel[1].memory, sequel[2].memory)
            if is_idle and differing(cells, sequel[0].memory, self._machine.memory):
                self._waits.add((site, min(loop.sites, default=None)))
                return loop
        whole = self._machine.whole_loop or loop
        is_one_line = len({site.path[-1][0] for site in whole.sites}) == 1
        if not (button.alternatives and is_one_line and len(loop.sites) == 1):
            return loop
        question = loop.sites, button.device
        if question not in self._decoders:
            first = self._loop_straight_after(button)
            others = (button._replace(down=it) for it in button.alternatives)
            is_after_any = first and all(self._loop_straight_after(it) == first for it in others)
            self._decoders[question] = first if is_after_any else ()
        return loop._replace(sites=loop.sites + self._decoders[question])

    def _loop_straight_after(self, button: Button) -> tuple[Site, ...]:
        cells = cells_of(self._machine)
        run = polls(self._twin.start(), button, _SAME_MOMENT, range(1))
        first, second = next(run), next(run, None)
        if not (second and second.site) or differing(cells, first.memory, second.memory):
            return ()
        sites = [second.site]
        for site, *_ in islice(run, MANY_READS):
            if site is None or first.site in sites or site in sites:
                return tuple(sites) if site == second.site != first.site else ()
            sites.append(site)
        return ()

    def verdict(self, press: PressState, site: Site, frames_since_seen: int) -> Reaction:
        """Judge the read that the machine is about to make, from a site that may still see it."""
        if not (site in press.allowed or press.in_loop(site)):
            if frames_since_seen > _LONGEST_HOLD or not self._is_passed(press, site):
                return Reaction.TOO_LATE
            if site not in press.allowed and frames_since_seen > _SAME_MOMENT:
                return Reaction.TOO_LATE
        if not (changed := self._changed(press)):
            return Reaction.SEES_IT
        question = tuple(press.seen.items()), site, press.button.identity, changed
        if question not in self._verdicts:
            self._verdicts[question] = self._would_repeat(press, site, changed)
        return self._verdicts[question]

    def last_verdict(self, press: PressState, site: Site) -> Reaction:
        """Judge a press whose loop has come round. In an idle loop it began without a trial."""
        changed = self._changed(press) if press.loop.is_idle and site in press.loop.sites else ()
        if not changed or 0 in changed or press.button.key:
            return Reaction.TOO_LATE
        question = site, press.button.identity, changed
        if question not in self._verdicts:
            is_too_short = not self._leaves_trace(press, 0) and self._leaves_trace(
                press, MANY_READS
            )
            self._verdicts[question] = Reaction.TOO_SHORT if is_too_short else Reaction.TOO_LATE
        return self._verdicts[question]

    def _changed(self, press: PressState) -> frozenset[int]:
        return differing(cells_of(self._machine), press.before, self._machine.memory)

    def _leaves_trace(self, press: PressState, more_reads: int) -> bool:
        run = polls(self._twin.start(), press.button, SOON, range(more_reads), press.values)
        *_, settled = islice(run, more_reads + 2 * len(press.loop.sites) + 1)
        return bool(differing(cells_of(self._machine), press.before, settled.memory))

    def _is_passed(self, press: PressState, site: Site) -> bool:
        """Whether the program would go on past a new site, and not wait there for a press."""
        wait = site, min(press.loop.sites, default=None)
        if wait in self._waits or self._machine.has_waited_at(site):
            return False
        at_rest = self._future(press, range(0), to_idle=True)
        visits = Counter(at_rest.detour)
        if visits[site] > 1 and not (at_rest.comes_back and self._is_table(press, at_rest)):
            self._waits.add(wait)
            return False
        if at_rest.comes_back:
            press.allowed |= {it: n for it, n in visits.items() if n == 1 or it == site}
        return True

    def _is_table(self, press: PressState, at_rest: _Future) -> bool:
        """Whether a site that repeats a few times looks for another value each time."""
        cells, site = cells_of(self._machine), at_rest.detour[0]
        visits = 0, at_rest.detour.index(site, 1)
        pressed = (self._future(press, range(it, it + 1)) for it in visits)
        return not all(differing(cells, at_rest.memory, it.memory) for it in pressed)

    def _would_repeat(self, press: PressState, site: Site, changed: frozenset[int]) -> Reaction:
        """Find whether this read would do again what the press has done, which is `changed`.

        It would if, with that undone, it brings the program to where it has been brought already.
        """
        cells = cells_of(self._machine)
        pressed = self._future(press, range(1))
        if pressed.is_stuck:
            return Reaction.TOO_LATE  # It only waits for the release.
        at_rest = self._future(press, range(0))
        effect = differing(cells, at_rest.memory, pressed.memory)
        again = effect & changed
        is_held_in_loop = pressed.detour.count(site) > at_rest.detour.count(site)
        if again and not any(site.is_same_read(it) for it in press.seen):
            # What the loop changes by itself is no sign of the press.
            again -= frozenset() if is_held_in_loop else press.loop.changed_variables
            undone = [RND_STATE, *(part for address in again for part in cells[address])]
            instead = self._future(press, range(1), undone)
            again -= differing(cells, at_rest.memory, instead.memory)
        if not again:
            return Reaction.SEES_IT
        does_more = any(address and address not in changed for address in effect)
        return Reaction.IN_DOUBT if does_more and not is_held_in_loop else Reaction.TOO_LATE

    def _future(
        self, press: PressState, pressed: range, undone: Sequence[slice] = (), to_idle: bool = False
    ) -> _Future:
        """Run the twin until it has been back in the loop for a turn, or waits somewhere else."""
        ahead = self._twin.start()
        for part in undone:
            ahead.monitor.load(part.start, press.before[part])
        detour: list[Site] = []
        visits: Counter[Site] = Counter()
        comes_back, frames = False, FARTHEST if press.loop.sites else _LONGEST_HOLD
        is_stuck, cells, before = False, cells_of(self._machine), b""
        for site, _, memory in polls(ahead, press.button, frames, pressed, press.values):
            if site is None:
                break
            if detour == [site] and not comes_back:
                is_stuck = not differing(cells, memory, self._machine.memory)
            own = press.in_loop(site)
            comes_back |= own is not None
            if not comes_back:
                detour.append(site)
                if to_idle and detour[-2:] == [site] * 2 and not differing(cells, memory, before):
                    break
                before = memory
            visits[own or site] += 1
            if visits[own or site] > (2 if own else MANY_READS):
                break
        return _Future(detour, comes_back, is_stuck, bytes(ahead.memory))


class PolledPress:
    """Follows the program's reads, and shows the press to those that may see it."""

    def __init__(self, controls: Controls, waits: Waits, judge: Judge, state: PressState) -> None:
        self.is_over = self.pauses_when_over = self._is_down = False
        self._controls, self._waits, self._judge, self._state = controls, waits, judge, state
        self._machine = machine = controls.machine
        self._last_seen = machine.frame - state.frames_since_seen
        machine.report_polls(state.button.control | Control.KEY_WAIT)
        machine.subscribe(self._on_event)

    def begin(self) -> None:
        """Press the button, just before the loop's first read."""
        state = self._state
        state.values, self._is_down = state.button.begin(self._controls), not state.button.key
        if state.loop.sites:
            self._show(state.loop.sites[0])

    @property
    def next_poll_by(self) -> int:
        """The frame by which the program will have read the control again, if it still loops."""
        turn = self._state.loop.frames
        return self._last_seen + (min(turn, _LONGEST_HOLD) if self._has_had_turn else turn)

    def unfinished(self) -> PressState | None:
        age = self._machine.frame - self._last_seen
        return None if self.is_over else replace(deepcopy(self._state), frames_since_seen=age)

    def let_go(self) -> None:
        if self._is_down:
            self._state.button.end(self._controls)
            self._is_down = False

    def end(self) -> None:
        self._is_down |= self._state.button.key is not None and not self.is_over
        self.let_go()
        self.abandon()

    def abandon(self) -> None:
        if not self.is_over:
            self._machine.report_polls(Control.NONE)
            self._machine.unsubscribe(self._on_event)
        if self.pauses_when_over:
            self._machine.pause()
        self.is_over = True

    def _on_event(self, event: Event) -> None:
        site = self._machine.site
        rest_of_turn = 0 if self._has_had_turn else self._state.loop.frames
        is_stale = self._machine.frame - self._last_seen > rest_of_turn + _LONGEST_HOLD
        if is_stale or isinstance(event, (KeyAwaited, PromptReached)):
            self.end()
        elif isinstance(event, Polled) and site and site.address in self._state.button.addresses:
            self._on_poll(self._state.in_loop(site) or site)

    @property
    def _has_had_turn(self) -> bool:
        return all(site in self._state.seen for site in self._state.loop.sites)

    def _on_poll(self, site: Site) -> None:
        state, verdict = self._state, Reaction.SEES_IT
        if state.seen[site] >= state.allowed.get(site, 1):
            self.let_go()
            verdict = self._judge.last_verdict(state, site)
        elif site.address in state.values:
            self.let_go()
            verdict = self._judge.verdict(state, site, self._machine.frame - self._last_seen)
        if verdict is Reaction.SEES_IT:
            self._show(site)
            return
        if isinstance(verdict.value, str):
            self._waits.fail_soon(verdict.value.format(self._waits.reports.place()) + ". Use hold")
        self.end()

    def _show(self, site: Site) -> None:
        state = self._state
        state.seen[site] += 1
        self._last_seen = self._machine.frame
        if site.address in state.values:
            if not self._is_down:
                self._machine.probe.stand_in_for_poll(state.values[site.address])
            # It will take a poll that sees the control at rest to show that the program waits.
            self._machine.forget_polls()
