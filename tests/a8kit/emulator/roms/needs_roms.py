"""The project ships none of the code in Atari's ROMs. `make test-roms` runs this, with them."""

from pathlib import Path

import a8kit
from support.roms import roms_of

# Shorter runs are idioms, such as a 16-bit increment, or two calls of the math pack.
SHORTEST_RUN = 12

FACTS = {
    "the rows of each graphics mode": "18180c1830306060c0c0c0c0180cc0c0",
    "the columns of each mode, modulo 256": "281414285050a0a0405050502828a0a0",
    "log2 of a fifth of the bytes in each mode's row": "03020201010202030303030303030203",
    "log2 of the pixels in each mode's byte": "00000002030203020301010100000302",
    "the masks of pixels of 8, 4, 2 and 1 bits": "fff00fc0300c038040201008040201",
    "ln(10)/2, 0.9999999999, log10(e) and 1": "4001151292553f99999999993f4342944819400100000000",
    "the square root of 10, and 0.5": "4003162277663f5000000000",
    "0.9999999999 and pi/4": "3f99999999993f7853981634",
}


def runs_in(data):
    runs = (data[at : at + SHORTEST_RUN] for at in range(len(data) - SHORTEST_RUN + 1))
    return {run for run in runs if len(set(run)) > 2}  # The others are padding.


def test_our_6502_code_shares_only_facts_with_the_roms(pytestconfig):
    theirs = set().union(
        *(runs_in(Path(rom).read_bytes()) for rom in roms_of(pytestconfig).values())
    )
    facts = set().union(*(runs_in(bytes.fromhex(it)) for it in FACTS.values()))
    binaries = Path(a8kit.__file__).parent.rglob("*.bin")
    shared = {file.name: runs_in(file.read_bytes()) & theirs for file in binaries}
    assert shared["patches.bin"] & facts, "these are not Atari's ROMs"
    assert [(name, run.hex()) for name, runs in shared.items() for run in runs - facts] == []
