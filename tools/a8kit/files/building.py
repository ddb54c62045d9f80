"""Builds a disk that boots and runs a program."""

import re
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache, partial
from pathlib import PurePosixPath

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.disk_files import FileUse, file_uses
from a8kit.basic.read import read_program, tokenize
from a8kit.diagnostics import A8Error, Diagnostic, StrPath, Warn, diagnostic, file_warning
from a8kit.disk.boot.handler import AUTORUN_NAME, FREE_MEMORY, OWN_EXECUTABLE
from a8kit.disk.boot.launcher import STARTUP_NAMES
from a8kit.disk.bootable import bootable_disk, filled, fits_beside_handler
from a8kit.disk.disk import Disk
from a8kit.disk.files import DiskFile
from a8kit.disk.image import GEOMETRIES
from a8kit.disk.names import HANDLER_NAME, derive_name, is_valid_name
from a8kit.disk.volumes import Volume
from a8kit.files.file import IMAGE, File, open_file, open_host_file
from a8kit.files.host import path_list
from a8kit.files.incoming import IncomingFile, Loader, contents_by_name, open_incoming
from a8kit.files.interpreter import choose_interpreter, is_turbo, load_for, open_interpreter
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.spec import FileSpec
from a8kit.formats import Format, identify, word

SYSTEM_FILES = ("DOS.SYS", "DUP.SYS", HANDLER_NAME, OWN_EXECUTABLE)
"""The names of the files that start a disk. A new disk has its own."""
ANY_DENSITY = "any"
"""The `density` value that selects the smallest density in which the files fit."""
# DOS 2.5 keeps this many sectors above 719, which no earlier DOS can see. They are filled last.
_HIGH_SECTORS = 303
_LISTING_EXTENSIONS = (".LST", ".TXT", ".ULS")
_TURBO_AUTORUN = "AUTORUN.BAS"
# A string starts with $0F and its length, which may be the code of a letter.
_DRIVE = re.compile(rb"(?s)(?:\x0f.|(?<![A-Z0-9]))D[1-8]?:")


def build_disk(
    main: StrPath | ProgramFile | None,
    files: Iterable[StrPath] = (),
    density: str | None = None,
    *,
    dos: Disk | None = None,
    sectors: int | None = None,
    raw: Iterable[StrPath] = (),
    text: Iterable[StrPath] = (),
    interpreter: StrPath | None = None,
    with_disk: bool = False,
    dialect: str | None = None,
    target: str | None = None,
    warn: Warn | None = None,
) -> bytes:
    """Return an ATR that boots and RUNs the program `main`, or with None boots to BASIC's prompt.

    Each of `files` is a path, NAME=PATH, or IMAGE.ATR:NAME with or without wildcards. A listing
    that is to be a .BAS on the disk is tokenized, and host text that is to be a .LST becomes
    ATASCII. Everything else is copied as it is. The other arguments are `a8kit build`'s options.
    """
    named = None if interpreter is None else open_interpreter(interpreter)
    if sectors is not None and dos is None:
        raise A8Error("sectors needs dos, with a MyDOS or a SpartaDOS")
    builder, program, name = DiskBuilder(target), main, None
    if not isinstance(program, ProgramFile | None):
        spec = FileSpec.parse_renamed(program)
        program, name = load_for(named, open_file(spec), dialect, target), spec.disk_name
    if program:
        builder.warnings += program.warnings
        builder.add_main(program, name, with_disk)
    builder.add_named(files, raw, text)
    builder.warn_of_missing_files()
    chosen = choose_interpreter(program, named, with_disk)
    if not chosen:
        builder.refuse_programs_too_large()
    if dos and program and program.native:
        raise A8Error("for a DOS of your own, build an OUT.XEX, and add that with disk put")
    if dos:
        atr = builder.with_dos(dos, density, sectors, chosen)
    else:
        atr = builder.with_handler(density or (ANY_DENSITY if with_disk else "single"), chosen)
    if warn:
        for each in builder.warnings:
            warn(each)
    return atr


