"""Turns the keys of a terminal into presses of the Atari's controls, and decides when each comes.

A terminal never says when a key is let go. So the stick, the trigger and the console keys are
tapped: held for one turn of the program's loop. A tap that the program doesn't read soon is
forgotten, as on a real machine. Typed keys wait for the program, in order.
"""

from collections import deque
from typing import NamedTuple

from a8kit.emulator.events import Control, Event, Polled
from a8kit.emulator.keyboard import CONSOLE_KEYS, UNHELD_KEYS, key_named
from a8kit.emulator.live.press_watcher import PressRecord, PressWatcher, control_of
from a8kit.emulator.live.presses import Press, key_name
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.probe import Activity
from a8kit.memory_map import CH, NO_KEY

_KEY_FRAMES, _SHORTEST_TAP, _HALF_A_SECOND = 2, 4, 30
_FRAMES_BEFORE_OVERTAKING = 8
_TAPS_WAITING, _KEYS_WAITING = 3, 1 << 16


class _QueuedKey(NamedTuple):
    name: str
    frame: int
    """When the player pressed it."""

    @property
    def is_tap(self) -> bool:
        return self.name.startswith(("stick ", "fire")) or self.name in CONSOLE_KEYS


class KeyQueue:
    def __init__(self, machine: Machine, watcher: PressWatcher) -> None:
        self._machine = machine
        self._watcher = watcher
        self._waiting: deque[_QueuedKey] = deque()
        self._last_heeded = 0
        """The frame at which the program last took a press."""
        self._key: PressRecord | None = None
        """The key that the program has yet to take. The OS keeps only one, so the next waits."""
        self._keyboard_read_at: int | None = None
        machine.subscribe(self._on_event)

    def take(self, names: list[str]) -> None:
        """Queue the player's keys, by the names that `tty.key_names` gives them."""
        earlier = [it.name for it in self._waiting] if names else []
        for name in names[: _KEYS_WAITING - len(earlier)]:
            if name in UNHELD_KEYS:
                self._waiting.clear()
                self._key = None
            queued = _QueuedKey(name, self._machine.frame)
            # A held arrow repeats faster than a program moves, and must not run on once let go.
            if not (queued.is_tap and earlier.count(name) >= _TAPS_WAITING):
                self._waiting.append(queued)

    def step(self) -> None:
        """Make the next press that is due, or else let a frame pass."""
        self._see_to_last_key()
        if (queued := self._next_queued()) is None:
            self._watcher.run(1)
        elif queued.name in UNHELD_KEYS:
            self._watcher.put_down(Press(self._machine.frame, 1, "press", queued.name))
            self._watcher.run(1)
        elif not queued.is_tap:
            self._type(queued.name)
        elif queued.name.startswith("stick ") and self._is_at_prompt():
            # There nothing reads the stick, and the arrows move the cursor.
            self._type(queued.name.removeprefix("stick "))
        else:
            self._tap(queued)

    def _next_queued(self) -> _QueuedKey | None:
        """Take the next press that is due from the queue.

        A key that the program has not taken from CH holds up the other keys, but not the taps.
        """
        queued = self._waiting[0] if self._waiting else None
        if self._key and self._machine.frame < self._key.press.frame + _FRAMES_BEFORE_OVERTAKING:
            return None
        if self._key:
            queued = next((it for it in self._waiting if it.is_tap), None)
        if queued:
            self._waiting.remove(queued)
        return queued

    def _is_at_prompt(self) -> bool:
        # A program that is stopped at a poll is not at the prompt, and must not miss that poll.
        if self._machine.probe.activity is Activity.STATEMENT and self._machine.line is not None:
            return False
        self._watcher.run(1, Control.KEY_WAIT)
        return self._machine.at_prompt

    def _tap(self, queued: _QueuedKey) -> None:
        machine, watcher = self._machine, self._watcher
        # While the program keeps up with a burst of taps, none of them is too old.
        deadline = max(queued.frame, self._last_heeded) + _HALF_A_SECOND
        if machine.frame >= deadline:
            return
        verb, _, name = queued.name.partition(" ")
        press = Press(0, 0, "press", verb) if verb in CONSOLE_KEYS else Press(0, 0, verb, name)
        watch = control_of(press) | Control.KEY_WAIT
        watcher.run_to_poll(press)
        press_record = watcher.put_down(press._replace(frame=machine.frame))
        self._run_one_turn(watch, deadline)
        if press_record.seen_at and self._is_in_mid_turn:
            watcher.run(max(press_record.seen_at[0] + _HALF_A_SECOND - machine.frame, 0), watch)
        watcher.let_go(press_record)
        # What machine code reads can't be seen, so it is taken to have read the control.
        if press_record.seen_at or not self._is_in_mid_turn:
            self._last_heeded = press_record.seen_at[-1] if press_record.seen_at else machine.frame
            self._run_one_turn(watch, machine.frame + _HALF_A_SECOND)

    def _run_one_turn(self, watch: Control, deadline: int) -> None:
        self._machine.count_polls_from_here()
        self._watcher.run(_SHORTEST_TAP, watch)
        if self._is_in_mid_turn:
            self._watcher.run(max(deadline - self._machine.frame, 0), watch)

    @property
    def _is_in_mid_turn(self) -> bool:
        return not self._machine.loop and self._machine.probe.activity is Activity.STATEMENT

    def _type(self, name: str) -> None:
        press = Press(self._machine.frame, 0, "press", key_name(key_named(name).code) or name)
        self._key, self._keyboard_read_at = self._watcher.put_down(press), None
        self._watcher.run(_KEY_FRAMES)
        self._watcher.let_go(self._key)
        self._watcher.run(1)

    def _see_to_last_key(self) -> None:
        machine, key = self._machine, self._key
        if key is None:
            return
        is_in_basic = machine.probe.activity is Activity.STATEMENT
        if machine.memory[CH] == NO_KEY:
            self._key, self._last_heeded = None, machine.frame
            has_lain = machine.frame > key.press.frame + _HALF_A_SECOND
            if has_lain and is_in_basic and key.character and not key.reads:
                # The program has thrown the key away, and the rest of a word is no use without it.
                self._waiting = deque(it for it in self._waiting if it.is_tap)
        elif self._keyboard_read_at is None:
            if not is_in_basic or machine.has_own_interrupts:
                self._keyboard_read_at = machine.frame
        elif machine.frame > self._keyboard_read_at + _HALF_A_SECOND:
            # Some programs read a key and leave it where it is.
            self._key = None

    def _on_event(self, event: Event) -> None:
        is_keyboard_poll = isinstance(event, Polled) and event.control & Control.KEYBOARD
        if is_keyboard_poll and self._keyboard_read_at is None:
            self._keyboard_read_at = self._machine.frame
