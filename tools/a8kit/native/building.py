"""Writes a plan's code, and lays it out with the runtime as an executable."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import groupby

from a8kit.disk.executable import INITAD, RUNAD, Segment, executable_of
from a8kit.formats import word_bytes
from a8kit.memory_map import DIRECT_MODE
from a8kit.native.actions import Here, start_of
from a8kit.native.assembly import WORD, Op, at, data, label, runtime_with
from a8kit.native.coding import Coder
from a8kit.native.linking import Linked, Section, link, needed_routines, size_of
from a8kit.native.outlining import outlined
from a8kit.native.peephole import improved, with_temporaries_placed
from a8kit.native.planning import Plan
from a8kit.native.room import ORIGIN, UPPER_MEMORY
from a8kit.native.storage import reserved
from a8kit.native.writer import Writer

_ALIGNED = label("quarter_squares")
_POINTERS = (
    "program",
    "names",
    "names_end",
    "values",
    "values_end",
    "program",
    "strings",
    "strings",
)
"""What BASIC's pointers start as, from LOMEM to RUNSTK."""
_END_OF_LINES = bytes(2) + word_bytes(DIRECT_MODE)
_TARGET_SIZE, _LONGEST_ENTRY = 4, 0xFF


class Assembler:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._code = plan, Writer()
        switches = {"TURBO": plan.is_turbo, "MOVES_STRINGS": plan.storage.moves_strings}
        switches["PACED"] = plan.flavour.is_paced
        self._runtime = runtime_with(frozenset(name for name, is_on in switches.items() if is_on))
        self.statement = cache(self._statement)
        self._set_up = self._set_up_segments()

    def _statement(self, order: int, is_hot: bool) -> list[Op]:
        plan = self._plan
        coder = Coder(self._code, plan.storage, plan.decimal_arrays, is_hot)
        for index in plan.spans[order]:
            if index in plan.annotated:
                coder.write(plan.annotated[index], plan.inference.before[index])
            elif isinstance(deed := plan.deeds[index], Here):
                self._code.here(deed.label)
        return self._code.take()

    def size_of(self, ops: Sequence[Op]) -> int:
        return sum(size_of(op, self._runtime.constants) for op in ops)

    def linked(self, hot: Container[int], is_outlined: bool) -> Linked:
        """Lay the program out, with these statements hot."""
        plan, constants = self._plan, self._runtime.constants
        orders = range(len(plan.spans))
        targets = sorted(plan.control.computed_targets)
        code = [op for order in orders for op in self.statement(order, order in hot)]
        code = improved(code, set(map(start_of, targets)))
        code, spilt = with_temporaries_placed(code, constants["TEMPORARIES"])
        subroutines: list[Op] = []
        if is_outlined:
            code, subroutines = outlined(
                code, {start_of(n) for n in orders if n not in hot}, constants
            )
        code = [label("program"), *code, label("program_end"), *subroutines]
        routines = needed_routines([Op("jmp", at("start")), *code], self._runtime)
        upper, lower = self._split(routines)
        tables = [
            *plan.storage.tables_named_by(code),
            *self._tables(targets),
            *reserved("spilt", spilt),
        ]

        def with_lines(lines: bytes) -> Linked:
            names = [label("names"), data(plan.storage.table_of_names()), label("names_end")]
            rest = [
                *tables,
                *names,
                data(b"\0"),
                label("lines"),
                data(lines),
                *plan.storage.variables(),
            ]
            origin = plan.flavour.origin or ORIGIN
            sections = [Section(origin, [*lower, *code, *rest]), Section(UPPER_MEMORY.start, upper)]
            return link(sections, constants)

        # The table of lines lies after the code, so it can't change the addresses that it holds.
        return with_lines(self.table_of_lines(with_lines(b"").symbols) + _END_OF_LINES)

    def _split(self, routines: list[list[Op]]) -> tuple[list[Op], list[Op]]:
        """The routines for upper memory, and the others."""
        upper: list[Op] = []
        lower: list[Op] = []
        room = 0 if self._plan.is_turbo else len(UPPER_MEMORY)
        for routine in sorted(routines, key=lambda it: it[0] != _ALIGNED):
            # Any of its branches may have to be made long.
            size = self.size_of(routine) + 3 * sum(
                op.name[0] == "b" and op[1][1][:6] == "error_" for op in routine if op[1]
            )
            size += size // 32
            if size <= room:
                upper, room = upper + routine, room - size
            else:
                lower += routine
        return upper, lower

    def _tables(self, targets: list[int]) -> Iterator[Op]:
        instructions = self._plan.analysis.instructions
        yield from (label("pointers"), *(Op(WORD, at(it)) for it in _POINTERS))
        yield from (label("data_start"), data(self._plan.items.stored))
        start = executable_of(self._set_up)
        yield from (label("file_start"), data(start[:6] + bytes([len(start)])))
        stride = _TARGET_SIZE << max(len(targets).bit_length() - 1, 0)
        yield from (label("first_stride"), data(word_bytes(stride)), label("targets"))
        for order in targets:
            yield from (data(word_bytes(instructions[order].line)), Op(WORD, at(start_of(order))))
        yield label("targets_end")

    def table_of_lines(self, symbols: dict[str, int]) -> bytes:
        """The table that the runtime's `note_line` describes."""
        return bytes(self._lines(symbols))

    def _lines(self, symbols: dict[str, int]) -> Iterator[int]:
        instructions, previous = self._plan.analysis.instructions, DIRECT_MODE
        for line, its in groupby(instructions, key=lambda it: it.line):
            orders = [it.order for it in its]
            is_last = orders[-1] == len(instructions) - 1
            end = symbols["program_end" if is_last else start_of(orders[-1] + 1)]
            size = end - symbols[start_of(orders[0])]
            for done in range(0, size, _LONGEST_ENTRY):
                yield min(size - done, _LONGEST_ENTRY)
                yield from (
                    [line - previous] if 0 < line - previous <= 0xFF else [0, *word_bytes(line)]
                )
                previous = line

    def _set_up_segments(self) -> list[Segment]:
        linked = link([Section(ORIGIN, self._runtime.unit("set_up"))], self._runtime.constants)
        return [Segment(ORIGIN, linked.contents[0]), Segment.vector(INITAD, ORIGIN)]

    def executable(self, linked: Linked) -> bytes:
        parts = zip(linked.spans, linked.contents, strict=True)
        segments = [Segment(span.start, content) for span, content in parts if content]
        return executable_of(
            [*self._set_up, *segments, Segment.vector(RUNAD, linked.symbols["start"])]
        )
