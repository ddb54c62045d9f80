"""From files on the host to a disk: their names and forms there, and a disk that runs one."""

import os
from collections.abc import Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from a8kit.atascii import EOL
from a8kit.basic import tokenize
from a8kit.disk import Disk, bootable_disk
from a8kit.disk.boot.handler import AUTORUN_NAME, OWN_EXECUTABLE, STARTS_BASIC
from a8kit.disk.boot.launcher import STARTUP_NAMES
from a8kit.disk.bootable import autorun_objection, filled, has_compact_handler
from a8kit.disk.kinds import is_saved_basic
from a8kit.disk.names import HANDLER_NAME, NAME_RULE, derive_name, is_valid_name, plain_path
from a8kit.disk.text import from_host_text
from a8kit.errors import A8Error
from a8kit.host import companions
from a8kit.host.companions import Companion
from a8kit.host.files import StrPath, path_list, read_file
from a8kit.host.images import locate
from a8kit.host.interpreter import InterpreterFile, choose_interpreter, load_for
from a8kit.host.programs import ProgramFile, load_program
from a8kit.host.spec import FileSpec

FILE_LIMIT = 1 << 24
"""In bytes, for a file that is to go on a disk: no Atari file system records a larger one."""

_HIGH_SECTORS = 303
_LISTING_EXTENSIONS = (".LST", ".TXT", ".ULS")
_TURBO_AUTORUN = "AUTORUN.BAS"


class Source(NamedTuple):
    """A file on its way to a disk."""

    name: str
    """On the disk."""
    origin: str
    """Where it came from, as the user put it."""
    data: bytes

    @classmethod
    def named(cls, name: str, origin: str, data: bytes) -> "Source":
        """Refuses a name that DOS 2 can't open, and says how to give another."""
        path = plain_path(name)
        if not all(map(is_valid_name, path.split("/"))):
            nearest = "/".join(map(derive_name, path.split("/")))
            raise A8Error(
                f'{origin}: "{name}" can\'t be its name on the disk, where {NAME_RULE}; '
                f"give it one, as in {nearest}={origin}"
            )
        return cls(path.upper(), origin, data)

    def tokenized(self, warnings: list[str]) -> "Source":
        program = load_program(self.origin)
        warnings += map(str, program.warnings)
        return self._replace(data=program.data)

    def as_atascii(self) -> "Source":
        return self._replace(data=from_host_text(self.data, self.origin))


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
    program, sources = None, []
    if main is not None:
        program, source = _main_source(main, interpreter, dialect, target, warnings)
        sources.append(source)
    run = sources[0].name if sources else None
    chosen = choose_interpreter(program, interpreter, with_disk=with_disk)
    found = companions.beside(program.name, warnings) if program and with_disk else []
    _add_files(files, sources, found, warnings)
    sources += (read_source(spec) for spec in raw)
    sources += (read_source(spec).as_atascii() for spec in text)
    if chosen:
        found = [it for it in found if it.name != AUTORUN_NAME or it.data != chosen.data]
        sources += _interpreter_files(chosen, run, under_dos=dos is not None)
    needed = contents_by_name(sources)
    found = _newcomers(sources, found, warnings)
    if dos:
        contents = needed | {it.name: it.data for it in found}
        disk = Disk.formatted(None, density, sectors=sectors, dos=dos, run=None if chosen else run)
        atr = filled(disk, _beside_dos(disk, contents, warnings))
        if disk.format == "DOS 2.5" != dos.format and disk.free_sectors < _HIGH_SECTORS:
            warnings.append(
                f"{dos.name}: warning: unless its DOS is 2.5, it won't see files beyond sector 719"
            )
        return Build(atr, warnings, chosen)
    return Build(_with_handler(needed, found, run, density, warnings), warnings, chosen)


def build_around(own: Source, files: Iterable[StrPath], *, with_disk: bool) -> Build:
    """A disk of any density whose first file is `own`, and that RUNs no program."""
    warnings: list[str] = []
    sources, found = [own], companions.beside(own.origin, warnings) if with_disk else []
    _add_files(files, sources, found, warnings)
    found = _newcomers(sources, found, warnings)
    return Build(_with_handler(contents_by_name(sources), found, None, "any", warnings), warnings)


def _add_files(
    files: Iterable[StrPath], sources: list[Source], found: list[Companion], warnings: list[str]
) -> None:
    """What is named joins `sources`, and what a wildcard finds joins `found`."""
    for given in path_list(files):
        spec = FileSpec.parse_renamed(given)
        if spec.member is None:
            sources.append(_converted(read_source(given), warnings))
        elif spec.has_wildcards and not spec.disk_name:
            found += companions.matching(spec, warnings)
        else:
            sources += _image_members(spec)


def _newcomers(
    sources: list[Source], found: list[Companion], warnings: list[str]
) -> list[Companion]:
    """Those whose names are not taken. A file that was named wins over one that was found."""
    taken: dict[str, Source | Companion] = {source.name: source for source in sources}
    for it in found:
        first = taken.setdefault(it.name, it)
        if first.data != it.data and first.origin.upper() != it.origin.upper():
            warnings.append(companions.passed_over(it.origin, f"{first.origin} has its name"))
    return [it for it in taken.values() if isinstance(it, Companion)]


