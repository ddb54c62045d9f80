"""Builds a disk that boots and runs a program, with the D: handler or with the user's own DOS."""

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from a8kit.basic import tokenize
from a8kit.basic.diagnostics import as_warning
from a8kit.disk import Disk, bootable_disk
from a8kit.disk.boot.handler import AUTORUN_NAME, OWN_EXECUTABLE, STARTS_BASIC
from a8kit.disk.boot.launcher import STARTUP_NAMES
from a8kit.disk.bootable import autorun_objection, filled
from a8kit.disk.names import derive_name
from a8kit.errors import A8Error
from a8kit.host.building import companions
from a8kit.host.building.companions import Companion
from a8kit.host.building.incoming import (
    IncomingFile,
    contents_by_name,
    converted,
    files_in_image,
    read_incoming,
)
from a8kit.host.files import StrPath, path_list
from a8kit.host.interpreter import InterpreterFile, choose_interpreter, load_for
from a8kit.host.programs import LoadedProgram, ProgramFile
from a8kit.host.spec import FileSpec

# DOS 2.5 keeps this many sectors above 719, which no earlier DOS can see. They are filled last.
_HIGH_SECTORS = 303
_LISTING_EXTENSIONS = (".LST", ".TXT", ".ULS")
_TURBO_AUTORUN = "AUTORUN.BAS"


class Build(NamedTuple):
    """An ATR, and what its maker should be told."""

    atr: bytes
    warnings: list[str]
    interpreter: InterpreterFile | None = None


def build_disk(
    main: StrPath | ProgramFile | None, files: Iterable[StrPath] = (), density: str = "single"
) -> bytes:
    """Return an ATR that boots and RUNs the program `main`, or with None boots to BASIC's prompt.

    Each of `files` is a path, NAME=PATH, or IMAGE.ATR:NAME with or without wildcards. A listing
    that is to be a .BAS on the disk is tokenized, and host text that is to be a .LST becomes
    ATASCII. Everything else is copied as it is.
    """
    return make_build(main, files, density).atr


def make_build(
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
) -> Build:
    """As `build_disk`, with files that are never converted, and files that are always text.

    With `dos` the disk boots the DOS of that disk, and may have any number of `sectors`. The
    density "any" is the lowest that will do. `with_disk` brings the files beside `main`.
    """
    warnings: list[str] = []
    program, incoming = None, []
    if main is not None:
        program, file = _main_file(main, interpreter, dialect, target, warnings)
        incoming.append(file)
    run = incoming[0].name if incoming else None
    chosen = choose_interpreter(program, interpreter, with_disk=with_disk)
    found = companions.beside(program.reading.name, warnings) if program and with_disk else []
    _add_files(files, incoming, found, warnings)
    incoming += (read_incoming(spec) for spec in raw)
    incoming += (read_incoming(spec).as_atascii() for spec in text)
    if chosen:
        found = [it for it in found if it.name != AUTORUN_NAME or it.data != chosen.data]
        incoming += _interpreter_files(chosen, run, under_dos=dos is not None)
    needed = contents_by_name(incoming)
    found = _with_free_names(incoming, found, warnings)
    if dos:
        contents = needed | {it.name: it.data for it in found}
        disk = Disk.formatted(None, density, sectors=sectors, dos=dos, run=None if chosen else run)
        atr = filled(disk, _beside_dos(disk, contents, warnings))
        uses_high_sectors = disk.format == "DOS 2.5" and disk.free_sectors < _HIGH_SECTORS
        if uses_high_sectors and dos.format != "DOS 2.5":
            warnings.append(
                f"{dos.name}: warning: unless its DOS is 2.5, it won't see files beyond sector 719"
            )
        return Build(atr, warnings, chosen)
    return Build(_with_handler(needed, found, run, density, warnings), warnings, chosen)


def build_around(own: IncomingFile, files: Iterable[StrPath], *, with_disk: bool) -> Build:
    """A disk of any density whose first file is `own`, and that RUNs no program."""
    warnings: list[str] = []
    incoming, found = [own], companions.beside(own.origin, warnings) if with_disk else []
    _add_files(files, incoming, found, warnings)
    found = _with_free_names(incoming, found, warnings)
    return Build(_with_handler(contents_by_name(incoming), found, None, "any", warnings), warnings)


