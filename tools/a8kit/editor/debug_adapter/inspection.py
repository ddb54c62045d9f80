"""Handles the requests about the stack, the variables and the source, including setVariable."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from a8kit.basic.source_map import Place
from a8kit.basic.tokens import shown_variable
from a8kit.debugger.commands import brief
from a8kit.diagnostics import A8Error
from a8kit.editor.debug_adapter.connection import Json
from a8kit.emulator.atari import Atari
from a8kit.emulator.evaluation import show, whole

_VARIABLES, _SCREEN, _LOOPS, _REGISTERS, _FIRST_ARRAY = 1, 2, 3, 4, 5


class Inspection:
    def __init__(self, atari: Atari, first_line: int, first_column: int) -> None:
        self._atari, self._debugger = atari, atari.debug()
        self._first_line, self._first_column = first_line, first_column
        self._arrays: list[str] = []
        """What each reference from `_FIRST_ARRAY` up stands for: `A(`, or for a row `A(2,`."""

    # Places. The protocol counts columns in UTF-16, and some graphics characters take two units.

    def _row_text(self, file: str, row: int) -> str:
        texts = self._debugger.listing.texts.items()
        rows = next((it for name, it in texts if _is_same_file(name, file)), [])
        return rows[row - 1] if 0 < row <= len(rows) else ""

    def position(self, place: Place) -> Json:
        text, line = self._row_text(place.file, place.row), place.row - 1 + self._first_line
        start, end = (
            len(text[: it - 1].encode("utf-16-le")) // 2 + self._first_column
            for it in (place.column, place.end_column)
        )
        position = {"line": line, "column": start, "endLine": line, "endColumn": end}
        return position | {"source": self._source(place.file)}

    def row_and_column(self, file: str, wanted: Json) -> tuple[int, int]:
        row = wanted["line"] + 1 - self._first_line
        units = max(wanted.get("column", 0) - self._first_column, 0)
        before = self._row_text(file, row).encode("utf-16-le")[: 2 * units]
        return row, len(before.decode("utf-16-le", errors="ignore")) + 1

    def _source(self, file: str) -> Json:
        """Make the protocol's `Source` object for a file.

        An editor can't show a tokenized file, so it gets a `sourceReference` with which to ask for
        the listing.
        """
        reading, name = self._debugger.listing.reading, Path(file).name
        if (reading.listing or reading.is_transformed) and os.path.isfile(file):
            return {"name": name, "path": os.path.abspath(file)}
        return {"name": name, "sourceReference": 1}

    def source(self, _: Json) -> Json:
        listing = self._debugger.listing
        return {"content": "\n".join(listing.texts[listing.reading.name])}

    def stack_trace(self, arguments: Json) -> Json:
        here = self._debugger.place
        calls = [it.place for it in self._debugger.stack if it.is_call]
        places = [it for it in ([here] if here else []) + calls if it.row]
        frames = [
            {"id": number, "name": it.text, **self.position(it)}
            for number, it in enumerate(places, 1)
        ]
        start, count = arguments.get("startFrame", 0), arguments.get("levels") or None
        return {"stackFrames": frames[start:][:count], "totalFrames": len(frames)}

    def scopes(self, _: Json) -> Json:
        names = {"Variables": _VARIABLES, "Loops": _LOOPS, "Screen": _SCREEN}
        names |= {"Registers": _REGISTERS} if self._debugger.registers else {}
        scopes = ({"name": it, "variablesReference": names[it], "expensive": False} for it in names)
        return {"scopes": list(scopes)}

    def variables(self, arguments: Json) -> Json:
        return {"variables": list(self._members(arguments["variablesReference"]))}

    def _members(self, reference: int) -> Iterator[Json]:
        debugger = self._debugger
        if reference == _VARIABLES:
            for name, value in debugger.variables.items():
                yield self._variable(shown_variable(name), value, name)
        elif reference >= _FIRST_ARRAY:
            opening = self._arrays[reference - _FIRST_ARRAY]
            name, _, row = opening.partition("(")
            values = debugger.evaluate(f"{name}(")
            for index, value in enumerate(values[int(row[:-1])] if row else values):
                yield self._variable(f"{opening}{index})", value, f"{opening}{index},")
        else:
            for name, text in self._texts(reference):
                yield {"name": name, "value": text, "variablesReference": 0}

    def _texts(self, reference: int) -> list[tuple[str, str]]:
        debugger = self._debugger
        if reference == _SCREEN:
            return [(f"{row:02}", it.rstrip()) for row, it in enumerate(self._atari.screen.rows)]
        if reference == _LOOPS:
            loops = (it.place for it in debugger.stack if not it.is_call)
            return [(str(depth), it.text) for depth, it in enumerate(loops, 1)]
        registers = debugger.registers._asdict() if debugger.registers else {}
        return [(name.upper(), f"${value:02X}") for name, value in registers.items()]

    def _variable(self, name: str, value: Any, opening: str) -> Json:
        if not isinstance(value, list):
            text = show(value)
            return {"name": name, "evaluateName": name, "value": text, "variablesReference": 0}
        if opening not in self._arrays:
            self._arrays.append(opening)
        reference = _FIRST_ARRAY + self._arrays.index(opening)
        return {"name": name, "value": brief(value), "variablesReference": reference}

    def set_variable(self, arguments: Json) -> Json:
        debugger, scope = self._debugger, arguments["variablesReference"]
        name, value = arguments["name"], arguments["value"]
        if scope in (_SCREEN, _LOOPS):
            raise A8Error("only a variable or a register can be set")
        if scope == _REGISTERS:
            is_hex = re.fullmatch(r"\s*\$([0-9A-Fa-f]+)\s*", value)
            number = int(is_hex[1], 16) if is_hex else debugger.evaluate(value)
            if not isinstance(number, int | float):
                raise A8Error("a register takes a number")
            debugger.set_register(name.lower(), whole(number))
            return {"value": dict(self._texts(_REGISTERS))[name]}
        # The editor lists the variables by their full names.
        debugger.assign(f"{name}={value}", local=False)
        return {"value": show(debugger.evaluate(name, local=False))}

    def data_breakpoint_info(self, arguments: Json) -> Json:
        name = arguments["name"]
        if arguments.get("variablesReference") in (_SCREEN, _LOOPS, _REGISTERS) or "()" in name:
            return {"dataId": None, "description": "only a number or a string can be watched"}
        return {"dataId": name, "description": name, "accessTypes": ["write"]}


def _is_same_file(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