def _interpreter_files(chosen: InterpreterFile, run: str | None, under_dos: bool) -> list[Source]:
    if not under_dos:
        return [Source(OWN_EXECUTABLE, chosen.name, chosen.for_disk)]
    if not chosen.is_turbo:
        raise A8Error(f"{chosen.name}: with --dos, the only other interpreter is Turbo-BASIC XL")
    files = [Source(AUTORUN_NAME, chosen.name, chosen.data)]
    if run and run != _TURBO_AUTORUN:
        starter = tokenize(f'10 RUN "D:{run}"').to_bytes()
        files.append(Source(_TURBO_AUTORUN, f"the starter of {run}", starter))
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
    atr = _bootable_disk(tuple(contents.items()), run, density or "single")
    if has_compact_handler(atr):
        warnings.append(
            f"{HANDLER_NAME}: warning: the disk is so full that it gets the compact handler, "
            f"which loads no executables, not even {AUTORUN_NAME}"
        )
    return atr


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


def read_source(spec: StrPath, existing: Container[str] = ()) -> Source:
    """Read the host file that PATH or NAME=PATH names. Any name in `existing` will do."""
    file = FileSpec.parse_renamed(spec)
    name, path = file.disk_name, file.location
    data = read_file(path, FILE_LIMIT, "a file to put on a disk")
    name = name or os.path.basename(path)
    if name.endswith("/"):
        name += os.path.basename(path)
    if name.upper() in existing:
        return Source(name.upper(), path, data)
    return Source.named(name, path, data)


def contents_by_name(sources: Iterable[Source]) -> dict[str, bytes]:
    """Refuses different files under one name. The same file twice, as a glob gives, counts once."""
    by_name: dict[str, Source] = {}
    for source in sources:
        first = by_name.setdefault(source.name, source)
        if first.data != source.data:
            raise A8Error(
                f"{first.origin} and {source.origin} would both be {source.name} on the disk; "
                f"give one another name, as in OTHER={source.origin}"
            )
    return {name: source.data for name, source in by_name.items()}


def _main_source(
    main: StrPath | ProgramFile,
    interpreter: StrPath | None,
    dialect: str | None,
    target: str | None,
    warnings: list[str],
) -> tuple[ProgramFile, Source]:
    if isinstance(main, ProgramFile):
        name, program = None, main
    else:
        spec = FileSpec.parse_renamed(main)
        name, program = spec.disk_name, load_for(spec.location, interpreter, dialect, target)
    warnings += map(str, program.warnings)
    if not program.program.lines:
        warnings.append(f"{program.name}: warning: the program has no lines")
    if name is None:
        on_image = not os.path.exists(program.name)
        given = program.name.rpartition(":")[2] if on_image else program.name
        name = derive_name(os.path.basename(given))
        if name.endswith(_LISTING_EXTENSIONS):
            name = name.rpartition(".")[0] + ".BAS"
    return program, Source(name, program.name, program.data)


def _converted(source: Source, warnings: list[str]) -> Source:
    if source.name.endswith(".BAS") and not is_saved_basic(source.data):
        try:
            return source.tokenized(warnings)
        except A8Error as error:
            advice = "a .BAS file is tokenized on its way to the disk; --raw copies it as it is"
            raise A8Error(f"{error}\n{source.origin}: {advice}") from error
    if source.name.endswith(".LST"):
        from a8kit.basic.listing.entering import ready_to_enter

        if listing := ready_to_enter(source.data, source.origin):
            warnings += (str(it._replace(message=f"warning: {it.message}")) for it in listing[1])
            return source._replace(data=listing[0])
        if _is_host_text(source.data):
            return source._replace(data=_without_comments(source.as_atascii().data))
    return source


def _without_comments(listing: bytes) -> bytes:
    """ENTER would take a comment for a syntax error, and drop a last line that has no end."""
    end = bytes([EOL])
    lines = (line for line in listing.split(end) if line.lstrip(b" ")[:1] not in (b"", b";", b"#"))
    return b"".join(line + end for line in lines)


def _is_host_text(data: bytes) -> bool:
    """In UTF-8 the byte EOL is only ever part of a character, and doesn't end a listing."""
    if not data or data.endswith(bytes([EOL])):
        return False
    return EOL not in data or data.decode(errors="ignore").encode() == data


def _image_members(spec: FileSpec) -> list[Source]:
    """IMAGE:NAME, perhaps under another name."""
    disk, pattern = locate(spec.path, spec.member or "")
    found = [file.name for file in disk.files(pattern) if not file.is_directory]
    if not found:
        raise A8Error(f"{spec.path}: there is no file {pattern}")
    return [
        Source.named(spec.disk_name or os.path.basename(it), f"{disk.name}:{it}", disk.read(it))
        for it in found
    ]
