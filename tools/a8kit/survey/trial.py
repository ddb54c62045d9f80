"""Starts one program or disk, leaves it alone for a while, and says how it fared."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from a8kit.basic.dialects import dialect_named
from a8kit.diagnostics import A8Error
from a8kit.disk import Disk
from a8kit.disk.containers.archive import Archive
from a8kit.emulator.atari import Atari
from a8kit.emulator.errors import BasicError, EmulatorError, JamError, RunError
from a8kit.files.building import SYSTEM_FILES
from a8kit.files.file import File
from a8kit.files.interpreter import TURBO
from a8kit.files.launch import Launch, prepare_launch
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.settings import Options
from a8kit.formats import PROGRAMS, word
from a8kit.survey.catalog import Item, Trial
from a8kit.survey.examine import UNKNOWN_DIALECT, open_named

_FILE_NAME = re.compile(rb"D1?:([A-Z0-9]{1,8}(?:\.[A-Z0-9]{1,3})?)")
_POLL_FRAMES = 30
"""The extra frames for which a program that has not ended is watched for a wait for input."""


class TrialPlan(NamedTuple):
    frames: int
    options: Options
    wants_picture: bool


def try_out(plan: TrialPlan, item: Item) -> Trial:
    try:
        file = open_named(item.name)
        is_disk = item.type == "disk"
        launch = _for_disk(file, plan) if is_disk else launch_program(file, item, plan.options)
        with Atari() as atari:
            atari.run(launch)
            run = _watch(atari, plan.frames)
            if launch.main and launch.main.native and not run.reason:
                run = run._replace(reason="compiled to machine code")
            return run._replace(picture=_picture(atari)) if plan.wants_picture else run
    except A8Error as error:
        return Trial("crashed" if isinstance(error, EmulatorError) else "not started", error.reason)


def _for_disk(file: File, plan: TrialPlan) -> Launch:
    """Prepare to boot a disk.

    BASIC is on only for a disk that has a program. Machine code often wants the RAM under it.
    """
    disk = file.as_disk()
    if not word(disk.image.read(1), 2):
        raise A8Error("it has no boot code")
    has_basic = disk.has_file_system and any(it.is_a(*PROGRAMS) for it in disk.files())
    return prepare_launch(file, options=plan.options | {"basic": has_basic})


def launch_program(file: File, item: Item, options: Options) -> Launch:
    """Prepare to run a program.

    A program on a disk gets the files that `--with-disk` would give it.

    A folder, an archive or a tape may hold any number of unrelated programs, so from one of those
    it gets only the files that it mentions.
    """
    if item.damage:
        raise A8Error("it can't be read" if item.format == UNKNOWN_DIALECT else "it is damaged")
    dialect, is_on_disk = dialect_named(item.format), isinstance(file.holder, Disk)
    if dialect.name != TURBO and not dialect.is_built_in:
        raise A8Error(f"it needs {item.format}")
    program = load_program(
        file, dialect=TURBO if dialect.name == TURBO and item.form == "listing" else None
    )
    mentioned = [] if is_on_disk else list(_mentioned_files(program))
    return prepare_launch(program, mentioned, options=options | {"with_disk": is_on_disk})


def _mentioned_files(program: ProgramFile) -> Iterator[File]:
    names = {found.decode() for found in _FILE_NAME.findall(program.data)}.difference(SYSTEM_FILES)
    for neighbour in sorted(_neighbours(program.file)) if names else ():
        if re.split("[/:]", neighbour)[-1].upper() in names:
            # A damaged file is left out, and the program fails only if it needs that one.
            with suppress(A8Error):
                yield open_named(neighbour)


def _neighbours(file: File) -> list[str]:
    """The names of the files in the same folder, on the host or in a tape or an archive."""
    if file.holder is None:
        return [str(path) for path in file.path.parent.iterdir() if path.is_file()]
    volume, folder = file.holder, PurePosixPath(file.member).parent
    # Describing an archive's files would unpack them all.
    names = volume.names if isinstance(volume, Archive) else [it.name for it in volume.files()]
    return [f"{volume.name}:{name}" for name in names if PurePosixPath(name).parent == folder]


def _watch(atari: Atari, frames: int) -> Trial:
    try:
        if _comes_true(atari.wait_for_prompt, frames):
            return Trial("ended")
        # That wait fails on a timeout and on a failed boot. This one raises only on a failed boot.
        atari.wait(1)
        return Trial("waiting" if _comes_true(atari.wait_for_input, _POLL_FRAMES) else "running")
    except BasicError as error:
        return Trial("error", error.reason, error.number, error.line)
    except JamError as error:
        return Trial("crashed", error.reason, line=error.line)
    except RunError as error:
        return Trial("not started", error.reason.partition(". ")[0])


def _comes_true(wait: Callable[..., None], frames: int) -> bool:
    try:
        wait(timeout=frames)
    except BasicError:
        raise
    except RunError:
        return False
    return True


def _picture(atari: Atari) -> bytes | None:
    # A picture that can't be taken must not cost the result.
    with TemporaryDirectory(prefix="a8kit-") as folder, suppress(A8Error):
        atari.screenshot(path := Path(folder, "screen.png"))
        return path.read_bytes()
    return None
