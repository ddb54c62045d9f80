"""Chooses the read at which a press begins: the first where the program would act on it.

A press acts if the twin, two turns of the loop after it, is not as it would be without it.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from a8kit.basic.numbers import to_bcd
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.input.trials import FARTHEST, MANY_READS, SOON, Poll, cells_of, differing, polls
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import KEY_WAIT, VALUE_SIZE, Loop, Site
from a8kit.emulator.probe.layout import LABELS
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.twin import Twin, steps
from a8kit.native.running import as_decimal

_MOST_POLLS = 500

_TURNS_TO_SETTLE, _TURNS_TO_TRUST = 2, 3
_SPARE_FRAMES = 30
_ACTIVITY = LABELS["activity"]


class Beginning(NamedTuple):
    """Where a press begins."""

    loop: Loop
    """The reads of one turn from there on. For the OS's wait for a key, there are none."""
    skipped: int = 0
    """How many visits to that loop's first site go by first."""
    is_ignored: bool = False
    needs_hold: bool = False
    """Whether the program would act only on a longer press."""


class _Trials:
    """Tries presses on the twin, against one run in which the control stays at rest."""

    def __init__(self, machine: Machine, twin: Twin, button: Button, is_text: bool) -> None:
        self._twin, self._button, self._is_text = twin, button, is_text
        self._cells = cells_of(machine)
        self._delay, self._is_compiled = 0, machine.is_compiled
        self.at_rest: list[Poll] = []
        self.sequel: list[Poll] = []

    def look(self, reads: int, frames: int, delay: int = 0) -> None:
        """Note the next reads that the program makes at rest, once `delay` frames have passed."""
        self._delay = delay
        self.at_rest = list(islice(polls(self._start(), self._button, frames), reads))

    def turn_from(self, first: int) -> range:
        """The numbers of the reads from `first` up to one whose site has come round."""
        sites: set[Site] = set()
        for site, *_ in islice(self.at_rest, first, None):
            if site is None or site in sites:
                break
            sites.add(site)
        return range(first, first + len(sites))

    def outcome(self, pressed: range, settled: int = 0, *, is_held: bool = False) -> object:
        """What comes of a press during some reads. It is false if nothing does."""
        settled = settled or pressed.stop + _TURNS_TO_SETTLE * len(self.turn_from(pressed.start))
        at_rest = self.at_rest[: settled + 1]
        frames = at_rest[-1].frame + _SPARE_FRAMES
        run = polls(self._start(), self._button, frames, pressed, strikes_again=is_held)
        for usual in at_rest:
            poll = next(run, None)
            if poll is None or (poll.site != usual.site and not self._is_text):
                if poll and pressed == range(1) and usual is at_rest[1] and not self._delay:
                    self.sequel = [poll, *islice(run, _TURNS_TO_SETTLE)]
                return usual.site, poll and poll.site
        assert poll
        changed = differing(self._cells, usual.memory, poll.memory)
        if self._is_text and poll.site == usual.site:
            return [at for at in changed if not self._holds_key(poll.memory, at)]
        return poll.site != usual.site or {
            at: [poll.memory[it] for it in self._cells[at]] for at in changed
        }

    def acts_from(self, first: int) -> bool:
        return self.at_rest[first].site is None or bool(self.outcome(self.turn_from(first)))

    def first_to_act(self, tries_left: dict[Site | None, int]) -> int | None:
        """The number of the first read from which a press acts. A site not listed gets one try."""
        for number, (site, _, memory) in enumerate(self.at_rest):
            # BASIC's prompt takes any key, but is no part of the program.
            if site is None and not (self._button.key and memory[_ACTIVITY] >= Activity.STATEMENT):
                break
            tries_left[site] = tries_left.get(site, 1) - 1
            if tries_left[site] >= 0 and self.acts_from(number):
                return number
        return None

    def beginning(self, first: int, loop: Loop) -> Beginning:
        sites = [poll.site for poll in self.at_rest]
        turn = tuple(site for number in self.turn_from(first) if (site := sites[number]))
        skipped = sites[:first].count(sites[first])
        return Beginning(loop._replace(sites=turn), skipped) if turn else Beginning(KEY_WAIT)

    def _holds_key(self, memory: bytes, address: int) -> bool:
        """Whether a variable has merely been given the key, as by a test for ESC."""
        key = self._button.key
        codes = [it for it in (key.code, key.character) if it is not None] if key else []
        stored = memory[address + 2 : address + VALUE_SIZE]
        return (as_decimal(stored) if self._is_compiled else stored) in map(to_bcd, codes)

    def _start(self) -> Machine:
        ahead = self._twin.start()
        for _ in steps(ahead, self._delay):
            pass
        return ahead


