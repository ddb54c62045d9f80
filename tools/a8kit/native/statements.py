"""Turns the statements that don't jump into deeds."""

from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.constants import fixed_value, rounded
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import StatementNode
from a8kit.memory_map import DIRECT_MODE
from a8kit.native.actions import Deed, Dim, Do, Let, Poke, Raw, jsr, leave, start_of
from a8kit.native.assembly import at
from a8kit.native.bounds import ANY_LIKELY_WHOLE, BYTES, WORDS, Bounds
from a8kit.native.control import SKIPS_LOOPS, address_of, raising
from a8kit.native.data import DataItems
from a8kit.native.expressions import character_of, term_of
from a8kit.native.terms import (
    ANY_WORD,
    BYTE,
    POSITIVE,
    Limit,
    Routine,
    Term,
    call,
    constant,
    variable,
    word,
)

_VOICE = Limit(Bounds(0, 3), (*BYTE.checks, "check_voice"))
_DOUBLE_VOICE = Limit(Bounds(0, 1), (*BYTE.checks, "check_double_voice"))
_REGISTER = Limit(Bounds(0, 4), (*BYTE.checks, "check_register"))
_CURSOR = (("COLCRS", 2, ANY_WORD), ("ROWCRS", 1, BYTE))
_TWO_WORDS = (("first", 2, ANY_WORD), ("second", 2, ANY_WORD))
_NOTE = (("first", 2, ANY_WORD), ("second", 1, ANY_WORD))
# Each has a routine, and a cell, a size and a limit for its first arguments. One more is passed in
# A and X, or as a string.
_CALLS: dict[str, tuple[str, tuple[tuple[str, int, Limit], ...]]] = {
    "COLOR": ("", (("COLOR", 1, ANY_WORD),)),
    "FCOLOR": ("", (("FILDAT", 1, ANY_WORD),)),
    "POSITION": ("", _CURSOR),
    "PLOT": ("plot", _CURSOR),
    "DRAWTO": ("draw_to", _CURSOR),
    "FILLTO": ("fill_to", _CURSOR),
    "PAINT": ("paint", _TWO_WORDS),
    "SETCOLOR": ("set_colour", (("third", 1, _REGISTER), ("second", 1, ANY_WORD))),
    "SOUND": ("sound", (("third", 1, _VOICE), ("first", 1, ANY_WORD), _NOTE[1])),
    "DSOUND": ("double_sound", (("third", 1, _DOUBLE_VOICE), *_NOTE)),
    "MOVE": ("move_up", _TWO_WORDS),
    "-MOVE": ("move_down", _TWO_WORDS),
    "BGET": ("get_block", _TWO_WORDS[:1]),
    "BPUT": ("put_block", _TWO_WORDS[:1]),
    "PAUSE": ("pause", ()),
    "TIME$=": ("set_time", ()),
    "BLOAD": ("load_binary", ()),
    "BRUN": ("run_binary", ()),
    "CLS": ("clear_screen", ()),
    "CLOSE": ("close", ()),
}
_WITHOUT_ARGUMENTS = {"SOUND": "silence", "DSOUND": "silence", "CLOSE": "close_all"}
_ENDINGS = {"END": "end", "NEW": "end", "STOP": "stop", "BYE": "bye", "DOS": "dos"}
_FILE_COMMANDS = {"RENAME": 32, "DELETE": 33, "LOCK": 35, "UNLOCK": 36}
_ANY_CHANNEL = ("PRINT", "?", "INPUT")
_IGNORED = ("REM", "--", "DATA", "*L", "*B", "TRACE")
_OPEN, _DEGREES, _SYNTAX_ERROR = 3, 6, 17
_GETS = {
    "GET": Routine("get", "byte", BYTES),
    "%GET": Routine("get_number", "number", ANY_LIKELY_WHOLE),
    "STATUS": Routine("status", "byte", BYTES),
}


def _store(value: Term, cell: str, size: int = 1) -> Do:
    return Do(value, tuple(at(cell, offset) for offset in range(size)))


