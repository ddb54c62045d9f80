"""The debugger's commands, named as in pdb. Each returns text to show, or a `Stop`."""

import re
import shutil
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from a8kit.basic.source_map import Place
from a8kit.diagnostics import A8Error
from a8kit.emulator.atari import Atari
from a8kit.emulator.evaluation import show
from a8kit.emulator.screen import Screen
from a8kit.emulator.stepping.conditions import Breakpoint, Stop
from a8kit.emulator.stepping.debugger import Debugger
from a8kit.script.parsing import VERBS, parse_step

_SCREEN_WIDTH, _NARROWEST_SOURCE, _SCREEN_HEIGHT = 42, 36, 26
_LONGEST_VALUE = 200

_LOCATION = re.compile(r"(?:(.+):)?([0-9]{1,9})(?:\.([0-9]{1,3}))?")
_LABEL = re.compile(r"[A-Za-z_][\w.]*")
_LISTED_ROWS = 15
_MOVES = ("step", "next", "return", "until", "continue", "back", "reverse", "restart", "why")


def name_of(place: Place, debugger: Debugger) -> str:
    """Name a place as the `break` command would take it."""
    if debugger.listing.has_line_numbers:
        return f"line {place.line}" + (f".{place.statement}" if place.statement > 1 else "")
    return f"{Path(place.file).name}:{place.row}"


def describe(stop: Stop, debugger: Debugger) -> str:
    heading = stop.message if stop.reason != "breakpoint" else f"breakpoint {stop.message}".strip()
    rows = [heading] if heading else []
    if stop.place:
        rows.append(f"> {name_of(stop.place, debugger)}: {stop.place.text}")
    return "\n".join(rows)


