"""What hover says of an address, against the equates that come with the assembler."""

import subprocess

from a8kit.basic.source.addresses import ADDRESSES, STANDARD_NAMES
from a8kit.editor.language_server.reference import describe_address

# cc65 lacks these or spells them otherwise. MEMTOP is BASIC's, and cc65 has the OS's.
NOT_IN_CC65 = {(9, "BOOT"), (144, "MEMTOP"), (251, "RADFLG")}
# It gives PTRIG6 the address of PTRIG5, by mistake.
NOT_IN_CC65 |= {(642, "PTRIG6")}
NOT_IN_CC65 |= {(0x340 + 16 * number, f"IOCB{number}") for number in range(8)}


def test_every_name_has_the_address_that_cc65_gives_it(tmp_path):
    names = {(address, entry.name) for address, entry in ADDRESSES.items() if entry.name}
    names |= {(address, name) for name, address in STANDARD_NAMES.items()}
    assert {(764, "CH"), (53264, "TRIG0"), (633, "STICK1")} < names
    checks = [f'.assert {name} = {at}, error, "{name}"' for at, name in names - NOT_IN_CC65]
    (tmp_path / "names.s").write_text("\n".join(['.include "atari.inc"', *checks]))
    result = subprocess.run(["ca65", "names.s"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_an_address_inside_a_table():
    assert describe_address(561).startswith("561 ($0231) is **SDLSTL+1**")
    assert "ICAX1" in describe_address(842)
    assert describe_address(1540).startswith("1540 ($0604) is in page 6")
    assert describe_address(30000) is None