class PlainStatements:
    def __init__(self, analysis: Analysis, items: DataItems, is_turbo: bool) -> None:
        self._analysis, self._items, self._is_turbo = analysis, items, is_turbo
        self._device_number = ANY_WORD if is_turbo else POSITIVE

    def _term(self, node: tree.Expression) -> Term:
        return term_of(node, self._is_turbo)

    def deeds(self, instruction: Instruction) -> Iterator[Deed]:
        statement, keyword = instruction.statement, instruction.statement.keyword
        if statement.action == "restore":
            yield from self._restore(statement)
            return
        values = [self._term(it) for role, it in instruction.arguments if role != "channel"]
        channels = [self._term(it) for role, it in instruction.arguments if role == "channel"]
        if keyword in ("OPEN", "XIO"):
            command = values.pop(0) if keyword == "XIO" else constant(_OPEN)
            yield _store(word(command, self._device_number), "third")
        if keyword == "INPUT":
            # Any channel but 0 is asked without a question mark, and so is one after a comma.
            is_quiet = isinstance(statement.parts[0], tree.String) and statement.parts[1][1] == ","
            number = channels[0] if channels else constant(int(is_quiet))
            yield _store(word(number), "third")
            channels = [call(Routine("third_argument", "byte", BYTES, False))] * len(channels)
        for channel in channels:
            routine = "select" if keyword in _ANY_CHANNEL else "select_device"
            yield Do(call(routine, word(channel, self._device_number)))
        yield from self._with_channel(statement, values, has_channel=bool(channels))
        if channels:
            yield Do(call("deselect"))

    def _with_channel(
        self, statement: StatementNode, values: list[Term], has_channel: bool
    ) -> Iterator[Deed]:
        keyword = statement.keyword
        if keyword in _WITHOUT_ARGUMENTS and not (values or has_channel):
            yield Do(call(_WITHOUT_ARGUMENTS[keyword]))
        elif keyword in _CALLS:
            yield from self._call(*_CALLS[keyword], values)
        elif keyword in _ENDINGS:
            yield leave(_ENDINGS[keyword])
        elif keyword in _FILE_COMMANDS:
            yield _store(constant(_FILE_COMMANDS[keyword]), "third")
            yield Do(call("command_file", values[0]))
        elif keyword == "GET" and not has_channel:
            yield from (Let(it, call(Routine("get_key", "byte", BYTES))) for it in values)
        elif keyword in _GETS:
            yield from (Let(it, call(_GETS[keyword])) for it in values)
        elif keyword in ("PRINT", "?", "LPRINT"):
            yield from self._print(statement)
        elif keyword not in _IGNORED:
            yield from self._on_memory(statement, values)

    def _call(
        self, routine: str, cells: tuple[tuple[str, int, Limit], ...], values: list[Term]
    ) -> Iterator[Deed]:
        for (cell, size, limit), value in zip(cells, values, strict=False):
            yield _store(word(value, limit), cell, size)
        rest = (it if it.is_string else word(it) for it in values[len(cells) :])
        yield from [Do(call(routine, *rest))] if routine else []

    def _on_memory(self, statement: StatementNode, values: list[Term]) -> Iterator[Deed]:
        match statement.keyword:
            case "LET":
                place, code = map(character_of, values)
                yield Let(place, code) if place and code else Let(*values)
            case "DIM" | "COM":
                yield from map(Dim, values)
            case "POKE":
                yield Poke(word(values[0]), word(values[1], BYTE))
            case "DPOKE":
                yield Poke(word(values[0]), word(values[1]), 2)
            case "READ":
                number = Routine("read_number", "number", self._items.bounds)
                text = Routine("read_text", "string")
                yield from (Let(it, call(text if it.is_string else number)) for it in values)
            case "DEG" | "RAD":
                yield _store(constant(_DEGREES if statement.keyword == "DEG" else 0), "RADFLG")
            case "*F":
                yield Let(variable(SKIPS_LOOPS), constant(int(not statement.has("-"))))
            case "CLR":
                yield Raw((jsr("clear_variables"),), clears=True)
            case "RUN" if not values:
                yield leave("run", start_of(0))._replace(clears=True)
            case "ERROR":
                yield raising(_SYNTAX_ERROR)
            case keyword:
                yield from self._on_devices(keyword, values)

    def _on_devices(self, keyword: str, values: list[Term]) -> Iterator[Deed]:
        match keyword:
            case "INPUT":
                yield from self._input(values)
            case "RUN":
                yield from (Do(values[0]), leave("run_file"))
            case "DIR":
                yield Do(call("directory", *values or [Term("text", (), b"D:*.*")]))
            case "PUT":
                yield from (Do(call("put", word(it))) for it in values)
            case "%PUT":
                yield from (Do(call("put_number", it)) for it in values)
            case "OPEN" | "XIO":
                cells = tuple((it, 1, self._device_number) for it in ("first", "second"))
                yield from self._call("xio", cells, values)
            case "NOTE":
                yield Let(values[0], call(Routine("note_sector", "word", WORDS)))
                yield Let(values[1], call(Routine("note_byte", "byte", BYTES)))
            case "POINT":
                yield _store(word(values[0], self._device_number), "first", 2)
                yield Do(call("point", word(values[1], self._device_number)))
            case _:
                yield from self._on_screen(keyword, values)

    def _on_screen(self, keyword: str, values: list[Term]) -> Iterator[Deed]:
        match keyword:
            case "GRAPHICS":
                yield from (Do(call("close_screen")), Do(call("graphics", word(values[0]))))
            case "LOCATE":
                yield from self._call("", _CURSOR, values[:2])
                yield Let(values[2], call(Routine("locate", "byte", BYTES)))
            case "CIRCLE":
                yield from self._call("", (*_TWO_WORDS, ("third", 1, BYTE)), values)
                radius = Routine("third_argument", "byte", BYTES, can_fail=False)
                yield Do(
                    call("circle", word(values[3], BYTE) if values[3:] else word(call(radius)))
                )
            case "TEXT":
                shown = values[2] if values[2].is_string else _as_text(values[2])
                yield from self._call("draw_text", _TWO_WORDS, [*values[:2], shown])
            case _:
                raise AssertionError(keyword)

    def _restore(self, statement: StatementNode) -> Iterator[Deed]:
        line: int | None = 0
        for target in statement.targets:
            if not isinstance(target, tree.Label):
                value = fixed_value(target)
                line = rounded(value) if value is not None and 0 <= value < DIRECT_MODE else None
            elif (line := self._analysis.values.line_named(target)) is None:
                yield raising(30)
                return
        if line is None:
            yield Do(call("restore_line", word(self._term(statement.targets[0]), POSITIVE)))
        elif line:
            yield _store(constant(line), "first", 2)
            yield Raw(
                (*address_of(at("data_start", self._items.offset_of(line))), jsr("restore_at"))
            )
        else:
            yield Do(call("restore_all"))

    def _input(self, values: list[Term]) -> Iterator[Deed]:
        if values[0].op == "text":
            yield Do(call("print_text", values.pop(0)))
        number = Routine("input_number", "number", ANY_LIKELY_WHOLE)
        for position, target in enumerate(values):
            yield Do(call("input_more" if position else "input_line"))
            yield Let(target, call(Routine("input_text", "string") if target.is_string else number))

    def _print(self, statement: StatementNode) -> Iterator[Deed]:
        parts = list(statement.parts[2:] if statement.has("#") else statement.parts)
        marks = [it.name if isinstance(it, tree.Punctuation) else "" for it in parts]
        if statement.keyword == "LPRINT":
            yield Do(call("open_printer"))
        if "," in marks:
            yield Do(call("begin_columns"))
        ends_line = not marks or marks[-1] not in (",", ";")
        for position, (part, mark) in enumerate(zip(parts, marks, strict=True), 1):
            if mark == ",":
                yield Do(call("print_tab"))
            elif not isinstance(part, tree.Punctuation | tree.Text | tree.Unparsed):
                item = self._term(part)
                if item.op == "text" and position == len(parts):
                    yield Do(call("print_line", item))
                    ends_line = False
                else:
                    yield Do(call("print_text" if item.is_string else "print_number", item))
        if ends_line:
            yield Do(call("print_line_end"))
        if statement.keyword == "LPRINT":
            yield Do(call("close_spare_channel"))


def _as_text(number: Term) -> Term:
    return call(Routine("text_of_number", "string", can_fail=False), number)
