"""Loads a BASIC program from a file, whatever its form."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from a8kit.basic.dialects import DEFAULT
from a8kit.basic.listing.spellings import Escapes
from a8kit.basic.program import Program
from a8kit.basic.read import NATIVE, ReadOptions, read_any
from a8kit.basic.reading import Reading
from a8kit.diagnostics import A8Error, Diagnostic, StrPath
from a8kit.files.configuration import find_project_file, is_in_project
from a8kit.files.file import PROGRAM, File, open_file, open_host_file
from a8kit.native.program import Flavour, NativeProgram


@dataclass(frozen=True)
class ProgramFile:
    """A program, and the file that it came from."""

    file: File = field(compare=False)
    reading: Reading
    """The parsed program, which `check`, `renumber` and `cross_reference` take."""
    data: bytes = field(repr=False)
    """The SAVE file or the executable to put on a disk. A tokenized file's bytes are its own."""
    native: NativeProgram | None = None
    """The machine code that it has been compiled to, if any."""

    def compiled(self, flavour: Flavour = Flavour()) -> "ProgramFile":  # noqa: B008
        """A copy that runs as machine code."""
        native = _remembered_native(_ByIdentity(self.reading), flavour)
        return ProgramFile(self.file, self.reading, native.executable, native)

    def companion(self, file: File) -> "ProgramFile":
        """Load a program for this one to RUN. It is compiled if this one is."""
        if self.native:
            is_turbo = self.reading.dialect is not DEFAULT
            other = load_program(
                file, dialect=self.reading.dialect.name if is_turbo else None, target=NATIVE
            )
            if other.reading.dialect is not self.reading.dialect:
                advice = "compile them both with --dialect turbo"
                raise A8Error(
                    f"it is in Turbo-BASIC XL, and {self.name} is not: {advice}", file.name
                )
            return other.compiled(self.native.flavour)
        return load_program(file, target=self.reading.dialect.name if self.is_compiled else None)

    @property
    def is_compiled(self) -> bool:
        """Whether it runs as machine code, or in another BASIC than the one it was written in."""
        written = self.reading.uncompiled
        return bool(self.native or (written and written.dialect is not self.reading.dialect))

    def with_reading(self, reading: Reading) -> "ProgramFile":
        """A copy that holds a transformed program, such as a minified one.

        It keeps the same `file`, so `Atari` runs it as it would the original.
        """
        copy = ProgramFile(self.file, reading, reading.save_file())
        return copy.compiled(self.native.flavour) if self.native else copy

    @property
    def path(self) -> Path:
        """The host file: the program itself, or the disk image that holds it."""
        return self.file.path

    @property
    def name(self) -> str:
        """What the user called it, for messages."""
        return self.reading.name

    @property
    def program(self) -> Program:
        return self.reading.program

    @property
    def source_lines(self) -> dict[int, int]:
        """From each line number to its line in the file, or in the listing of a tokenized file."""
        return self.reading.source_lines

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.reading.warnings

    @property
    def inputs(self) -> list[StrPath]:
        """The program's file and those that it includes, none of which an output may replace."""
        return [self.file.path, *self.reading.included]


def load_program(
    spec: StrPath | File,
    *,
    encoding: str | None = None,
    escapes: Escapes | None = None,
    keep_errors: bool = False,
    salvage: bool = False,
    dialect: str | None = None,
    target: str | None = None,
) -> ProgramFile:
    """Read a listing in any form, a source, a tokenized file, or IMAGE.ATR:NAME.

    The options are those of `a8kit.basic.tokenize`. A program that is damaged, or whose dialect
    can only be listed, is an error unless `salvage` is set. `target` is the BASIC to compile it to.
    """
    file = open_file(spec).as_program()
    options = ReadOptions(encoding, escapes, keep_errors, dialect, target)
    reading = read_file(file, options)
    reading.require_no_errors()
    if not salvage:
        reading.require_whole()
    is_as_stored = not reading.listing and not reading.is_transformed
    program = ProgramFile(file, reading, file.data if is_as_stored else reading.save_file())
    return program.compiled() if target == NATIVE else program


def read_file(file: File, options: ReadOptions) -> Reading:
    """Read all that can be read of a program. A listing's mistakes are in `Reading.errors`."""
    reading = _remembered_reading(file.data, file.name, options)
    if not all(_still_holds(file, path, data) for path, data in reading.included.items()):
        _remembered_reading.cache_clear()
        reading = _remembered_reading(file.data, file.name, options)
    return reading


def read_included(path: str) -> bytes:
    """The bytes of a file that a source includes."""
    # Reading a pipe or a terminal might never end.
    if Path(path).exists() and not Path(path).is_file():
        raise A8Error("cannot read it: it is not a file", path)
    return open_host_file(path, PROGRAM._replace(noun="an included file")).data


def require_includable(main: str, path: str) -> None:
    """Refuse to let a project's source include a file from outside the project's folder."""
    if (project := find_project_file(main)) and not is_in_project(path, project):
        raise A8Error(f"it is outside the folder of {project}: copy it in", path)


def _read_included_by(main: str, path: str) -> bytes:
    require_includable(main, path)
    return read_included(path)


@lru_cache(maxsize=8)
def _remembered_reading(data: bytes, name: str, options: ReadOptions) -> Reading:
    """Read a program through a cache, since each test of a suite loads the same one."""
    return read_any(data, name, options, partial(_read_included_by, name))


@dataclass(frozen=True, eq=False)
class _ByIdentity:
    reading: Reading

    def __hash__(self) -> int:
        return id(self.reading)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.reading is self.reading


@lru_cache(maxsize=8)
def _remembered_native(key: _ByIdentity, flavour: Flavour) -> NativeProgram:
    from a8kit.native.compiling import compile_native

    return compile_native(key.reading, flavour)


def _still_holds(main: File, path: str, data: bytes) -> bool:
    try:
        return _read_included_by(main.name, path) == data
    except A8Error:
        return False
