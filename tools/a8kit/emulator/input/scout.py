"""Answers questions about the polls that a BASIC program is still to make, by running ahead."""

from collections.abc import Callable, Iterator
from enum import Enum
from itertools import chain, islice

from a8kit.emulator.controls import Controls
from a8kit.emulator.events import Control
from a8kit.emulator.input.buttons import Button, Setter
from a8kit.emulator.input.lookahead import FARTHEST, PRESS_FRAMES, Lookahead, steps
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Loop, Site
from a8kit.emulator.snapshots import Snapshot
from a8kit.memory_map import CH, NO_KEY, RUNSTK, VVTP

_SOON = 300
_MOST_POLLS = 300
_ANY_KEY = 0x3F


class Sequel(Enum):
    """What a program does after a poll, if the control is left at rest."""

    SAME_LOOP = "It goes back to the loop that it came from."
    NEW_WAIT = "It polls from there again."
    ELSEWHERE = "Neither."


class Scout:
    def __init__(self, machine: Machine, lookahead: Lookahead) -> None:
        self._machine = machine
        self._lookahead = lookahead
        self._waits: set[Site] = set()
        """The sites that have been found to wait, and are always taken for waits from then on.

        These answers outlast a snapshot, unlike the loops that `PollHistory` knows. Asking again
        after each `restore` would cost more than the moves that follow it.
        """
        self._stand_alone: set[frozenset[Site]] = set()
        """Loops with no outer loop that reads the same control."""
        self._decoders: dict[tuple[frozenset[Site], str], frozenset[Site]] = {}
        self._after_flush: dict[frozenset[Site], Site | None] = {}
        self._leaves_keys: set[tuple[Site, bool]] = set()
        """Loops that look at the key in CH and never take it."""

    def what_follows(
        self, site: Site, loop: frozenset[Site], name: Callable[[Site], Site]
    ) -> tuple[Sequel, list[Site]]:
        """Run ahead to find what follows the poll from `site`, which the machine is about to make.

        `name` gives sites as `loop` has them. The sites that are passed on the way are returned
        too.
        """
        passed = [site]
        if site in self._waits:
            return Sequel.NEW_WAIT, passed
        for later in islice(self._polls(site.control, FARTHEST), _MOST_POLLS):
            if name(later) in loop:
                return Sequel.SAME_LOOP, passed
            if name(later) == name(site):
                self._waits.add(site)
                return Sequel.NEW_WAIT, passed
            passed.append(later)
        return Sequel.ELSEWHERE, passed

    def loop_that_decodes(self, loop: Loop, button: Button) -> frozenset[Site]:
        """Return the sites of a second loop that finds out what was pressed, if there is one.

        That is when `loop` ends on any direction or console key, and leads straight to another
        loop that reads the same control. The second loop needs the press too:

            10 IF PEEK(53279)=7 THEN 10
            20 IF PEEK(53279)=6 THEN 100
            30 IF PEEK(53279)=5 THEN 200
            40 GOTO 20
        """
        whole = self._machine.whole_loop or loop
        is_one_line = len({site.path[-1][0] for site in whole.sites}) == 1
        if not (is_one_line and button.alternatives and len(button.sites_in(loop)) == 1):
            return frozenset()
        question = frozenset(loop.sites), button.device
        if question not in self._decoders:
            now = self._machine.capture()
            first = self._loop_straight_after(now, loop, button, button.down)
            is_after_any = first and all(
                self._loop_straight_after(now, loop, button, it) == first
                for it in button.alternatives
            )
            self._decoders[question] = first if is_after_any else frozenset()
        return self._decoders[question]

    def _loop_straight_after(
        self, now: Snapshot, loop: Loop, button: Button, press: Setter
    ) -> frozenset[Site]:
        """The sites of the loop that a press leads straight to.

        There are none if the program first prints, changes a variable, or takes its time.
        """
        ahead = self._lookahead.start(now)
        start, old_read = ahead.frame, loop.sites[0].without_callers
        untouched = _variables(ahead), ahead.probe.log_position
        press(Controls(ahead))
        ahead.report_polls(button.control)
        sites: list[Site] = []
        for _ in islice(steps(ahead, _SOON, Control.KEY_WAIT, PRESS_FRAMES), _MOST_POLLS):
            site = ahead.site if ahead.site and ahead.site.address in button.addresses else None
            if not sites and ahead.frame - start >= PRESS_FRAMES:
                break
            if site is None:
                continue
            if site in sites:
                return frozenset(sites) if site == sites[0] else frozenset()
            if site.without_callers == old_read:
                break
            if not sites and untouched != (_variables(ahead), ahead.probe.log_position):
                break
            sites.append(site)
            button.up(Controls(ahead))
        return frozenset()

    def has_outer_loop(self, loop: frozenset[Site], within: int) -> bool:
        """Whether an outer loop around `loop` reads the same control.

        That is so if, with the control at rest and in `within` frames, the program leaves this
        loop, reads the control elsewhere without waiting there, and comes back.
        """
        if loop in self._stand_alone:
            return False
        outside: list[Site] = []
        for site in self._polls(min(loop).control, within):
            if site in outside:
                break
            if site not in loop:
                outside.append(site)
            elif outside:
                return True
        self._stand_alone.add(loop)
        return False

    def first_read_after_flush(self, loop: Loop) -> Site | None:
        """Find the first read of CH after the loop clears it, if it does so even with no key seen.

        On a copy of the machine, a key is put in CH but each read is told that there is none. That
        shows where the key gets cleared.
        """
        reads = frozenset(site for site in loop.sites if site.address == CH)
        if reads not in self._after_flush:
            ahead = self._lookahead.start(self._machine.capture())
            ahead.report_polls(Control.KEY)
            ahead.site = self._machine.site
            run = steps(ahead, 3 * loop.frames + PRESS_FRAMES, Control.KEY_WAIT)
            finds_it_gone: dict[Site, bool] = {}
            is_planted = False
            for _ in chain([None], islice(run, _MOST_POLLS)):
                if ahead.site is None or ahead.site.address != CH:
                    continue
                if ahead.site not in reads or len(finds_it_gone) == len(reads):
                    break
                if is_planted:
                    finds_it_gone[ahead.site] = ahead.memory[CH] != _ANY_KEY
                ahead.poke(CH, _ANY_KEY)
                ahead.probe.stand_in_for_poll(NO_KEY)
                is_planted = True
            after = (site for site, is_gone in finds_it_gone.items() if is_gone)
            self._after_flush[reads] = min(after, default=None)
        return self._after_flush[reads]

    def frames_until_key_is_taken(self, loop: Loop, *, is_mid_text: bool) -> int | None:
        """The frames until code outside this loop reads the key in CH, or None if none does.

        The loop has seen the key already. Some programs only note that there is a key, and fetch it
        later. Others steer by the key that was pressed last, and leave it where it is. Text is
        worth a longer wait than steering, so `is_mid_text` looks further ahead.
        """
        question = (loop.sites[0], is_mid_text)
        if question in self._leaves_keys:
            return None
        now, within = self._machine.capture(), FARTHEST if is_mid_text else _SOON + loop.frames
        # Stopping at every poll is slow, so that is done only if GET didn't take the key.
        for watch in (Control.NONE, Control.KEY):
            ahead = self._lookahead.start(now)
            start, code = ahead.frame, ahead.memory[CH]
            ahead.probe.translate_key(code, code)
            ahead.report_polls(watch)
            for _ in steps(ahead, within, Control.KEY_WAIT, PRESS_FRAMES):
                site, is_there = ahead.site, ahead.memory[CH] == code
                is_read = is_there and site and site.address == CH and site not in loop.sites
                if is_read or not ahead.probe.has_key_to_translate:
                    return ahead.frame - start
                if not is_there:
                    break
            else:
                break
        self._leaves_keys.add(question)
        return None

    def frames_until_basic_waits(self, button: Button, *, is_urgent: bool) -> int | None:
        """How long it will be before a BASIC loop, or the OS, waits for this button.

        If the press `is_urgent`, BASIC must at least start to read it within a few seconds.
        """
        ahead = self._lookahead.start(self._machine.capture())
        start = ahead.frame
        watch = button.control | Control.KEY_WAIT if button.key else button.control
        ahead.report_polls(button.control)
        run = steps(ahead, FARTHEST, watch, _SOON)
        for _ in islice(run, _MOST_POLLS):
            if ahead.loop and (ahead.is_blocked or button.sites_in(ahead.loop)):
                return ahead.frame - start
            is_urgent = is_urgent and not (ahead.site and ahead.site.address in button.addresses)
            if is_urgent and ahead.frame - start >= _SOON:
                break
        return None

    def _polls(self, control: Control, frames: int) -> Iterator[Site]:
        ahead = self._lookahead.start(self._machine.capture())
        ahead.report_polls(control)
        for _ in steps(ahead, frames, Control.KEY_WAIT):
            if ahead.site:
                yield ahead.site


def _variables(machine: Machine) -> bytes:
    """BASIC's table of values, the program, and the strings and arrays."""
    return bytes(machine.memory[machine.word(VVTP) : machine.word(RUNSTK)])
