"""The fixture's `Atari`, which also finds files beside its test, and uses the a8kit.toml files."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from a8kit.diagnostics import A8Error, StrPath
from a8kit.emulator.atari import Atari
from a8kit.emulator.spares import Spares
from a8kit.files.file import File, open_file
from a8kit.files.host import path_list
from a8kit.files.launch import Launch, Runnable
from a8kit.files.programs import ProgramFile
from a8kit.files.project import LAUNCH_KEYS, Project, find_program
from a8kit.files.settings import Options
from a8kit.files.spec import FileSpec

if TYPE_CHECKING:
    from a8kit.pytest_plugin.mutation import MutationPlugin


class AtariBesideTest(Atari):
    test_folder = Path()
    keeps_history = False
    """Whether the debugger follows each run from its start, to be able to go back in it."""
    mutation: "MutationPlugin | None" = None
    goldens_written: Sequence[Path] = ()

    def share_spares(self, spares: Spares) -> None:
        """Use these spare emulators, and leave them running for the next test."""
        self._spares = spares

    def __exit__(self, *_: object) -> None:
        self._switch_off()

    def run(self, program: Runnable | Launch | None = None, **arguments: Any) -> None:
        """Like `Atari.run`. With no program, run the `main` of the project that the test is in."""
        if program is None and (program := Project.of(self.test_folder).main) is None:
            raise A8Error("name a program to run, or give a main in an a8kit.toml")
        super().run(program, **arguments)

    def expect_golden(self, path: StrPath) -> None:
        golden = self.test_folder / path
        before = _stamp(golden)
        super().expect_golden(golden)
        if _stamp(golden) != before:
            self.goldens_written = (*self.goldens_written, golden)

    def finish_test(self) -> None:
        """Let the program start, if the test has not waited for it.

        A test that only calls `run` would otherwise pass without the program having started.
        """
        if self.is_on:
            self._started()

    def _switch_on(
        self,
        program: Runnable | Launch | None,
        files: Sequence[StrPath],
        drives: Sequence[StrPath],
        options: Options,
    ) -> None:
        files, drives = ([self._find(it) for it in path_list(paths)] for paths in (files, drives))
        if interpreter := options.get("interpreter"):
            options = options | {"interpreter": self._find(interpreter)}
        if cartridge := options.get("cartridge"):
            options = options | {"cartridge": self._find(cartridge)}
        if not isinstance(program, Launch):
            project, program = self._open(program)
            given = {**self._defaults, **options, "files": files, "drives": drives}
            # BASIC's prompt can't RUN machine code, and the debugger can't follow it.
            if program is None or self.keeps_history:
                project = project.interpreted()
            keys = project.keys_for(program) if isinstance(program, File) else LAUNCH_KEYS
            settled = project.settle(given, keys)
            files, drives = settled.pop("files"), settled.pop("drives")
            options = cast(Options, settled)
        if self.mutation and isinstance(program, File | ProgramFile):
            program = self.mutation.substitute(program)
        super()._switch_on(program, files, drives, options)
        if self.keeps_history:
            self.debug()
        if self.mutation:
            self.mutation.watch(self._running.machine)

    def _open(self, program: Runnable | None) -> tuple[Project, File | ProgramFile | None]:
        """Open a program, and find its project. With no program, that is the test's."""
        if isinstance(program, str | os.PathLike):
            project, path = find_program(self._find(program))
            return project, open_file(path or program)
        file = program.file if isinstance(program, ProgramFile) else program
        return Project.of(file or self.test_folder), program

    def _find(self, path: StrPath) -> StrPath:
        beside = FileSpec.parse_renamed(path, self.test_folder)
        return str(beside) if os.path.exists(beside.path) else path


def _stamp(path: Path) -> tuple[int, int] | None:
    """A file's inode and modification time, to detect its replacement. None if it is missing."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns
    return None
