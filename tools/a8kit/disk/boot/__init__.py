"""What makes a disk boot.

`handler` is our own boot record and D: handler. `dos` looks after the boot record of another
maker's DOS, and `launcher` has such a DOS run a BASIC program. `autorun` tries an
AUTORUN.SYS, `standalone` makes an executable of a BASIC program, and `loader` boots an executable.
`ram_disk` lets an executable carry files.
`startup` keeps a disk starting as it did, while its files are changed.
"""

from pathlib import Path


def assembled(name: str) -> bytes:
    """The bytes of one of the 6502 programs whose source is in disk/."""
    return Path(__file__).with_name(f"{name}.bin").read_bytes()
