"""`Launch`: all that it takes to switch a machine on, worked out once from what the user named."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Unpack

from a8kit.basic.read import NATIVE
from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, StrPath, file_warning
from a8kit.disk.boot.handler import MEMORY, OWN_EXECUTABLE
from a8kit.disk.boot.loader import loader_disk
from a8kit.disk.boot.standalone import program_in
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.disk.executable import startable
from a8kit.disk.image import BOOT_SECTORS
from a8kit.files.building import ANY_DENSITY, DiskBuilder
from a8kit.files.file import File, open_file
from a8kit.files.host import path_list
from a8kit.files.images import open_image
from a8kit.files.incoming import IncomingFile
from a8kit.files.interpreter import (
    ALTIRRA,
    TURBO_VARIABLE,
    NoInterpreterError,
    choose_interpreter,
    is_in_altirra_dialect,
    is_turbo,
    load_for,
    open_interpreter,
)
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.roms import as_cartridge
from a8kit.files.settings import Options, Settings
from a8kit.formats import ATR_HEADER_SIZE, ATR_WRITE_PROTECT, Format, word

Runnable = StrPath | File | ProgramFile
"""What can be run: BASIC in any form, an image that boots, an executable or a cartridge."""

_COMPILED_NOTE = "it runs as machine code, since no Turbo-BASIC XL was named with --interpreter"
_MAX_DRIVES = 8
_SECTOR_SIZES = (128, 256)
_BOOT_LOAD_ADDRESS = ATR_HEADER_SIZE + 2


@dataclass(frozen=True)
class Launch:
    """A machine's settings, the disks for its drives, and the programs that are on them."""

    settings: Settings
    disks: tuple[bytes, ...] = field(repr=False)
    """ATR images for drives 1 and up."""
    main: ProgramFile | None = None
    """The BASIC program that is run, or None for a disk image, machine code or the prompt."""
    others: tuple[File, ...] = ()
    """The other files in drive 1, or the image itself. Any of them may be or hold a program."""
    interpreter: File | None = None
    """The BASIC that the disk loads in place of the machine's own."""
    warnings: tuple[Diagnostic, ...] = ()
    """Warnings about files that were left out of the disk, or that it doesn't run."""
    file: File | None = None
    """What the user asked to run."""
    files: tuple[str, ...] = ()
    drives: tuple[str, ...] = ()
    options: Options = field(default_factory=Options)
    """The options as the user gave them.

    They are kept, like `files` and `drives`, so that a generated test can repeat the run.
    """
    dictates_rnd: bool = False
    """Whether RND is to give numbers that are the same under every BASIC."""

    @property
    def name(self) -> str:
        return self.main.name if self.main else self.file.name if self.file else ""

    @property
    def program(self) -> ProgramFile:
        """The main program of a launch that is known to have one."""
        assert self.main
        return self.main

    @property
    def inputs(self) -> list[StrPath]:
        """The paths of all that the run reads, apart from `file`. No output may replace them."""
        options = self.options
        named = (
            options.get("interpreter"),
            options.get("cartridge"),
            options.get("os_rom"),
            options.get("basic_rom"),
        )
        included = self.main.reading.included if self.main else ()
        return [*self.files, *self.drives, *filter(None, named), *included]

    @cached_property
    def other_programs(self) -> list[ProgramFile]:
        """The BASIC programs among `others`. Most runs never need to read them."""
        programs = []
        for file in self.others:
            for each in _files_in(file):
                # Fonts and data sit beside the programs.
                with suppress(A8Error):
                    programs.append((self.main.companion if self.main else load_program)(each))
        return programs

    def traced(self) -> "Launch":
        """The same launch, in which a compiled program announces each of its statements."""
        main = self.main
        if not (main and main.native) or main.native.flavour.is_traced:
            return self
        main = main.compiled(main.native.flavour._replace(is_traced=True))
        again = prepare_launch(main, self.files, self.drives, self.options)
        return replace(self, main=main, disks=again.disks)

    def with_options(self, **changes: Unpack[Options]) -> "Launch":
        """The same disks on a machine with another seed, video system or the like."""
        fields: dict[str, Any] = dict(changes)
        return replace(
            self, settings=self.settings._replace(**fields), options=self.options | changes
        )


