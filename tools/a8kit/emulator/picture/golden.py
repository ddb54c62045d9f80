"""Compares the screen with a file kept from a run that was known to be right."""

import difflib
import io
import os
from pathlib import Path

from a8kit.diagnostics import StrPath, printable
from a8kit.emulator.machine.machine import Machine
from a8kit.files.file import SizeLimit, open_host_file
from a8kit.files.outputs import write_output

_SIZE_LIMIT = 1 << 20


def update_golden(machine: Machine, path: StrPath) -> None:
    """Leave a file that still matches alone, so that only real changes show in git."""
    if golden_difference(machine, path) is None:
        return
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if _is_picture(path):
        from a8kit.emulator.picture.camera import save_picture

        save_picture(machine, path)
    else:
        write_output(path, f"{machine.screen.marked}\n".encode())


def golden_difference(machine: Machine, path: StrPath) -> str | None:
    name = os.fspath(path)
    if not os.path.exists(path):
        return f"there is no golden file {name} yet: write it with --atari-update"
    golden = open_host_file(path, SizeLimit(_SIZE_LIMIT, "a golden file")).data
    compare = _picture_difference if _is_picture(path) else _text_difference
    difference = compare(machine, golden)
    if difference is None:
        return None
    return f"the screen differs from {name} (accept it with --atari-update):\n{difference}"


def _is_picture(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".png"


def _text_difference(machine: Machine, golden: bytes) -> str | None:
    # Editors and git change line ends, trailing blanks and byte order marks as they please.
    text = golden.decode("utf-8-sig", errors="replace").rstrip()
    expected = [row.rstrip() for row in text.splitlines()]
    actual = machine.screen.marked.splitlines()
    if expected == actual:
        return None
    diff = difflib.unified_diff(expected, actual, "golden", "screen", lineterm="")
    return printable("\n".join(diff))


def _picture_difference(machine: Machine, golden: bytes) -> str | None:
    from PIL import Image, ImageChops

    from a8kit.emulator.picture.camera import take_picture

    actual = take_picture(machine).convert("RGB")
    try:
        with Image.open(io.BytesIO(golden), formats=["PNG"]) as file:
            if file.size != actual.size:
                return f"the file is {file.width} by {file.height}, not the size of a screenshot"
            expected = file.convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return "the file is not a whole PNG"
    box = ImageChops.difference(expected, actual).getbbox()
    return None if box is None else "pixels differ from ({}, {}) to ({}, {})".format(*box)
