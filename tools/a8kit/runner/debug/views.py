"""What the debugger shows, as plain text."""

import os
from itertools import zip_longest

from a8kit.basic.source_map import Place
from a8kit.emulator.debug.stepping.conditions import Stop
from a8kit.emulator.debug.stepping.debugger import Debugger
from a8kit.emulator.evaluation import show
from a8kit.emulator.machine.screen import Screen

_SCREEN_WIDTH, _NARROWEST_SOURCE, _SCREEN_HEIGHT = 42, 36, 26
_LONGEST_VALUE = 200


def name_of(place: Place, debugger: Debugger) -> str:
    """As `break` would take it."""
    if debugger.listing.has_line_numbers:
        return f"line {place.line}" + f".{place.statement}" * (place.statement > 1)
    return f"{os.path.basename(place.file)}:{place.row}"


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
    """The rows around a place. A long row goes on below, and carets mark the next statement."""
    here, rows = debugger.place, debugger.listing.texts.get(centre.file, [])
    marked = {it.place.row for it in debugger.breakpoints if it.place.file == centre.file}
    is_numbered = debugger.listing.has_line_numbers
    shown: list[str] = []
    middle = 0
    for row in range(max(centre.row - height, 1), min(centre.row + height, len(rows)) + 1):
        text, carets = rows[row - 1].replace("\t", " "), ""
        if here and (here.file, here.row) == (centre.file, row):
            carets = " " * (here.column - 1) + "^" * (here.end_column - here.column)
        margin = f"{'B' * (row in marked):1}{'->' * bool(carets):2} "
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
    """The source alone, if the terminal is too narrow for both."""
    place, width = debugger.place, columns - _SCREEN_WIDTH - 2
    if width < _NARROWEST_SOURCE:
        return "\n".join(source(debugger, place, 11, columns) if place else [])
    left = source(debugger, place, _SCREEN_HEIGHT, width) if place else []
    pairs = zip_longest(left, framed(screen), fillvalue="")
    return "\n".join(f"{code:{width}} {picture}".rstrip() for code, picture in pairs)