def prepare_launch(
    program: Runnable | None,
    files: Sequence[StrPath | File] = (),
    drives: Sequence[StrPath] = (),
    options: Options | None = None,
) -> Launch:
    """Open all that a run needs, and build its disk. With no `program`, BASIC gives its prompt."""
    options = options or Options()
    files = [files] if isinstance(files, str | os.PathLike) else files
    settings, drives = Settings.of(options), path_list(drives)
    if len(drives) >= _MAX_DRIVES:
        raise A8Error(f"the machine has {_MAX_DRIVES} drives, not {len(drives) + 1}")
    if isinstance(program, ProgramFile | None):
        file = program.file if program else None
        launch = _for_basic(program, files, settings, options)
    else:
        file = open_file(program)
        launch = _for_file(file, files, settings, options)
    return replace(
        launch,
        settings=launch.settings._replace(altirra_results=_is_for_altirra(launch, options)),
        disks=(*launch.disks, *(_mountable(open_image(path)) for path in drives)),
        file=file,
        files=tuple(os.fspath(it) for it in files if not isinstance(it, File)),
        drives=tuple(os.fspath(path) for path in drives),
        options=options,
    )


def prepare_basic_launch(
    program: Runnable, files: Sequence[StrPath], drives: Sequence[StrPath], options: Options
) -> Launch:
    """Like `prepare_launch`, but refuse anything that is not a BASIC program.

    It is for tools that need the program's text.
    """
    if not isinstance(program, ProgramFile):
        program = open_file(program).as_program()
        if program.format in (Format.EXECUTABLE, Format.CARTRIDGE):
            raise A8Error("it is machine code, and this needs a BASIC program", program.name)
    return prepare_launch(program, files, drives, options)


def _is_for_altirra(launch: Launch, options: Options) -> bool:
    """Whether a run is meant for Altirra BASIC, and not for Atari BASIC or Turbo."""
    if launch.interpreter:
        return not is_turbo(launch.interpreter)
    dialect = launch.main.reading.dialect.name if launch.main else options.get("dialect")
    if dialect == ALTIRRA:
        return True
    # A program's neighbours on its disk may have nothing to do with it.
    if options.get("dialect") or options.get("with_disk"):
        return False
    files = (each for file in launch.others for each in _files_in(file))
    return any(it.format is Format.TOKENIZED and is_in_altirra_dialect(it.data) for it in files)


def _for_file(
    file: File, files: Sequence[StrPath | File], settings: Settings, options: Options
) -> Launch:
    if file.is_disk:
        return _for_disk(file, files, settings, options)
    if file.format is Format.EXECUTABLE:
        return _for_executable(file, files, settings, options)
    if file.format is not Format.CARTRIDGE:
        return _for_basic(file, files, settings, options)
    if settings.cartridge:
        raise A8Error("there is another cartridge in the slot already", file.name)
    settings = settings._replace(cartridge=as_cartridge(file))
    return _for_basic(None, files, settings, options | {"interpreter": None})


def _for_basic(
    program: File | ProgramFile | None,
    files: Sequence[StrPath | File],
    settings: Settings,
    options: Options,
) -> Launch:
    path, with_disk = options.get("interpreter"), options.get("with_disk", False)
    named = None if path is None else open_interpreter(path)
    if isinstance(program, File):
        program = load_for(named, program, options.get("dialect"), options.get("target"))
    elif program and options.get("target") == NATIVE and not program.native:
        program = program.compiled()
    notes: list[Diagnostic] = []
    try:
        interpreter = choose_interpreter(program, named, with_disk)
    except NoInterpreterError as lack:
        assert program
        interpreter, program = None, _compiled_for_lack_of_turbo(program, lack)
        notes.append(file_warning(program.name, _COMPILED_NOTE, "compiled"))
    if program and program.native:
        flavour = program.native.flavour._replace(is_paced=settings.pace == "original")
        program, settings = program.compiled(flavour), settings._replace(basic=False)
    if interpreter and is_turbo(interpreter) and settings.machine == "800":
        raise A8Error("Turbo-BASIC XL needs the 64K of an XL", interpreter.name)
    builder = DiskBuilder(options.get("target"))
    if program:
        builder.add_main(program, None, with_disk)
    builder.add(files)
    others = _others(builder, program.file if program else None)
    disk = builder.with_handler(ANY_DENSITY, interpreter)
    return Launch(settings, (disk,), program, others, interpreter, (*notes, *builder.warnings))


