"""`Debugger`: runs a program from stop to stop, forwards or backwards."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from a8kit.basic.source_map import Place
from a8kit.diagnostics import A8Error
from a8kit.emulator import events
from a8kit.emulator.driver import Driver
from a8kit.emulator.errors import BasicError, JamError
from a8kit.emulator.events import Control, Event
from a8kit.emulator.explaining import in_authors_terms
from a8kit.emulator.machine import LONGEST_RUN
from a8kit.emulator.probe import stepper
from a8kit.emulator.probe.layout import LABELS
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.stack import read_stack
from a8kit.emulator.stepping.conditions import Breakpoint, Conditions, Stop, error_stop
from a8kit.emulator.stepping.expressions import Inspector
from a8kit.emulator.stepping.history import Bookmark, History
from a8kit.emulator.stepping.places import DebuggedProgram, Listings

_FRAMES_OF_POLLING, _LIVE_FRAMES = 600, 2
_SAVED_REGISTERS = {"y": 3, "x": 4, "a": 5, "p": 6, "pc": 7}
"""At the end of a frame, how far up the CPU's stack the main program's registers are."""


class Frame(NamedTuple):
    """A call or a loop that is under way."""

    kind: str
    """GOSUB, EXEC, FOR, WHILE and so on."""
    place: Place
    is_call: bool


class Registers(NamedTuple):
    pc: int
    a: int
    x: int
    y: int
    s: int
    p: int


class Debugger:
    """A debugger for BASIC that can run forwards and backwards. Get one from `Atari.debug`.

    Each method that moves the machine returns the `Stop`.

    atari.run("game.lst")
    debugger = atari.debug()
    debugger.break_at(120, condition="LIVES=0")
    debugger.resume()
    print(debugger.back_to_change("LIVES").place.text)
    """

    def __init__(self, driver: Driver, timeout: int) -> None:
        machine, sources = driver.machine, driver.sources
        self.timeout = timeout
        """The most frames that one move may take."""
        self.should_pause: Callable[[], bool] = lambda: False
        """Asked between stops of a move, so that a user can break in."""
        self.is_live = False
        """Whether a person is playing the program while it is debugged.

        Then a wait for input is no reason to stop, and `should_pause` is asked every other frame.
        """
        self.machine = machine
        """The machine, for a front end that draws the screen or works the controls during a run."""
        self._left_at: Bookmark | None = None
        """Where the last move ended."""
        self._waits, self._inputs = driver.waits, driver.inputs
        self._sources = sources
        self._listings = Listings(machine, sources)
        self._inspector = Inspector(machine, self._listings)
        self._conditions = Conditions(machine, self._listings, self._inspector)
        self._history = History(machine)
        self._is_judging = False
        """Whether a move is under way, so that breakpoints, watches and steps count."""
        self._pauses = False
        """Whether to pause the machine at the stop, or let an action run on and come back."""
        self._found: tuple[Stop, Bookmark] | None = None
        self._is_before_statement = False
        self._last_error: tuple[Stop, Bookmark] | None = None
        self._step_depth: int | None = None
        """While stepping, the deepest call in which to stop."""
        self._return_lines: list[int] = []
        """While stepping, in a call deeper than `_step_depth`: the lines that it may return to."""
        self._destinations: list[int] = []
        """The line that `Atari.run_to` is waiting for, if any."""
        self._awaited: int | None = None
        """The count of statements at which the stepper has been asked to stop, until it does."""
        machine.subscribe(self._on_event, is_first=True)

    def start_afresh(self) -> None:
        """Forget the past, as after a snapshot has been restored."""
        self._history.start_afresh()
        self._last_error, self._is_before_statement = None, False

    # Where to stop

    @property
    def breakpoints(self) -> list[Breakpoint]:
        return self._conditions.breakpoints

    @property
    def watches(self) -> list[str]:
        return list(self._conditions.watches)

    def break_at(
        self, line: int, statement: int | None = None, *, condition: str | None = None
    ) -> Breakpoint:
        """Stop before a line, or before one of its statements, counting from 1."""
        return self._conditions.add(self.listing.at_line(line, statement), condition)

    def break_at_row(
        self, row: int, column: int = 0, *, file: str | None = None, condition: str | None = None
    ) -> Breakpoint:
        """Stop before the first statement at or after a place in the author's file."""
        return self._conditions.add(self.listing.at_row(file, row, column), condition)

    def watch(self, expression: str, *, condition: str | None = None, local: bool = True) -> None:
        """Stop after a statement that changes `expression`, such as `A$`, `PEEK(710)` or `X>9`.

        With a `condition`, stop only if that then holds. `local` is as for `evaluate`.
        """
        self._conditions.watch(self._meant(expression, local), condition and self._meant(condition))

    def remove(self, what: Breakpoint | str) -> None:
        """Take away a breakpoint or a watch."""
        self._conditions.remove(what)

    def catch_trapped_errors(self, is_wanted: bool = True) -> None:
        """Stop at the start of a TRAP's handler too. Any other error always stops."""
        self._conditions.catches_trapped = is_wanted

    def heed_changes(self) -> None:
        """Take up breakpoints or watches that `should_pause` has changed during a move."""
        self._conditions.start_here(self.place, keeps_values=True)
        self._arm()

    @contextmanager
    def reporting(self, line: int) -> Iterator[Callable[[], None]]:
        """Have the machine report a line's statements too. Yields what renews that request."""
        self._destinations = [line]
        try:
            yield self._arm
        finally:
            self._destinations = []
            self._arm()

    # Forwards

    def resume(self, frames: int | None = None) -> Stop:
        """Run until something stops the program, or it ends or waits for input."""
        return self._move(None, frames)

    def step(self) -> Stop:
        """Run one statement, going into a GOSUB."""
        return self._move(1 << 16)

    def step_over(self) -> Stop:
        """Run one statement, and the whole of any subroutine that it calls."""
        return self._move(self._depth)

    def step_out(self) -> Stop:
        """Run until this subroutine has returned."""
        if not self._depth:
            raise A8Error("the program is not in a subroutine")
        return self._move(self._depth - 1)

    def during(self, action: Callable[[], object]) -> Stop | None:
        """Do something with the `Atari`, such as typing, and heed the breakpoints meanwhile.

        The action runs to its end. If it passed a stop, the machine then goes back there, and
        moving on repeats the rest of the action. So no key is lost.
        """
        if not self._history.starts:
            self.machine.run(1)
        self.machine.take_uncaught()
        self._begin(None, pauses=False)
        try:
            action()
        except A8Error as error:
            if not self._found:
                raise
            if not isinstance(error, BasicError):
                self._travel_to(self._found[1])
                raise
        finally:
            self._end()
        if not self._found:
            return None
        self._travel_to(self._found[1])
        return self._found[0]

    def _move(self, depth: int | None, frames: int | None = None) -> Stop:
        machine, history = self.machine, self._history
        if machine.jam:
            return self._jam_stop(machine.jam)
        deadline = machine.frame + (self.timeout if frames is None else frames)
        machine.take_uncaught()
        machine.forget_polls()
        self._begin(depth, pauses=True)
        # Short segments at first: a keyframe of the history can only start at the end of one.
        segment, has_polled = 1, False
        try:
            while not self._found and machine.frame < deadline and not self.should_pause():
                if history.has_future:
                    self._judge(history.advance(*self._where_to_stop()))
                    continue
                watch = Control.KEY_WAIT if has_polled or self.is_live else Control.ANY
                frames_now = min(segment, deadline - machine.frame)
                machine.run(frames_now, Control.NONE if machine.is_blocked else watch)
                segment = min(2 * segment, _LIVE_FRAMES if self.is_live else LONGEST_RUN)
                if self._found or not (machine.loop or machine.has_ended):
                    continue
                if machine.has_ended or (machine.is_blocked and not self.is_live):
                    return self._idle_stop()
                # A game that polls may be busy too, so it gets a while to reach a breakpoint.
                has_polled = not self.is_live
                if has_polled and frames is None:
                    deadline = min(deadline, machine.frame + _FRAMES_OF_POLLING)
        except JamError as jam:
            return self._jam_stop(jam)
        finally:
            self._end()
        return self._outcome(has_polled and machine.frame >= deadline)

    def _jam_stop(self, jam: JamError) -> Stop:
        return Stop("error", self.place, str(in_authors_terms(jam, self.machine, self._sources)))

    def _outcome(self, is_polling: bool) -> Stop:
        if self._found:
            return self._found[0]
        if is_polling:
            return Stop("input", self.place, "the program is reading the controls in a loop")
        return Stop("paused", self.place, f"paused at frame {self.machine.frame:,}")

    def _idle_stop(self) -> Stop:
        if self.machine.has_ended:
            return Stop("end", None, "the program has ended")
        return Stop("input", self.place, "the program is waiting for a key")

    def _begin(self, depth: int | None, *, pauses: bool) -> None:
        self._found, self._is_judging, self._pauses = None, True, pauses
        self._step_depth = depth
        # After a pause inside a statement, what that has changed so far is yet to be reported.
        is_going_on = self._left_at == self._history.now and not self._is_before_statement
        self._conditions.start_here(self.place, keeps_values=is_going_on)
        self._note_return_lines()
        self._arm()

    def _end(self) -> None:
        self._is_judging, self._left_at = False, self._history.now
        self._arm()

    def _where_to_stop(self) -> tuple[bytes, int | None]:
        """The stepper's marks on lines, and the count of statements at which it is to stop."""
        if not self._is_judging:
            return stepper.marks_for(self._destinations), None
        is_stepping = self._step_depth is not None and not self._return_lines
        wants_next = is_stepping or self._conditions.wants_next_statement
        marks = stepper.marks_for(
            [*self._conditions.lines, *self._return_lines, *self._destinations]
        )
        return marks, self._history.count + 1 if wants_next else None

    def _arm(self) -> None:
        if self.machine.jam:
            return
        marks, count = self._where_to_stop()
        # A frame may end after the stepper has counted a statement, but before it has stopped.
        if count is None or self._awaited != self._history.count:
            self._awaited = count
        with self._history.unrecorded():
            stepper.arm(self.machine.monitor, marks, self._awaited)

    def _on_event(self, event: Event) -> None:
        now = self._history.now
        if self._history.record(event):
            # Running on from before an error makes a new future, which may not have it.
            if self._last_error and now.count < self._last_error[1].count:
                self._last_error = None
            self._judge(event)
            # At every stop, since the OS wipes the marks when it sets up the chips.
            if self._is_judging:
                self._arm()

    def _judge(self, event: Event) -> None:
        self._is_before_statement = isinstance(event, events.StatementReached)
        if self._is_before_statement:
            self._awaited = None
        stop = None
        if isinstance(event, events.ErrorUncaught):
            heading = f"error {event.number}"
            stop = error_stop(self.place, event.number, heading, self.machine.memory)
            self._last_error = stop, self._history.now
        elif self._is_judging and self._is_before_statement:
            place = self.place
            stop = self._conditions.check(place) or self._end_of_step(place)
        if stop and self._is_judging:
            self._found = stop, self._history.now
            self._end()
            if self._pauses:
                self.machine.pause()

    def _end_of_step(self, place: Place | None) -> Stop | None:
        if self._step_depth is None:
            return None
        self._note_return_lines()
        is_there = self.listing.is_step(place) and not self._return_lines
        return Stop("step", place) if is_there else None

    def _note_return_lines(self) -> None:
        depth = self._step_depth
        calls = [] if depth is None else [it for it in reversed(self.stack) if it.is_call][depth:]
        self._return_lines = self.listing.line_and_next(calls[0].place.line) if calls else []

    # Backwards

    def step_back(self) -> Stop:
        """Go to just before the last statement that ran, or that failed."""
        count = self._last_begun()
        starts = self._history.starts
        if not starts or count <= starts[0]:
            return Stop("start", self.place, "the debugger knows nothing earlier")
        for earlier in range(count, starts[0], -1):
            self._travel_to(Bookmark(earlier))
            if self.listing.is_step(place := self.place):
                return Stop("step", place)
        return self._first_statement()

    def restart(self) -> Stop:
        """Go back to the first statement that is still known, and forget all that came after it."""
        self._last_begun()
        self._first_statement()
        self._history.forget_future()
        self._last_error = None
        if not self.listing.is_step(self.place):
            self.step()
        return Stop("start", self.place, "back at the earliest statement that the debugger knows")

    def resume_back(self) -> Stop:
        """Go back to the last breakpoint, or to just before the last change of a watch."""
        return self._search_back(self._conditions)

    def back_to_change(self, expression: str) -> Stop:
        """Go back to just before the statement that gave `expression` its present value."""
        self.evaluate(expression)
        conditions = Conditions(self.machine, self._listings, self._inspector)
        conditions.watch(self._meant(expression))
        return self._search_back(conditions)

    def back_to_error(self) -> Stop:
        """Go back to the moment of the last error that no TRAP caught."""
        if self._last_error is None:
            raise A8Error("the debugger has seen no error in this run's past")
        stop, moment = self._last_error
        self._travel_to(moment)
        return stop

    def _last_begun(self) -> int:
        """The number, in order of execution, of the last statement that has started to run."""
        if self.machine.jam:
            self._history.record_jam()
            return self._history.count
        return self._history.count - self._is_before_statement

    def _search_back(self, conditions: Conditions) -> Stop:
        history = self._history
        last = self._last_begun()
        ends = [*history.starts[1:], last]
        for keyframe, start in reversed(list(enumerate(history.starts))):
            if start < last and (
                found := [*self._stops_in(keyframe, min(ends[keyframe], last), conditions)]
            ):
                stop, count = found[-1]
                self._travel_to(Bookmark(count))
                return stop._replace(place=self.place)
        return self._first_statement()

    def _stops_in(
        self, keyframe: int, last: int, conditions: Conditions
    ) -> Iterator[tuple[Stop, int]]:
        """Replay a keyframe up to statement number `last`, yielding each stop with its number."""
        history = self._history
        history.open_keyframe(keyframe)
        conditions.start_here(self.place)
        while history.count <= last and history.has_future:
            wanted = history.count + 1 if conditions.wants_next_statement else last + 1
            event = history.advance(stepper.marks_for(conditions.lines), wanted)
            if isinstance(event, events.StatementReached):
                for stop in conditions.check_all(self.place):
                    # A change, or a trapped error, shows only at the next statement.
                    count = history.count - (stop.reason != "breakpoint")
                    if history.starts[0] < count <= last:
                        yield stop, count
        if history.starts[0] < history.count <= last and (late := conditions.check_watches(None)):
            yield late, history.count

    def _first_statement(self) -> Stop:
        history = self._history
        if history.starts and history.count > history.starts[0]:
            self._travel_to(Bookmark(history.starts[0] + 1))
            if self.place is None:
                self.step()
        return Stop("start", self.place, "the debugger knows nothing earlier")

    def _travel_to(self, moment: Bookmark) -> None:
        self._left_at = None
        self._inputs.go_on_with(None)
        self._history.go_to(moment)
        stopped_by = self.machine.monitor.registers.a
        self._is_before_statement = stopped_by == stepper.STOP_STATEMENT
        self._arm()
        self._waits.new_text.start_afresh()

    # Looking

    @property
    def listing(self) -> DebuggedProgram:
        return self._listings.current

    @property
    def place(self) -> Place | None:
        """The statement that is about to run or is under way. None outside a program."""
        machine, listing = self.machine, self._listings.running
        if listing is None or machine.line is None or machine.interpreter is None:
            return None
        end = machine.memory[LABELS["activity"]]
        # USR and INPUT overwrite the offset that the hook on statements left there.
        if end <= Activity.STATEMENT:
            end = machine.memory[machine.interpreter.next_statement_cell]
        return listing.source_map.place_before(machine.line, end)

    @property
    def stack(self) -> list[Frame]:
        """The calls and loops that are under way, the innermost first."""
        machine, listing = self.machine, self.listing
        if machine.line is None or machine.interpreter is None:
            return []
        return [
            Frame(
                entry.call.split()[1]
                if entry.call
                else listing.source_map.statement_at(it).keyword,
                it,
                is_call,
            )
            for entry in read_stack(machine.memory, machine.interpreter)
            if (it := listing.source_map.place_before(entry.line, entry.offset))
            for is_call in [entry.call is not None]
        ]

    @property
    def _depth(self) -> int:
        return sum(frame.is_call for frame in self.stack)

    @property
    def variables(self) -> dict[str, Any]:
        """The program's variables, by the names that its author gave them."""
        return dict(self._inspector.variables())

    @property
    def registers(self) -> Registers | None:
        """The CPU's registers, if the machine has paused in machine code that USR called."""
        machine = self.machine
        pc = machine.probe.interrupted_address
        if pc is None or machine.probe.activity is not Activity.USR:
            return None
        s = machine.monitor.registers.s
        a, x, y, p = (machine.memory[0x100 + (s + _SAVED_REGISTERS[it] & 0xFF)] for it in "axyp")
        return Registers(pc, a, x, y, s + 8 & 0xFF, p)

    def set_register(self, name: str, value: int) -> None:
        """Change one of `registers`, other than the stack pointer."""
        if self.registers is None:
            raise A8Error("the machine has not paused inside USR")
        if name not in _SAVED_REGISTERS:
            raise A8Error("only PC, A, X, Y and P can be set")
        size = 2 if name == "pc" else 1
        if value not in range(0x100**size):
            raise A8Error(f"{name.upper()} takes 0 to {0x100**size - 1}, not {value}")
        start = self.machine.monitor.registers.s + _SAVED_REGISTERS[name]
        for position, byte in enumerate(value.to_bytes(size, "little"), start):
            self.machine.poke(0x100 + (position & 0xFF), byte)

    def evaluate(self, expression: str, *, local: bool = True) -> Any:
        """The value of a BASIC expression. The machine doesn't run for it.

        Inside a procedure, its parameters and locals hide the program's variables, if `local`.
        """
        return self._inspector.evaluate(self._meant(expression, local))

    def assign(self, assignment: str, *, local: bool = True) -> None:
        """Carry out an assignment such as `A(2)=X+1`. `local` is as for `evaluate`."""
        self._inspector.assign(self._meant(assignment, local))

    def _meant(self, text: str, local: bool = True) -> str:
        return self._inspector.as_meant_at(self.place if local else None, text)
