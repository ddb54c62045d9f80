"""The well-known addresses of the OS, BASIC and the chips, with their standard names."""

import re
from importlib.resources import files
from typing import NamedTuple

# Each of these is the first of a row of like bytes, whose names count up.
_NUMBERED = ("PADDL0", "STICK0", "PTRIG0", "STRIG0", "COLPM0", "COLPF0")
_OTHER_NAME = re.compile(r"\(([A-Z]\w+)\)")


class Address(NamedTuple):
    name: str | None
    size: int
    meaning: str


def _read_table() -> dict[int, Address]:
    rows = (files(__package__) / "addresses.txt").read_text(encoding="utf-8").splitlines()
    cells = (row.split(" | ") for row in rows if row and not row.startswith(";"))
    return {
        int(start): Address(None if name == "-" else name, int(size), meaning)
        for start, name, size, meaning in cells
    }


def _standard_names() -> dict[str, int]:
    names: dict[str, int] = {}
    # MEMTOP comes twice, and the OS's is the later.
    for address, (name, size, meaning) in ADDRESSES.items():
        names |= dict.fromkeys(_OTHER_NAME.findall(meaning), address)
        if name and name in _NUMBERED:
            names |= {f"{name[:-1]}{number}": address + number for number in range(size)}
        elif name:
            names[name] = address
    return names


ADDRESSES = _read_table()
STANDARD_NAMES = _standard_names()
"""The address that a source gets for @NAME, unless it defines that name itself."""