def names_a_drive(program: ProgramFile) -> bool:
    """Whether a program has D: or the like anywhere but in a remark."""
    statements = (it for line in program.program.lines for it in line.statements)
    return any(_DRIVE.search(it.body) for it in statements if it.keyword != "REM")


class DiskBuilder:
    """Gathers the files for a new disk, and then lays them out."""

    def __init__(self, target: str | None = None) -> None:
        """`target` is the BASIC to compile the programs among the added files to."""
        self._load: Loader | None = partial(load_program, target=target) if target else None
        self._main: ProgramFile | None = None
        self.required: list[IncomingFile] = []
        """The files that the user named."""
        self.companions: list[IncomingFile] = []
        """Optional files, such as those that a wildcard or `with_disk` found.

        With `ANY_DENSITY`, those that fit on no disk are left out, with a warning.
        """
        self.warnings: list[Diagnostic] = []
        self._run: str | None = None

    def add_main(self, program: ProgramFile, name: str | None, with_disk: bool) -> None:
        """Add the program that the disk is to RUN, by default under the nearest valid name."""
        if not program.program.lines:
            self._warn(program.name, "the program has no lines")
        if name is None:
            name = derive_name(program.file.base_name)
            if name.endswith(_LISTING_EXTENSIONS) or name in SYSTEM_FILES:
                name = name.rpartition(".")[0] + ".BAS"
        self._run = name
        self._load = program.companion if program.is_compiled else self._load
        self._main = program
        self.required.append(IncomingFile(name, program.file, program.data))
        if with_disk:
            self.add_neighbours(program.file)

    def add(self, files: Iterable[StrPath | File]) -> None:
        """Add files as `build_disk` takes them. An open `File` is added to `companions`."""
        for given in files:
            if isinstance(given, File):
                self.companions.append(IncomingFile.named(given.base_name, given))
                continue
            spec = FileSpec.parse_renamed(given)
            if spec.member is None:
                self.required.append(
                    open_incoming(given).converted(self.warnings.append, self._load)
                )
                continue
            image = open_host_file(spec.path, IMAGE)
            volume, found = image.matching(spec.member)
            if spec.has_wildcards and not spec.disk_name:
                self._add_companions(image, volume, found)
                continue
            for entry in found:
                file = image.read_member(volume, entry.name)
                incoming = IncomingFile.named(spec.disk_name or file.base_name, file)
                if self._load and file.format is Format.TOKENIZED:
                    incoming = incoming.tokenized(self.warnings.append, self._load)
                self.required.append(incoming)

    def add_named(
        self, files: Iterable[StrPath], raw: Iterable[StrPath], text: Iterable[StrPath]
    ) -> None:
        """Add the files that `build_disk` takes under these three names."""
        self.add(path_list(files))
        self.required += (open_incoming(spec) for spec in path_list(raw))
        self.required += (
            open_incoming(spec).as_text(self.warnings.append) for spec in path_list(text)
        )

    def carried_files(self) -> dict[str, bytes]:
        """The files for an executable. The main program is one only if a program opens it."""
        opened = [use.name for use in self._file_uses() if use.is_needed]
        contents = self._contents().items()
        return {name: data for name, data in contents if name != self._run or name in opened}

    def warn_of_missing_files(self) -> None:
        """Warn of each file that a program needs, that is not there, and that none may write."""
        uses = self._file_uses()
        names = {*SYSTEM_FILES, *(it.name for it in (*self.required, *self.companions))}
        names |= {use.name for use in uses if not use.is_needed}
        for span, wanted, _is_needed in uses:
            if not any(fnmatchcase(_dotted(name), _dotted(wanted)) for name in names):
                names.add(wanted)
                message = f"it opens D:{wanted}, but that file was not given (error 170)"
                self.warnings.append(diagnostic(span, message, "file", "warning"))

    def _file_uses(self) -> list[FileUse]:
        programs = [self._main] if self._main else []
        for file in self.required[len(programs) :]:
            if file.name.endswith(".BAS") or file.origin.format is Format.TOKENIZED:
                # One that was added raw may be no program.
                with suppress(A8Error):
                    programs.append(load_program(file.origin))
        trees = (it.reading.tree for it in programs if names_a_drive(it))
        return [use for tree in trees for use in file_uses(Analysis(tree))]

    def add_neighbours(self, file: File) -> None:
        """Add the other files in the directory that this one came from."""
        volume = file.holder
        if volume is None:
            raise A8Error("--with-disk is for a program on a disk, as in IMAGE:NAME", file.name)
        own = PurePosixPath(next((it.name for it in volume.files(file.member)), file.member))
        paths = {entry: PurePosixPath(entry.name) for entry in volume.files()}
        others = (it for it, path in paths.items() if path.parent == own.parent and path != own)
        self._add_companions(file, volume, others)

    def refuse_programs_too_large(self) -> None:
        """Refuse a named program that BASIC couldn't load beside the D: handler, or any DOS."""
        for file in self.required:
            if identify(file.data) is Format.TOKENIZED and (size := _size(file.data)) > FREE_MEMORY:
                raise A8Error(
                    f"the program takes {size:,} bytes, which is {size - FREE_MEMORY:,} more than "
                    "a disk leaves free: try a8kit minify",
                    file.origin.name,
                )

    def with_handler(self, density: str, interpreter: File | None = None) -> bytes:
        """An ATR that boots a8kit's D: handler."""
        if interpreter:
            self._drop_copy_of(interpreter)
            # Turbo-BASIC XL would run a file AUTORUN.BAS in place of the program that was named.
            code = interpreter.data.replace(b"D:AUTORUN.BAS", b"D:A8KITRUN.NO")
            self.required.append(IncomingFile(OWN_EXECUTABLE, interpreter, code))
        if self._main and self._main.native:
            self._start_with(self._main)
        contents = self._contents()
        if density == ANY_DENSITY:
            contents, density = self._fitted(contents)
        atr, warnings = _remembered_disk(tuple(contents.items()), self._run, density)
        self.warnings += warnings
        return atr

    def _start_with(self, program: ProgramFile) -> None:
        """Have the handler load a compiled program. One that may be RUN again keeps its name."""
        main, self._run = self.required[0], None
        if any(
            it.keyword == "RUN" and len(it.body) > 1
            for line in program.program.lines
            for it in line[1]
        ):
            reading = read_program(f'0 RUN "D:{main.name}"', dialect=program.reading.dialect.name)
            starter = program.with_reading(reading).compiled()
            self.required.append(IncomingFile(OWN_EXECUTABLE, program.file, starter.data))
        else:
            self.required[0] = main._replace(name=OWN_EXECUTABLE)

    def with_dos(
        self, dos: Disk, density: str | None, sectors: int | None, interpreter: File | None
    ) -> bytes:
        """An ATR that boots the DOS of another disk."""
        if interpreter:
            self._add_turbo_for_dos(interpreter)
        contents = self._contents()
        run = None if interpreter else self._run
        disk = Disk.formatted(None, density, sectors=sectors, dos=dos, run=run)
        own = {file.name: disk.read(file.name) for file in disk.files()}
        kept = {}
        # Copying all of an old disk brings along its DOS, and the file that started its program.
        for name, data in contents.items():
            if name in STARTUP_NAMES and disk.boot_program:
                old_name, name = name, name.partition(".")[0] + ".OLD"
                self._warn(old_name, f"it becomes {name}, so that it won't run at boot")
            if own.get(name) != data:
                kept[name] = data
        atr = filled(disk, kept)
        uses_high_sectors = disk.format == "DOS 2.5" and disk.free_sectors < _HIGH_SECTORS
        if uses_high_sectors and dos.format != "DOS 2.5":
            self._warn(dos.name, "unless its DOS is 2.5, it won't see files beyond sector 719")
        return atr

    def _add_turbo_for_dos(self, interpreter: File) -> None:
        if not is_turbo(interpreter):
            reason = "with --dos, the only other interpreter is Turbo-BASIC XL"
            raise A8Error(reason, interpreter.name)
        self._drop_copy_of(interpreter)
        self.required.append(IncomingFile(AUTORUN_NAME, interpreter, interpreter.data))
        if self._run not in (None, _TURBO_AUTORUN):
            starter = tokenize(f'10 RUN "D:{self._run}"').to_bytes()
            origin = File(f"the starter of {self._run}", interpreter.path, starter)
            self.required.append(IncomingFile(_TURBO_AUTORUN, origin, starter))

    def _drop_copy_of(self, interpreter: File) -> None:
        copy = AUTORUN_NAME, interpreter.data
        self.companions = [it for it in self.companions if (it.name, it.data) != copy]

    def _add_companions(self, host: File, volume: Volume, entries: Iterable[DiskFile]) -> None:
        """Add `entries` to `companions`, but for directories, system files and unusable ones.

        A damaged or badly named file gives only a warning, since the program may not need it.
        """
        for entry in entries:
            name, origin = entry.name.rpartition("/")[2], f"{volume.name}:{entry.name}"
            if entry.is_directory or entry.name in SYSTEM_FILES:
                continue
            if entry.damage:
                self._leave_out(origin, f"it is damaged: {entry.damage}")
            elif is_valid_name(name):
                self._add_companion(IncomingFile.named(name, host.read_member(volume, entry.name)))
            elif entry.size:
                # An empty one is only a title in the directory.
                self._leave_out(origin, "no program could open a file of that name")

    def _add_companion(self, file: IncomingFile) -> None:
        if self._load and file.origin.format is Format.TOKENIZED:
            try:
                file = file.tokenized(self.warnings.append, self._load)
            except A8Error as error:
                self._leave_out(file.origin.name, f"it can't be compiled: {error.reason}")
                return
        self.companions.append(file)

    def _contents(self) -> dict[str, bytes]:
        """Map each name on the disk to its bytes. A required file wins over an optional one."""
        contents = contents_by_name(self.required)
        owners = {file.name: file for file in self.required}
        for file in self.companions:
            first = owners.setdefault(file.name, file)
            if first.data != file.data and first.origin.name.upper() != file.origin.name.upper():
                self._leave_out(file.origin.name, f"{first.origin.name} has its name")
        self.companions = [file for name, file in owners.items() if name not in contents]
        return contents | {file.name: file.data for file in self.companions}

    def _fitted(self, contents: dict[str, bytes]) -> tuple[dict[str, bytes], str]:
        """The files that fit, and the lowest density that holds them.

        If none holds them all, the optional files that a required file mentions go on first.
        """
        for density in GEOMETRIES:
            if fits_beside_handler(contents, density):
                return contents, density
        chosen = contents_by_name(self.required)
        text = b"".join(chosen.values())
        for file in sorted(self.companions, key=lambda it: it.name.encode() not in text):
            if fits_beside_handler(chosen | {file.name: file.data}, density):
                chosen[file.name] = file.data
            else:
                self._leave_out(file.origin.name, "the disk is full")
        return chosen, density

    def _leave_out(self, name: str, reason: str) -> None:
        self._warn(name, f"it is left out, since {reason}")

    def _warn(self, name: str, message: str) -> None:
        self.warnings.append(file_warning(name, message))


@lru_cache(maxsize=4)
def _remembered_disk(
    files: tuple[tuple[str, bytes], ...], run: str | None, density: str
) -> tuple[bytes, tuple[Diagnostic, ...]]:
    """Build a disk through a cache, since each test of a suite asks for the same one."""
    warnings: list[Diagnostic] = []
    return bootable_disk(dict(files), run, density, warn=warnings.append), tuple(warnings)


def _dotted(name: str) -> str:
    """A name with a dot even if it has no extension, so that *.* matches it."""
    return name if "." in name else f"{name}."


def _size(save_file: bytes) -> int:
    """The memory that a SAVE file takes, from the pointers to its table of names and to its end."""
    return word(save_file, 12) - word(save_file, 2)