def _add_files(
    files: Iterable[StrPath],
    incoming: list[IncomingFile],
    found: list[Companion],
    warnings: list[str],
) -> None:
    """What is named joins `incoming`, and what a wildcard finds joins `found`."""
    for given in path_list(files):
        spec = FileSpec.parse_renamed(given)
        if spec.member is None:
            incoming.append(converted(read_incoming(given), warnings))
        elif spec.has_wildcards and not spec.disk_name:
            found += companions.matching(spec, warnings)
        else:
            incoming += files_in_image(spec)


def _with_free_names(
    incoming: list[IncomingFile], found: list[Companion], warnings: list[str]
) -> list[Companion]:
    """The found files whose names are not taken. A file that the user named comes first."""
    taken: dict[str, IncomingFile | Companion] = {file.name: file for file in incoming}
    for it in found:
        first = taken.setdefault(it.name, it)
        if first.data != it.data and first.origin.upper() != it.origin.upper():
            warnings.append(companions.passed_over(it.origin, f"{first.origin} has its name"))
    return [it for it in taken.values() if isinstance(it, Companion)]


def _interpreter_files(
    chosen: InterpreterFile, run: str | None, under_dos: bool
) -> list[IncomingFile]:
    if not under_dos:
        return [IncomingFile(OWN_EXECUTABLE, chosen.name, chosen.for_disk)]
    if not chosen.is_turbo:
        raise A8Error(f"{chosen.name}: with --dos, the only other interpreter is Turbo-BASIC XL")
    files = [IncomingFile(AUTORUN_NAME, chosen.name, chosen.data)]
    if run and run != _TURBO_AUTORUN:
        starter = tokenize(f'10 RUN "D:{run}"').to_bytes()
        files.append(IncomingFile(_TURBO_AUTORUN, f"the starter of {run}", starter))
    return files


def _with_handler(
    needed: dict[str, bytes],
    found: list[Companion],
    run: str | None,
    density: str | None,
    warnings: list[str],
) -> bytes:
    if density == "any":
        contents, density = companions.fit(needed, found, warnings)
    else:
        contents = needed | {it.name: it.data for it in found}
    if reason := autorun_objection(contents, run):
        fate = "is loaded" if reason == STARTS_BASIC else "goes on the disk"
        warnings.append(f"{AUTORUN_NAME}: warning: it {fate}, but is not run: {reason}")
    return _bootable_disk(tuple(contents.items()), run, density or "single")


@lru_cache(maxsize=1)
def _bootable_disk(files: tuple[tuple[str, bytes], ...], run: str | None, density: str) -> bytes:
    """One test after another asks for the same disk."""
    return bootable_disk(dict(files), run, density)


def _beside_dos(disk: Disk, contents: dict[str, bytes], warnings: list[str]) -> dict[str, bytes]:
    """Copying all of an old disk brings along its DOS, and the file that started its program."""
    own = {file.name: disk.read(file.name) for file in disk.files()}
    kept = {}
    for name, data in contents.items():
        if name in STARTUP_NAMES and disk.boot_program:
            old_name, name = name, name.partition(".")[0] + ".OLD"
            warnings.append(f"{old_name}: warning: it becomes {name}, so that it won't run at boot")
        if own.get(name) != data:
            kept[name] = data
    return kept


def _main_file(
    main: StrPath | ProgramFile,
    interpreter: StrPath | None,
    dialect: str | None,
    target: str | None,
    warnings: list[str],
) -> tuple[LoadedProgram, IncomingFile]:
    if isinstance(main, ProgramFile):
        name, program = None, LoadedProgram(os.fspath(main.path), main.data, main.reading)
    else:
        spec = FileSpec.parse_renamed(main)
        name, program = spec.disk_name, load_for(spec.location, interpreter, dialect, target)
    warnings += map(as_warning, program.reading.warnings)
    if not program.reading.program.lines:
        warnings.append(f"{program.reading.name}: warning: the program has no lines")
    if name is None:
        on_image = not os.path.exists(program.reading.name)
        given = program.reading.name.rpartition(":")[2] if on_image else program.reading.name
        name = derive_name(os.path.basename(given))
        if name.endswith(_LISTING_EXTENSIONS):
            name = name.rpartition(".")[0] + ".BAS"
    return program, IncomingFile(name, program.reading.name, program.data)
