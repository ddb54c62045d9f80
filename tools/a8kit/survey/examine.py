"""Finds a collection's files, and says what each is and holds, without running anything."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from a8kit import basic
from a8kit.basic import Diagnostic, ProgramError
from a8kit.basic.analysis.misread_functions import MisreadFunctions
from a8kit.basic.read import ReadOptions
from a8kit.basic.reading import Reading
from a8kit.basic.source.detection import has_directive, has_keywords
from a8kit.diagnostics import A8Error, Warn, file_warning
from a8kit.disk import DamagedFileError, Disk, DiskError, DiskFile
from a8kit.disk.containers.archive import Archive
from a8kit.disk.image import ARCHIVE_LIMIT
from a8kit.files.file import File, SizeLimit, format_of, open_host_file
from a8kit.files.interpreter import TURBO
from a8kit.files.programs import read_file
from a8kit.formats import PROGRAMS, VOLUMES, Format
from a8kit.survey.catalog import Item
from a8kit.text import decode_start

_LIMIT = SizeLimit(ARCHIVE_LIMIT, "a file to survey")

UNKNOWN_DIALECT = "unknown BASIC"

_MESSAGES_KEPT, _SAMPLE_SIZE = 100, 4096


def walk(paths: Iterable[str], warn: Warn) -> Iterator[str]:
    """The ordinary files in and under `paths`, but for hidden ones and those in linked folders."""

    def cannot_list(error: OSError) -> None:
        warn(file_warning(error.filename, f"cannot read the folder: {error.strerror}"))

    for path in paths:
        if Path(path).is_file():
            yield path
            continue
        if not Path(path).is_dir():
            raise A8Error("there is no such folder or file", path)
        for folder, folders, names in os.walk(path, onerror=cannot_list):
            folders[:] = [name for name in folders if not name.startswith(".")]
            found = (os.path.join(folder, name) for name in names if not name.startswith("."))
            # Reading a pipe or a device might never end.
            yield from filter(os.path.isfile, found)


@lru_cache(maxsize=4)
def open_named(name: str) -> File:
    """Open a host file, or a file inside volumes, by its full name.

    Jobs come in the order of their names, so the last few volumes are cached.
    """
    if os.path.isfile(name):
        return open_host_file(name, _LIMIT)
    # No name that a volume gives out has a colon in it.
    holder, _, member = name.rpartition(":")
    outer = open_named(holder)
    return outer.read_member(outer.volume, member)


class Examined(NamedTuple):
    items: list[Item]
    other_files: int = 0
    inner_files: tuple[str, ...] = ()
    """An archive's files. Each is a job of its own, since it may be a disk."""


def examine(name: str) -> Examined:
    try:
        # Most host files are neither images nor programs, and need not be read whole.
        if os.path.isfile(name) and format_of(name) not in (*VOLUMES, *PROGRAMS, Format.TEXT):
            return Examined([], other_files=1)
        file = open_named(name)
        if file.format in VOLUMES:
            return _examine_volume(file)
    except A8Error as error:
        return Examined([unreadable(name, error.reason)])
    program = _examine_program(file)
    return Examined([program] if program else [], other_files=program is None)


def unreadable(name: str, reason: str) -> Item:
    return Item(name, "unreadable", "unreadable", damage=(reason,))


def _examine_volume(file: File) -> Examined:
    name, volume, size = file.name, file.volume, len(file.data)
    if isinstance(volume, Archive):
        item = Item(name, "archive", "ZIP archive", "ZIP", size, _digest(file.data))
        return Examined([item], inner_files=tuple(f"{name}:{it}" for it in volume.names))
    if isinstance(volume, Disk):
        item = _disk_item(volume)._replace(size=size)
        if not volume.has_file_system:
            return Examined([item])
    else:
        damage = tuple(entry.damage for entry in volume.files() if entry.damage)
        item = Item(name, "tape", "tape", "CAS", size, _digest(file.data), damage)
        item = item._replace(findings=tuple(volume.warnings))
    held = [entry for entry in volume.files() if not entry.is_directory]
    programs = list(_programs_on(file, held))
    return Examined([item, *programs], other_files=len(held) - len(programs))