def _compiled_for_lack_of_turbo(program: ProgramFile, lack: NoInterpreterError) -> ProgramFile:
    try:
        return program.compiled()
    except ProgramError as refusal:
        advice = (
            f"so it needs Turbo-BASIC XL: name your copy with --interpreter or {TURBO_VARIABLE}"
        )
        last = Diagnostic(program.name, 0, 0, f"it can't be compiled, {advice}", "dialect")
        raise NoInterpreterError([*refusal.diagnostics, last]) from lack


def _for_disk(
    file: File, files: Sequence[StrPath | File], settings: Settings, options: Options
) -> Launch:
    if files:
        raise A8Error("further files go with a program, not with a disk image", file.name)
    atr = _mountable(file.as_disk())
    if not word(atr, _BOOT_LOAD_ADDRESS):
        advice = f"To run a program from it, name it, as in {file.name}:GAME.BAS"
        raise A8Error(f"the disk does not boot: sector 1 holds no loader. {advice}", file.name)
    if _boots_machine_code(file.as_disk()):
        settings = settings._replace(basic=options.get("basic", False))
    unused = file_warning(file.name, "a disk boots its own BASIC, so the interpreter is not used")
    warnings = (unused,) if options.get("interpreter") else ()
    return Launch(settings, (atr,), others=(file,), warnings=warnings)


def _boots_machine_code(disk: Disk) -> bool:
    names = [it.name for it in disk.files()] if disk.has_file_system else []
    return OWN_EXECUTABLE in names and not disk.boot_program


def _for_executable(
    file: File, files: Sequence[StrPath | File], settings: Settings, options: Options
) -> Launch:
    """Prepare a launch that boots an executable from a new disk.

    It can be given other files only if it doesn't load over the D: handler.
    """
    holds_basic = program_in(file.data) is not None
    # Machine code expects RAM where BASIC would be.
    settings = settings._replace(basic=options.get("basic", holds_basic))
    segments, code = startable(file.data, file.name)
    displaces_handler = any(segment.overlaps(MEMORY) for segment in segments)
    builder, with_disk = DiskBuilder(), options.get("with_disk", False)
    builder.required.append(IncomingFile(OWN_EXECUTABLE, file, code))
    if files or with_disk:
        if displaces_handler:
            raise A8Error("it loads over the D: handler, so it can't be given files", file.name)
        if with_disk:
            builder.add_neighbours(file)
        builder.add(files)
        others, disk = _others(builder, file), builder.with_handler(ANY_DENSITY)
        return Launch(settings, (disk,), others=others, warnings=tuple(builder.warnings))
    # An executable that a8kit built from BASIC should need no D: device, so it is run without one.
    if not (displaces_handler or holds_basic):
        with suppress(DiskError):
            return Launch(settings, (builder.with_handler(ANY_DENSITY),))
    return Launch(settings, (loader_disk(segments, file.name),))


def _others(builder: DiskBuilder, main: File | None) -> tuple[File, ...]:
    origins = (it.origin for it in (*builder.required, *builder.companions))
    return tuple(file for file in origins if file is not main)


def _mountable(disk: Disk) -> bytes:
    """The disk as an ATR, or an error if the emulator can't mount it.

    The emulator itself would skip such a disk, and run on without it.
    """
    if disk.sector_size not in _SECTOR_SIZES:
        raise A8Error(
            f"the emulator can't mount a disk with {disk.sector_size}-byte sectors, only "
            f"128 or 256. To run a program from it, name it, as in {disk.name}:GAME.BAS",
            disk.name,
        )
    if disk.sector_size == 256 and disk.sector_count < BOOT_SECTORS:
        raise A8Error("the emulator can't mount it: it ends within its boot sectors", disk.name)
    atr = bytearray(disk.to_atr())
    atr[ATR_WRITE_PROTECT] = disk.is_write_protected
    return bytes(atr)


def _files_in(file: File) -> Iterator[File]:
    """The readable files of a disk, or else the file itself."""
    if not file.is_disk:
        yield file
        return
    with suppress(A8Error):
        disk = file.as_disk()
        for entry in disk.files():
            if not (entry.is_directory or entry.damage):
                yield file.read_member(disk, entry.name)
