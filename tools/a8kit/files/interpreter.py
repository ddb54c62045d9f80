"""Finds the interpreter that a program needs, where the emulator's own BASIC won't do."""

from contextlib import suppress
from functools import lru_cache

from a8kit.basic.dialects import DEFAULT
from a8kit.basic.read import read_program
from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, StrPath
from a8kit.disk.boot.handler import AUTORUN_NAME, OWN_EXECUTABLE
from a8kit.disk.volumes import Volume
from a8kit.files.file import IMAGE, File, SizeLimit, open_file
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.project import TURBO_VARIABLE, SettingOrigin, users_turbo
from a8kit.formats import Format

TURBO, ALTIRRA = "turbo", "altirra"
_LIMIT = SizeLimit(1 << 16, "an interpreter")
# From its table of statements, which its compiler and its run-time library don't have.
_TURBO_MARK = b"DPOK\xc5\x93MOV\xc5\x93-MOV\xc5"


class NoInterpreterError(ProgramError):
    """A program needs Turbo-BASIC XL, and no copy of that is to be found."""


def open_interpreter(spec: StrPath) -> File:
    """Open FILE, IMAGE:NAME, or an IMAGE that has Turbo-BASIC XL on it."""
    file = open_file(spec, IMAGE)
    if file.is_disk:
        if found := _turbo_on(file, file.as_volume()):
            return found
        advice = f"name a file, as in {file.name}:BASIC.COM"
        raise A8Error(f"Turbo-BASIC XL is not on it; {advice}", file.name)
    if len(file.data) > _LIMIT.size:
        raise A8Error(f"too large: the limit for {_LIMIT.noun} is {_LIMIT.size:,} bytes", file.name)
    if file.format is not Format.EXECUTABLE:
        advice = "for a ROM there are --basic-rom and --cartridge"
        raise A8Error(f"an interpreter must be an Atari executable; {advice}", file.name)
    return file


def is_turbo(interpreter: File) -> bool:
    return interpreter.format is Format.EXECUTABLE and _TURBO_MARK in interpreter.data


@lru_cache(maxsize=64)
def is_in_altirra_dialect(saved: bytes) -> bool:
    """Whether a tokenized file has words that are Altirra BASIC's, and not Atari BASIC's."""
    with suppress(A8Error):
        return read_program(saved).dialect.name == ALTIRRA
    return False


def load_for(
    interpreter: File | None, file: File, dialect: str | None, target: str | None
) -> ProgramFile:
    """Load a program in the dialect of the interpreter that is to run it.

    Under Turbo-BASIC XL, a listing that would pass for Atari BASIC is read as Turbo, unless
    `dialect` is given. There TIME, for example, is a keyword and not a variable.
    """
    program = load_program(file, dialect=dialect, target=target)
    is_plain_listing = program.reading.listing and program.reading.dialect is DEFAULT
    if is_plain_listing and not dialect and interpreter and is_turbo(interpreter):
        return load_program(file, dialect=TURBO, target=target)
    return program


def choose_interpreter(
    program: ProgramFile | None, named: File | None, with_disk: bool
) -> File | None:
    """The interpreter to run a program with. None means the machine's own BASIC.

    One that is `named` runs any program. Otherwise Turbo-BASIC XL is found for a program that needs
    it, or that comes `with_disk` from a disk where it would have run under Turbo.
    """
    if program and program.native:
        return None
    needs_turbo = program is not None and not program.reading.dialect.is_built_in
    if named:
        return _checked_turbo(named) if needs_turbo else named
    if program is None or not (needs_turbo or with_disk):
        return None
    beside = turbo_beside(program.file)
    if not needs_turbo:
        boots_it = beside and beside.member in (AUTORUN_NAME, OWN_EXECUTABLE)
        return beside if boots_it or (beside and _names_turbo_program(program)) else None
    if setting := users_turbo():
        return open_users_turbo(setting)
    if beside:
        return beside
    message = (
        f"this is a {program.program.dialect} program, and needs that interpreter to run: name "
        f"your copy with --interpreter or {TURBO_VARIABLE}, or compile it with --target native"
    )
    raise NoInterpreterError([Diagnostic(program.name, 0, 0, message, "dialect")])


def open_users_turbo(setting: SettingOrigin) -> File:
    """Open what `users_turbo` found. An error starts with where it was named."""
    try:
        return _checked_turbo(open_interpreter(setting.value or ""))
    except A8Error as error:
        raise A8Error(str(error), setting.origin) from error


def turbo_beside(file: File) -> File | None:
    """Turbo-BASIC XL, if it is on the disk that a file came from."""
    return _turbo_on(file, file.holder) if file.holder else None


def _turbo_on(host: File, volume: Volume) -> File | None:
    """Search a volume for Turbo-BASIC XL. A copy that the disk boots comes first."""
    for entry in sorted(volume.files(), key=lambda entry: entry.name != AUTORUN_NAME):
        if entry.is_a(Format.EXECUTABLE) and entry.size < _LIMIT.size:
            with suppress(A8Error):
                if is_turbo(found := host.read_member(volume, entry.name)):
                    return found
    return None


def _checked_turbo(interpreter: File) -> File:
    if not is_turbo(interpreter):
        raise A8Error("it is not Turbo-BASIC XL, which the program needs", interpreter.name)
    return interpreter


def _names_turbo_program(program: ProgramFile) -> bool:
    """Whether a program mentions a Turbo-BASIC XL program that is on the same disk.

    A menu or a loader for Turbo programs often uses only Atari BASIC's keywords itself.
    """
    volume = program.file.holder
    assert volume
    for entry in volume.files():
        if entry.is_a(Format.TOKENIZED) and f":{entry.name}".encode() in program.data:
            with suppress(A8Error):
                if read_program(volume.read(entry.name)).dialect.name == TURBO:
                    return True
    return False