def _disk_item(disk: Disk) -> Item:
    findings = disk.check() if disk.has_file_system or disk.warnings else []
    return Item(
        disk.name,
        "disk",
        disk.format,
        disk.container,
        digest=_digest(disk.to_atr()),
        damage=_some([str(it) for it in findings if not it.harmless]),
        findings=_some([str(it) for it in findings if it.harmless]),
    )


def _programs_on(image: File, held: list[DiskFile]) -> Iterator[Item]:
    for entry in held:
        try:
            file = image.read_member(image.volume, entry.name)
        except DamagedFileError as error:
            file = File(f"{image.name}:{entry.name}", image.path, error.salvaged)
        except DiskError:
            continue
        if program := _examine_program(file):
            yield program._replace(damage=(*filter(None, [entry.damage]), *program.damage))


def _examine_program(file: File) -> Item | None:
    """Read and check a file as a BASIC program. Return its item, or None if it is not BASIC."""
    start = decode_start(file.data[:_SAMPLE_SIZE]) if file.format is Format.TEXT else None
    if not (file.format in PROGRAMS or (start and has_keywords(start))):
        return None
    form = {Format.TOKENIZED: "tokenized", Format.LISTING: "listing"}.get(file.format, "source")
    item = Item(file.name, "program", UNKNOWN_DIALECT, form, len(file.data), _digest(file.data))
    try:
        reading = read_file(file, ReadOptions())
    except ProgramError as error:
        # Other languages fail too, and so does a manual that quotes a source.
        first = error.diagnostics[0]
        is_source = start and has_directive(start) and (first.line, first.rule) != (1, "syntax")
        return (
            item._replace(damage=_messages(error.diagnostics)) if is_source or not start else None
        )
    if reading.is_transformed:
        item = item._replace(form="source")
    elif start:
        return None
    return _with_findings(item, _as_turbo(file) or reading if reading.errors else reading)


def _as_turbo(file: File) -> Reading | None:
    """Read a listing that only Turbo-BASIC XL's looser rules accept, such as INPUT's prompt."""
    reading = read_file(file, ReadOptions(dialect=TURBO))
    return None if reading.errors else reading


def _with_findings(item: Item, reading: Reading) -> Item | None:
    if reading.errors and len(reading.program.lines) < len({it.line for it in reading.errors}) / 2:
        # Tables and other languages have numbered lines too.
        return None
    if verdicts := [error for error in reading.errors if error.rule == "dialect"]:
        # Each of its syntax errors says only that it isn't the BASIC that it was read as.
        return item._replace(damage=_messages(verdicts))
    if reading.listing and (misread := MisreadFunctions(reading)).foreign_basic:
        return item._replace(damage=_messages(misread.warnings()))
    item = item._replace(format=reading.program.dialect)
    if reading.is_damaged:
        return item._replace(damage=_messages(reading.warnings))
    found = [] if reading.dialect.is_list_only else basic.check(reading, warnings=True)
    item = item._replace(findings=_messages(it for it in found if it not in reading.errors))
    if reading.errors:
        return item._replace(damage=_messages(reading.errors))
    return item._replace(digest=_listing_digest(reading.program))


def _listing_digest(program: basic.Program) -> str:
    return _digest(program.dialect.encode() + basic.list_atascii(program))


def _messages(diagnostics: Iterable[Diagnostic]) -> tuple[str, ...]:
    return _some(list(map(_message, diagnostics)))


def _message(diagnostic: Diagnostic) -> str:
    place = f"{diagnostic.line}:{diagnostic.column}: " if diagnostic.line else ""
    severity = "warning: " if diagnostic.severity == "warning" else ""
    return f"{place}{severity}{diagnostic.message} [{diagnostic.rule}]"


def _some(messages: list[str]) -> tuple[str, ...]:
    left_out = len(messages[_MESSAGES_KEPT:])
    return (*messages[:_MESSAGES_KEPT], *([f"and {left_out:,} more"] if left_out else []))


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()
