"""Runs to the start of a line. Unlike the debugger, it keeps no history and leaves no hook."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from a8kit.basic.source_map import Place
from a8kit.diagnostics import A8Error
from a8kit.emulator.driver import Driver
from a8kit.emulator.events import Control, Event, StatementReached
from a8kit.emulator.machine import LONGEST_RUN, Machine
from a8kit.emulator.probe import stepper
from a8kit.emulator.stepping.places import DebuggedProgram, Listings

Reporting = Callable[[int], AbstractContextManager[Callable[[], None]]]


def run_to(
    driver: Driver, listings: Listings, where: int | str, frames: int, debugger: Reporting | None
) -> None:
    """Run until a line, or a label's first statement, is next about to start.

    A debugger has a stepper in the machine already, so it is asked to report the line.
    """
    machine, waits = driver.machine, driver.waits
    main = driver.sources.main
    if machine.is_compiled or (main and main.native):
        raise A8Error(
            "run_to needs BASIC's lines, which machine code lacks: "
            "name an interpreter, or use the target atari"
        )
    if not debugger and (driver.tracer or not stepper.has_room(machine.monitor)):
        raise A8Error("run_to can't be used along with coverage or watch()")
    wanted = _place_of(listings.current, where)
    is_there = False

    def on_event(event: Event) -> None:
        nonlocal is_there
        listing = listings.running if isinstance(event, StatementReached) else None
        if listing and machine.line == wanted.line:
            is_there = (
                listing.source_map.place_before(wanted.line, machine.next_statement) == wanted
            )
            if is_there:
                machine.pause()

    name = f"line {where}" if isinstance(where, int) else where
    reporting = debugger(wanted.line) if debugger else _reporting(machine, wanted.line)
    with reporting as renew_marks, machine.subscribed(on_event):
        for left in waits.countdown(frames):
            # The OS wipes the marks when it sets up the chips, as it does at power-on.
            renew_marks()
            waits.run(min(left, LONGEST_RUN if listings.running else 1), Control.KEY_WAIT)
            if is_there:
                return
            if machine.is_blocked or machine.has_ended:
                raise waits.reports.failure(
                    f"expected to reach {name}, but {waits.reports.state()}"
                )
    raise waits.reports.failure(
        f"expected to reach {name} within {frames:,} frames, but {waits.reports.state()}"
    )


@contextmanager
def _reporting(machine: Machine, line: int) -> Iterator[Callable[[], None]]:
    marks = stepper.marks_for([line])
    with stepper.installed(machine.monitor, machine.probe.line):
        yield lambda: stepper.arm(machine.monitor, marks, None)


def _place_of(listing: DebuggedProgram, where: int | str) -> Place:
    if isinstance(where, str):
        return listing.at_row(*listing.find_label(where))
    if listing.has_line_numbers:
        return listing.at_line(where, None)
    # The program was compiled or minified, so the line is found by the row that it was written on.
    numbered = re.compile(rf"\s*(?:[A-Z]{{2}} +)?{where}\b")
    for file, rows in listing.texts.items():
        for row, text in enumerate(rows, 1):
            if numbered.match(text):
                return listing.at_row(file, row, 0)
    raise A8Error(f"the program has no line {where}: name a label or a procedure")
