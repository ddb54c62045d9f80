"""Matches the program in the machine's memory with the file that it came from."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain

from a8kit.basic.program import HEADER, TABLES_START, Program
from a8kit.basic.savefile import DIRECT_LINE_NUMBER, read_tokenized
from a8kit.basic.source_map import Place, SourceMap
from a8kit.diagnostics import A8Error
from a8kit.emulator.machine import Machine
from a8kit.emulator.variables import Variables
from a8kit.files.launch import Launch
from a8kit.files.programs import ProgramFile
from a8kit.memory_map import STARP, STMTAB, VNTP
from a8kit.native.program import NativeProgram
from a8kit.native.running import table_of_lines


class Sources:
    """The programs of one launch."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self.main = launch.main

    def advice_on_missing_file(self) -> list[str]:
        if self.main and self.main.file.member and not self._launch.others:
            return ["only the program was taken from its disk: --with-disk brings the other files"]
        return [warning.labelled for warning in self._launch.warnings]

    def running(self, machine: Machine) -> ProgramFile | None:
        if machine.is_compiled:
            lines = table_of_lines(machine.memory)
            files = chain([self.main], self._other_programs())
            return next(
                (it for it in files if it and it.native and it.native.table_of_lines == lines), None
            )
        start = machine.word(STMTAB)
        for lines, file in self._candidates:
            if machine.memory.startswith(lines, start):
                return file
        return None

    def _other_programs(self) -> Iterator[ProgramFile]:
        """They are read only if they are asked for."""
        yield from self._launch.other_programs

    def native(self, machine: Machine) -> NativeProgram | None:
        file = self.running(machine) if machine.is_compiled else None
        return file.native if file else None

    def offset(self, machine: Machine, place: int) -> int:
        """The offset in its line that a `StackEntry` or `Machine.next_statement` stands for."""
        if not machine.is_compiled:
            return place
        native = self.native(machine)
        return native.statement_at(place).end if native else 0

    def variables(self, machine: Machine) -> Variables:
        """The running program's variables, by the names that its author gave them."""
        source_map = self._transformed_map(machine)
        return Variables(
            machine, source_map.authors_names if source_map else None, self.native(machine)
        )

    def place(self, machine: Machine) -> Place | None:
        """Where the author wrote what is running now, if the program is compiled or minified."""
        line = machine.line
        source_map = None if line is None else self._transformed_map(machine)
        offset = self.offset(machine, machine.next_statement) if source_map else 0
        if not (source_map and (place := source_map.place_before(line, offset))):
            return None
        # A statement that the compiler added is put down to the author's last one before it.
        indexes = [*reversed(range(place.statement)), *range(len(source_map.lines[place.line]))]
        places = (source_map.place(place.line, index) for index in indexes)
        return next((it for it in places if it.row), None)

    @staticmethod
    def in_memory(machine: Machine) -> Program | None:
        """The program as SAVE would write it now, or None if memory holds no valid program."""
        pointers = [machine.word(address) for address in range(VNTP, STARP + 2, 2)]
        offsets = [pointer - pointers[0] + TABLES_START & 0xFFFF for pointer in pointers]
        saved = HEADER.pack(0, *offsets) + machine.memory[pointers[0] : pointers[-1]]
        with suppress(A8Error):
            return read_tokenized(saved, "memory").program
        return None

    @cached_property
    def _candidates(self) -> list[tuple[bytes, ProgramFile]]:
        return [
            (b"".join(line.to_bytes() for line in file.program.lines) + DIRECT_LINE_NUMBER, file)
            for file in filter(None, [self.main, *self._launch.other_programs])
        ]

    def _transformed_map(self, machine: Machine) -> SourceMap | None:
        # A disk's programs are as they were stored, so there is no need to read them all.
        has_host_files = any(not (it.member or it.is_disk) for it in self._launch.others)
        may_be_transformed = has_host_files or (self.main and self.main.reading.is_transformed)
        file = self.running(machine) if may_be_transformed else None
        return file.reading.transformed_map if file else None
