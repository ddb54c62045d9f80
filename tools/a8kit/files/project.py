"""`Project`: what a program's a8kit.toml and the user's own say, and how options override that."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from a8kit.basic.read import NATIVE
from a8kit.diagnostics import StrPath
from a8kit.files.configuration import (
    FILE_NAME,
    KEYS,
    Configuration,
    ConfiguredValue,
    find_project_file,
    is_in_project,
    read_configuration,
    read_user_configuration,
)
from a8kit.files.file import File, open_file
from a8kit.files.host import path_list
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.settings import OS_SIZES, Settings
from a8kit.files.spec import FileSpec
from a8kit.formats import Format

TURBO_VARIABLE = "A8KIT_TURBO"
MACHINE_KEYS = ("machine", "video", "os_rom", "basic_rom")
PROGRAM_KEYS = ("files", "target", "interpreter")
"""The keys that mean nothing to a disk image or to machine code."""
LAUNCH_KEYS = (*MACHINE_KEYS, *PROGRAM_KEYS, "drives")
_ROMS = ("os_rom", "basic_rom")
_REPLACEABLE_PATHS = (*_ROMS, "interpreter")


class SettingOrigin(NamedTuple):
    """A setting that is in force, and where it came from."""

    name: str
    value: str | None
    origin: str


@dataclass(frozen=True)
class Project:
    """The settings for the programs in a folder. With no a8kit.toml there, only the user's own.

    A path is checked when it is asked for, so a missing ROM stops only what needs the ROM.
    """

    file: str | None = None
    own: Configuration = field(default_factory=dict)

    @classmethod
    def of(cls, program: StrPath | File = "") -> Self:
        """The project at or above a program or a folder, by default the current one."""
        start = program.path if isinstance(program, File) else FileSpec.parse_renamed(program).path
        file = find_project_file(start)
        return cls(file, read_configuration(file)) if file else cls()

    @cached_property
    def _users(self) -> Configuration:
        return read_user_configuration()

    @property
    def main(self) -> str | None:
        return self._path("main", self.own["main"][0]) if "main" in self.own else None

    @property
    def target(self) -> str | None:
        return self.own["target"][0].text if "target" in self.own else None

    @property
    def basic_target(self) -> str | None:
        """The target for a command that writes BASIC, and so has no use for machine code."""
        return None if self.target == NATIVE else self.target

    def interpreted(self) -> Self:
        """The project without a native target, for the debugger, which needs an interpreter."""
        own = {key: it for key, it in self.own.items() if key != "target" or self.basic_target}
        return replace(self, own=own)

    def interpreter(self, given: str | None = None) -> str | None:
        """The interpreter that an option gives, or else the project's."""
        settled = self.settle({} if given is None else {"interpreter": given}, ["interpreter"])
        return settled.get("interpreter")

    def keys_for(self, program: StrPath | File) -> list[str]:
        """The keys that apply to a run. A disk or an executable has its own files."""
        path = program.path if isinstance(program, File) else FileSpec.parse(program).path
        # Looking into a pipe would use it up.
        if self.own.keys() & PROGRAM_KEYS and os.path.isfile(path):
            file = open_file(program)
            is_built = file.is_disk or file.format in (Format.EXECUTABLE, Format.CARTRIDGE)
            if is_built and not self._is_main(file):
                return [key for key in LAUNCH_KEYS if key not in PROGRAM_KEYS]
        return list(LAUNCH_KEYS)

    def settle(self, given: Mapping[str, Any], keys: Iterable[str] = LAUNCH_KEYS) -> dict[str, Any]:
        """Add the values of `keys` to keyword arguments for `Atari.run`, where those lack them.

        The given `files` join the project's. An empty path stands for no ROM or interpreter.
        """
        settled = dict(given)
        for key in keys:
            if key == "files":
                files = path_list(given.get(key, ()))
                settled[key] = [*self.files(replaced_by=files), *files]
            elif key == "drives":
                named = (self._path(key, it) for it in self.own.get(key, ()))
                settled[key] = given.get(key) or list(named)
            elif key not in given and (value := self._value(key, given)):
                settled[key] = value.text and self._text(key, value)
        return settled | {key: None for key in _REPLACEABLE_PATHS if settled.get(key) == ""}

    def files(self, replaced_by: Iterable[StrPath] = ()) -> list[str]:
        """The project's files, but for those whose names on the disk others are to take."""
        taken = {FileSpec.parse_renamed(it).name_on_disk for it in replaced_by}
        values = self.own.get("files", ())
        kept = (it for it in values if self._spec("files", it).name_on_disk not in taken)
        return [self._path("files", it) for it in kept]

    def origins(self, given: Mapping[str, Any]) -> Iterator[SettingOrigin]:
        """Each setting, with the option or the line that it came from. Their paths are checked."""
        for key in KEYS:
            value = self._value(key, given)
            if key in given:
                yield SettingOrigin(key, given[key] or None, f"--{key.replace('_', '-')}")
            elif key in ("files", "drives"):
                for it in self.own.get(key, ()):
                    yield SettingOrigin(key, self._path(key, it), it.place)
            elif value:
                yield SettingOrigin(
                    key, self._text(key, value) if value.text else None, value.place
                )
            elif key in MACHINE_KEYS:
                yield SettingOrigin(key, Settings._field_defaults[key], "default")
            elif key == "interpreter" and (turbo := users_turbo()):
                yield turbo

    def _value(self, key: str, given: Mapping[str, Any]) -> ConfiguredValue | None:
        if found := self.own.get(key):
            return found[0]
        # The user's interpreter is only for the programs that need it: see `users_turbo`.
        if key not in MACHINE_KEYS or key not in self._users:
            return None
        value = self._users[key][0]
        is_unsuited = key == "os_rom" and value.text and self._is_another_models(value, given)
        return None if is_unsuited else value

    def _is_another_models(self, rom: ConfiguredValue, given: Mapping[str, Any]) -> bool:
        """Whether the user's OS is an XL's and this run is on an 800, or the reverse."""
        if "os_rom" in given:
            return False
        machine = self.settle(given, ["machine"]).get("machine", Settings().machine)
        size = os.path.getsize(_existing(rom, _beside(rom)))
        return size in OS_SIZES.values() and size != OS_SIZES.get(machine, size)

    def _text(self, key: str, value: ConfiguredValue) -> str:
        if key in _ROMS:
            # A ROM goes on no disk, so it may lie anywhere.
            return _existing(value, _beside(value))
        return self._path(key, value) if key in ("main", "interpreter") else value.text

    def _is_main(self, file: File) -> bool:
        main = FileSpec.parse(self.main or "")
        return (
            os.path.isfile(main.path)
            and file.path.samefile(main.path)
            and (main.member or "").upper() == file.member.upper()
        )

    def _spec(self, key: str, value: ConfiguredValue) -> FileSpec:
        folder = os.path.dirname(value.span.file)
        self._require_inside(value, _beside(value))
        self._require_inside(value, os.path.join(folder, value.text.partition("=")[2]))
        return (FileSpec.parse_renamed if key == "files" else FileSpec.parse)(value.text, folder)

    def _path(self, key: str, value: ConfiguredValue) -> str:
        """Spell a file of the project's as it would be typed in the current folder."""
        spec = self._spec(key, value)
        # What counts is how that spelling will be read, since a file may be called NAME=PATH.
        for each in (spec, FileSpec.parse_renamed(str(spec))):
            self._require_inside(value, each.path)
        _existing(value, spec.path)
        return str(spec)

    def _require_inside(self, value: ConfiguredValue, path: str) -> None:
        if not is_in_project(path, value.span.file):
            raise value.error(
                f"{value.text} leads out of the project's folder, and nothing from outside may go "
                "on its disks: copy it in, or name it with an option"
            )