class Moments:
    def __init__(self, machine: Machine, twin: Twin) -> None:
        self._machine, self._twin = machine, twin
        self._trusted: dict[object, Beginning | None] = {}
        """For a loop and a press that it has acted on, the read that always does, once known."""
        self.sequel: list[Poll] = []
        """The next reads after the press that was chosen, if it was seen to leave its loop."""
        self._endless: set[object] = set()
        """The loops after which nothing else reads the control, for as far as was looked."""

    def choose(self, button: Button, loop: Loop, is_text: bool) -> Beginning:
        """Choose where a press begins. The machine is about to make `loop`'s first read."""
        machine, sites, self.sequel = self._machine, tuple(button.sites_in(loop)), []
        # An interpreter under the OS has its own function for the clock, which the probe misses.
        is_idle = loop.is_idle and not (machine.interpreter and machine.interpreter.landmark)
        if is_idle and len(sites) == 1:
            return Beginning(loop._replace(sites=sites))
        question = sites, button.identity, loop.changed_variables, is_text
        if known := self._trusted.get(question):
            return known._replace(loop=loop._replace(sites=known.loop.sites))
        trials = _Trials(machine, self._twin, button, is_text)
        turns = 1 + _TURNS_TO_SETTLE + (_TURNS_TO_TRUST if question in self._trusted else 0)
        trials.look(turns * len(sites) + 1, turns * loop.frames + SOON)
        if not trials.acts_from(0):
            return self._search(trials, button, loop, sites, FARTHEST if is_text else SOON)
        self.sequel = [] if question in self._trusted else trials.sequel
        # Most questions come up once, and finding an answer that lasts takes several more trials.
        self._trusted[question] = _lasting(trials, loop) if question in self._trusted else None
        return trials.beginning(0, loop)

    def forget(self) -> None:
        self._trusted.clear()

    def _search(
        self, trials: _Trials, button: Button, loop: Loop, sites: Sequence[Site], frames: int
    ) -> Beginning:
        """Look further for a read that acts on a press, which the coming turn would ignore."""
        now = trials.beginning(0, loop)._replace(is_ignored=True)
        place, frames = (tuple(sites), frames), frames + _TURNS_TO_SETTLE * loop.frames
        longest = MANY_READS * len(sites)
        is_endless = place in self._endless
        near = longest + _TURNS_TO_SETTLE * len(sites) + 1
        trials.look(near if is_endless else max(near, _MOST_POLLS), frames)
        acts_if_held = trials.outcome(range(longest), near, is_held=True)
        tries_left: dict[Site | None, int] = dict.fromkeys(sites, MANY_READS if acts_if_held else 0)
        first = trials.first_to_act(tries_left)
        if first is None and len(trials.at_rest) >= _MOST_POLLS and not is_endless:
            trials.look(near, SOON, delay=frames)
            first = trials.first_to_act(dict.fromkeys(tries_left, 0))
        if first is not None:
            return trials.beginning(first, loop)
        if tries_left.keys() | {poll.site for poll in trials.at_rest} == set(sites):
            self._endless.add(place)
        # The clock and interrupts make a difference out of the mere time that a press takes.
        is_sure = not (loop.reads_memory or self._machine.has_own_interrupts or button.key)
        return now._replace(needs_hold=is_sure and bool(acts_if_held))


def _lasting(trials: _Trials, loop: Loop) -> Beginning | None:
    """Find the read that matters to a press that acts now, if it does so in every turn.

    The reads before it are not waited for, since they may not come in every turn.
    """
    turn = trials.turn_from(0)
    settled = turn.stop + _TURNS_TO_SETTLE * len(turn)
    whole = len(turn) > 1 and trials.outcome(turn, settled)
    later = (it for it in turn[:0:-1] if trials.outcome(range(it, turn.stop), settled) == whole)
    first = next(later, 0)
    site = trials.at_rest[first].site
    visits = [number for number, poll in enumerate(trials.at_rest) if poll.site == site]
    again = visits[1:_TURNS_TO_TRUST]
    if len(visits) >= _TURNS_TO_TRUST and all(map(trials.acts_from, again)):
        return trials.beginning(first, loop)
    return None