def brief(value: object) -> str:
    text = show(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def source(debugger: Debugger, centre: Place, height: int, width: int) -> list[str]:
    """The source rows around `centre`. Long rows wrap, and carets mark the next statement."""
    here, rows = debugger.place, debugger.listing.texts.get(centre.file, [])
    marked = {it.place.row for it in debugger.breakpoints if it.place.file == centre.file}
    is_numbered = debugger.listing.has_line_numbers
    shown: list[str] = []
    middle = 0
    for row in range(max(centre.row - height, 1), min(centre.row + height, len(rows)) + 1):
        text, carets = rows[row - 1].replace("\t", " "), ""
        if here and (here.file, here.row) == (centre.file, row):
            carets = " " * (here.column - 1) + "^" * (here.end_column - here.column)
        margin = f"{'B' if row in marked else '':1}{'->' if carets else '':2} "
        margin += "" if is_numbered else f"{row:4} "
        middle = len(shown) if row == centre.row else middle
        room = max(width - len(margin), 10)
        for start in range(0, len(text) or 1, room):
            shown.append(margin + text[start : start + room])
            margin = " " * len(margin)
            if "^" in (under := carets[start : start + room]):
                shown.append(margin + under)
    first = max(min(middle - height // 2, len(shown) - height), 0)
    return shown[first : first + height]


def framed(screen: Screen) -> list[str]:
    width = max(map(len, screen.rows), default=_SCREEN_WIDTH - 2)
    return [f"╭{'─' * width}╮", *(f"│{it:{width}}│" for it in screen.rows), f"╰{'─' * width}╯"]


def source_and_screen(debugger: Debugger, screen: Screen, columns: int) -> str:
    """Show the source beside the screen, or alone if the terminal is too narrow for both."""
    place, width = debugger.place, columns - _SCREEN_WIDTH - 2
    if width < _NARROWEST_SOURCE:
        return "\n".join(source(debugger, place, 11, columns) if place else [])
    left = source(debugger, place, _SCREEN_HEIGHT, width) if place else []
    pairs = zip_longest(left, framed(screen), fillvalue="")
    return "\n".join(f"{code:{width}} {picture}".rstrip() for code, picture in pairs)


class _Command(NamedTuple):
    names: list[str]
    arguments: str
    summary: str
    run: Callable[[str], "str | Stop"]


class Commands:
    def __init__(self, atari: Atari) -> None:
        self.atari, self.debugger = atari, atari.debug()
        debugger = self.debugger

        def command(usage: str, summary: str, run: Callable[[str], str | Stop]) -> _Command:
            names, _, arguments = usage.partition(" ")
            return _Command(names.split("|"), arguments, summary, run)

        def bare(names: str, summary: str, run: Callable[[], str | Stop]) -> _Command:
            def without_argument(argument: str) -> str | Stop:
                if argument:
                    raise A8Error(f"{names.partition('|')[0]} takes nothing after it")
                return run()

            return command(names, summary, without_argument)

        self._table = [
            command("break|b [PLACE[, CONDITION]]", "set a breakpoint, or list them", self._break),
            command("watch EXPRESSION", "stop when this changes", self._watch),
            command("clear|cl [NUMBER]", "remove a breakpoint or watch, or all", self._clear),
            command("catch [off]", "stop at errors that a TRAP catches too", self._catch),
            bare("step|s", "run one statement", debugger.step),
            bare("next|n", "the same, but over a GOSUB", debugger.step_over),
            bare("return|r", "run until this subroutine returns", debugger.step_out),
            command("until|unt PLACE", "run to a place", self._until),
            command("continue|c|cont [FRAMES]", "run on", self._continue),
            bare("back|rs", "go back one statement", debugger.step_back),
            bare("reverse|rc", "go back to a breakpoint or a watch", debugger.resume_back),
            bare("restart|run", "go back to the start, and forget the inputs", debugger.restart),
            command("why EXPRESSION", "go back to where it got its value", debugger.back_to_change),
            command("p|print|pp EXPRESSION", "show a value, or with A() an array", self._print),
            bare("vars", "show all variables", self._variables),
            bare("where|w|bt", "show the calls and loops under way", self._where),
            command("list|l [PLACE]", "show the source", self._list),
            bare("screen", "show the screen", lambda: "\n".join(framed(atari.screen))),
            bare("registers", "show the CPU's registers inside USR", self._registers),
            bare("help|h|?", "show this", self._help),
        ]
        self._by_name = {name: it for it in self._table for name in it.names}

    @property
    def names(self) -> list[str]:
        return [*(it.names[0] for it in self._table), "print", *self._script_verbs, "quit"]

    @property
    def _script_verbs(self) -> list[str]:
        # Here `watch` is the debugger's, and a script's `output` is of no use without its own.
        return [it for it in VERBS if it not in self._by_name and it != "output"]

    def knows(self, line: str) -> bool:
        verb, *rest = line.lower().split(None, 1) or [""]
        # A variable may have the name of a command: `N = 2` is no `next`.
        is_operand = "".join(rest).startswith(("=", "<", ">", "+", "*", "/"))
        return verb in self._script_verbs or (verb in self._by_name and not is_operand)

    def is_move(self, line: str) -> bool:
        """Whether a line takes the machine forwards or back, so that `run` gives a `Stop`."""
        if not self.knows(line):
            return False
        if command := self._by_name.get(line.split()[0].lower()):
            return command.names[0] in _MOVES
        return parse_step(line.strip()).runs_machine

    def run(self, line: str) -> str | Stop:
        """Carry out one line that was typed. A line that is no command is an expression to show."""
        if not self.knows(line):
            return self._print(line)
        verb, *rest = line.split(None, 1)
        is_run_to = line.lower().split()[:2] == ["run", "to"]
        if not is_run_to and (command := self._by_name.get(verb.lower())):
            if not rest and command.arguments[:1].isalpha():
                raise A8Error(f"usage: {command.names[0]} {command.arguments}")
            return command.run("".join(rest).strip())
        step = parse_step(line.strip())
        if not step.runs_machine:
            step.run(self.atari)
            return ""
        stop = self.debugger.during(lambda: step.run(self.atari))
        return stop or Stop("paused", self.debugger.place, f"at frame {self.atari.frame:,}")

    def _add_breakpoint(self, location: str, condition: str | None = None) -> Breakpoint:
        found = _LOCATION.fullmatch(location.strip())
        if name := _LABEL.fullmatch(location.strip()):
            where, row, column = self.debugger.listing.find_label(name[0])
            return self.debugger.break_at_row(row, column, file=where, condition=condition)
        if not found:
            raise A8Error(
                "a place is LINE, LINE.STATEMENT, FILE:ROW or a procedure, as in 120 or 120.2"
            )
        file, number, statement = found.groups()
        listing = self.debugger.listing
        if file is None and listing.has_line_numbers:
            which = int(statement) if statement else None
            return self.debugger.break_at(int(number), which, condition=condition)
        file = next((it for it in listing.texts if Path(it).name == file), file)
        return self.debugger.break_at_row(int(number), file=file, condition=condition)

    def _break(self, argument: str) -> str:
        if not argument:
            return "\n".join(self._stop_list()) or "there are no breakpoints or watches"
        location, _, condition = argument.partition(",")
        self._add_breakpoint(location, condition.strip() or None)
        return self._stop_list()[len(self.debugger.breakpoints) - 1]

    def _stop_list(self) -> list[str]:
        rows = [
            f"breakpoint at {name_of(place, self.debugger)}: {place.text}"
            + (f", if {condition}" if condition else "")
            for place, condition in self.debugger.breakpoints
        ]
        rows += [f"watch {it}" for it in self.debugger.watches]
        return [f"{number}  {row}" for number, row in enumerate(rows, 1)]

    def _watch(self, expression: str) -> str:
        self.debugger.watch(expression)
        return self._stop_list()[-1]

    def _clear(self, number: str) -> str:
        chosen: list[Breakpoint | str] = [*self.debugger.breakpoints, *self.debugger.watches]
        if number:
            if number not in [str(it + 1) for it in range(len(chosen))]:
                raise A8Error(f"there is no number {number[:20]}: `break` lists them")
            chosen = [chosen[int(number) - 1]]
        for it in chosen:
            self.debugger.remove(it)
        return ""

    def _catch(self, argument: str) -> str:
        self.debugger.catch_trapped_errors(argument != "off")
        return f"trapped errors will {'not ' if argument == 'off' else ''}stop the program"

    def _until(self, location: str) -> Stop:
        passing = self._add_breakpoint(location)
        try:
            return self.debugger.resume()
        finally:
            self.debugger.remove(passing)

    def _continue(self, frames: str) -> Stop:
        if frames and not re.fullmatch(r"[0-9]{1,7}", frames):
            raise A8Error("continue takes a number of frames, or nothing")
        return self.debugger.resume(int(frames) if frames else None)

    def _print(self, expression: str) -> str:
        return show(self.debugger.evaluate(expression))

    def _variables(self) -> str:
        values = self.debugger.variables.items()
        return "\n".join(f"{name}{')' if '(' in name else ''} = {brief(it)}" for name, it in values)

    def _where(self) -> str:
        debugger = self.debugger
        if debugger.place is None:
            return "no program is running"
        places = [*(it.place for it in reversed(debugger.stack)), debugger.place]
        rows = [f"  {name_of(it, debugger)}: {it.text}" for it in places]
        return "\n".join([*rows[:-1], f">{rows[-1][1:]}"])

    def _list(self, location: str) -> str:
        place = self.debugger.place
        if location or place is None:
            first = min(self.debugger.listing.lines, default=0)
            found = self._add_breakpoint(location) if location else self.debugger.break_at(first)
            self.debugger.remove(found)
            place = found.place
        columns = shutil.get_terminal_size().columns
        return "\n".join(source(self.debugger, place, _LISTED_ROWS, columns))

    def _registers(self) -> str:
        registers = self.debugger.registers
        if registers is None:
            raise A8Error("the machine has not paused inside USR")
        return " ".join(f"{name.upper()}=${it:02X}" for name, it in registers._asdict().items())

    def _help(self) -> str:
        rows = [f"{', '.join(it.names) + ' ' + it.arguments:32}{it.summary}" for it in self._table]
        steps = f"and the steps of a script: {', '.join(self._script_verbs)}"
        return "\n".join([*rows, f"{'quit, q':32}leave", steps])
