"""Names and folders for the files of a coverage report."""

import os
import re
from collections.abc import Iterable

from a8kit.coverage.counts import ProgramCoverage

_LONGEST_STEM = 100


def file_stems(programs: Iterable[ProgramCoverage]) -> dict[str, str]:
    """A safe and different file name for each program, whatever it is called on its disk."""
    stems: dict[str, str] = {}
    taken = {"index"}
    for program in programs:
        # A name on a disk may hold slashes, so the host file's name is found first.
        name = program.name.removeprefix(os.path.dirname(program.source.path))
        stem = plain = re.sub(r"[^\w.]+", "-", name, flags=re.ASCII).strip("-.")[-_LONGEST_STEM:]
        copies = 1
        while not stem or stem.lower() in taken:
            copies += 1
            stem = f"{plain or 'program'}-{copies}"
        taken.add(stem.lower())
        stems[program.name] = stem
    return stems


def shown_name(name: str, start: str) -> str:
    """A program's path relative to the folder `start`, or unchanged if it is outside it."""
    relative = os.path.relpath(name, start)
    return name if relative.startswith("..") else relative