def find_program(named: StrPath | None) -> tuple[Project, str | None]:
    """Find a program's project. With no name, a folder or an a8kit.toml, the program is its `main`.

    The program is None only if nothing was named, and no project here has a `main`.
    """
    project = Project.of(named or "")
    if named is None:
        return project, project.main
    is_project = os.path.isdir(named) or Path(named).name == FILE_NAME
    return project, (project.main if is_project and os.path.exists(named) else None) or str(named)


def load_for_project(program: StrPath | File) -> ProgramFile:
    """Load a program as a run would: compiled to its project's target."""
    return load_program(program, target=Project.of(program).target)


def users_turbo() -> SettingOrigin | None:
    """The user's Turbo-BASIC XL, from the environment or else from their own a8kit.toml."""
    if path := os.environ.get(TURBO_VARIABLE):
        return SettingOrigin("interpreter", path, TURBO_VARIABLE)
    for value in read_user_configuration().get("interpreter", ()):
        if value.text:
            return SettingOrigin("interpreter", _beside(value), value.place)
    return None


def _beside(value: ConfiguredValue) -> str:
    return os.path.join(os.path.dirname(value.span.file), os.path.expanduser(value.text))


def _existing(value: ConfiguredValue, path: str) -> str:
    if not os.path.isfile(path):
        problem = "is not a file" if os.path.exists(path) or not path else "does not exist"
        raise value.error(f"{path or 'this'} {problem}")
    return path
