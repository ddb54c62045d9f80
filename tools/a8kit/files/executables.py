"""Builds an executable that holds a program and its files."""

import math
from collections.abc import Callable

from a8kit.basic import numbers
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.fixed_addresses import fixed_addresses
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error, Warn, file_warning
from a8kit.disk.boot import handler
from a8kit.disk.boot.ram_disk import RamDisk
from a8kit.disk.boot.standalone import room_beside, standalone
from a8kit.disk.disk import Disk
from a8kit.disk.executable import executable_of, read_segments
from a8kit.files.building import DiskBuilder, names_a_drive
from a8kit.files.programs import ProgramFile
from a8kit.formats import word
from a8kit.memory_map import BASIC_ROM
from a8kit.native.room import SCREEN_SIZES

_MOST_FILE_BYTES = 30_000
_BASICS_BUFFER = 256

Gather = Callable[[ProgramFile], DiskBuilder]
"""Gives a builder that has this main program, and the files that go with it."""


def build_executable(program: ProgramFile, gather: Gather, warn: Warn) -> bytes:
    """Return a compiled program's executable, or else one that switches BASIC on and runs it.

    If the program has files, or names a drive, it gets a D: whose disk is in memory.
    """
    if not (program.native or program.reading.dialect.is_built_in):
        raise A8Error(
            f"a {program.program.dialect} program needs its interpreter beside it, "
            "so it can't be one executable; build a disk, or add --target native",
            program.name,
        )
    builder = gather(program)
    files = builder.carried_files()
    builder.warn_of_missing_files()
    for each in builder.warnings:
        warn(each)
    if files or names_a_drive(program):
        try:
            return _with_disk(program, files, gather)
        except A8Error as error:
            reason = f"there is no room for a D: in the executable, since {error.reason}"
            if files:
                raise A8Error(f"{reason}. Build a disk instead", program.name) from error
            message = f"{reason}. Unless a DOS loads it, opening a file is error 130"
            warn(file_warning(program.name, message))
    return program.data if program.native else standalone(program.data, program.name)


def _with_disk(program: ProgramFile, files: dict[str, bytes], gather: Gather) -> bytes:
    disk = _ram_disk(files)
    analysis = Analysis(program.reading.tree)
    if not program.native:
        if (excess := len(program.data) - room_beside(disk)) > 0:
            raise A8Error(f"the program and its files are {excess:,} bytes too large to load")
        end = disk.end + _BASICS_BUFFER + len(program.data) + _dimensioned(analysis)
        if (excess := end + _screen_size(analysis) - BASIC_ROM.start) > 0:
            raise A8Error(f"its DIMs and its screen would lack {excess:,} bytes")
        _require_unused(analysis, end)
        return standalone(program.data, program.name, disk)
    _require_unused(analysis, disk.end)
    # Moving the program up may change the size of those that it RUNs, and so of the disk.
    while program.native and program.native.flavour.origin < disk.staged_end:
        program = program.compiled(program.native.flavour._replace(origin=disk.staged_end))
        disk = _ram_disk(gather(program).carried_files())
    *segments, run = read_segments(program.data, program.name)
    return executable_of([*segments, *disk.segments(word(run.data, 0), is_basic=False)])


def _ram_disk(files: dict[str, bytes]) -> RamDisk:
    if (size := sum(map(len, files.values()))) > _MOST_FILE_BYTES:
        raise A8Error(f"the files have {size:,} bytes, and the limit is {_MOST_FILE_BYTES:,}")
    disk = Disk.blank()
    for name, data in files.items():
        disk.write(name, data)
    return RamDisk.of(disk.file_system.image, len(files))


def _dimensioned(analysis: Analysis) -> int:
    """The bytes that DIMs of a fixed size take. After a CLR, only the largest is sure to."""
    sizes = {}
    for dim in analysis.doing("dim"):
        for _role, node in dim.arguments:
            if isinstance(node, tree.Variable):
                limits = [analysis.values.whole_value(it) or 0 for it in node.subscripts]
                array_size = numbers.SIZE * math.prod(limit + 1 for limit in limits)
                sizes[node.name] = sum(limits) if tree.is_string(node) else array_size
    is_cleared = any(it.order > 1 for it in analysis.doing("clear"))
    return max(sizes.values(), default=0) if is_cleared else sum(sizes.values())


def _screen_size(analysis: Analysis) -> int:
    modes = (
        analysis.values.whole_value(it.arguments[0].value) or 0
        for it in analysis.instructions
        if it.statement.keyword == "GRAPHICS" and it.arguments
    )
    return max(SCREEN_SIZES[mode % len(SCREEN_SIZES)] for mode in (0, *modes))


def _require_unused(analysis: Analysis, end: int) -> None:
    """Refuse a fixed address that the disk, or a program that it pushes up, would lie on."""
    for instruction in analysis.instructions:
        for node, address, is_read in fixed_addresses(analysis, instruction):
            if handler.MEMORY.stop <= address < end and not is_read:
                place = f"{node.span.file}:{node.span.line}"
                raise A8Error(f"{place} uses address {address}, and all below {end} is taken")
