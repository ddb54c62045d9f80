"""The assembled probe: its bytes, and the addresses of its labels."""

from pathlib import Path

_HERE = Path(__file__).parent

LABELS = {
    name[1:]: int(address, 16)
    for _, address, name in map(str.split, (_HERE / "probe.lbl").read_text().splitlines())
}
"""The address of each label in the probe's source."""

IMAGE_START = 0xD020
IMAGE = (_HERE / "probe.bin").read_bytes()

VARIABLES = range(0xD600, 0xD800)
"""The addresses of the probe's log and state, which are RAM. A real machine has nothing there."""

RND_STATE = slice(LABELS["seed"], LABELS["seed"] + 4)

TRACE_TABLE = range(LABELS["slot_line_low"], LABELS["__OUTPUT_LOAD__"])
"""The addresses of the trace table, which are RAM only while statements are traced."""


# Around the registers that the driver forces.
_UNDER_POKEY = [range(0xD200, 0xD209), range(0xD210, 0xD220)]


def free_room() -> list[range]:
    """Where stubs can go: in two small gaps, and after the code in each of its two areas."""
    return _UNDER_POKEY + [
        range(LABELS[f"__{area}_LAST__"], LABELS[f"__{area}_START__"] + LABELS[f"__{area}_SIZE__"])
        for area in ("LOW", "HIGH")
    ]
