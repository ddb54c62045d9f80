"""The choices that make up an emulated machine."""

from typing import Any, Literal, NamedTuple, TypedDict

from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.file import CARTRIDGE, open_file
from a8kit.files.roms import Rom, as_cartridge, open_rom

MACHINES = ("xl", "xe", "800")
PACES = ("fast", "original")
TARGETS = ("atari", "turbo", "native")
VIDEO_SYSTEMS = ("ntsc", "pal")


OS_SIZES = {"xl": 0x4000, "xe": 0x4000, "800": 0x2800}
BASIC_SIZE = 0x2000


class Options(TypedDict, total=False):
    """The keyword arguments of `Atari`, `Atari.run`, `Atari.boot` and `play`."""

    machine: Literal["xl", "xe", "800"]
    video: Literal["ntsc", "pal"]
    seed: int
    os_rom: StrPath | None
    basic_rom: StrPath | None
    basic: bool
    sio_patch: bool
    write_protect: bool
    hardware_rnd: bool
    collisions: bool
    interpreter: StrPath | None
    cartridge: StrPath | None
    with_disk: bool
    dialect: str | None
    target: str | None
    pace: Literal["fast", "original"]


class Settings(NamedTuple):
    """The machine that `Options` ask for, with the defaults filled in and the ROMs read."""

    machine: str = "xl"
    video: str = "ntsc"
    seed: int = 0
    os_rom: Rom | None = None
    basic_rom: Rom | None = None
    basic: bool = True
    sio_patch: bool = True
    write_protect: bool = False
    hardware_rnd: bool = False
    collisions: bool = True
    cartridge: Rom | None = None
    pace: str = "fast"
    altirra_results: bool = False
    """Whether the free ROMs keep Altirra BASIC's words and results, and not Atari BASIC's."""

    @classmethod
    def of(cls, options: Options) -> "Settings":
        """Check the options, and read the ROMs that they name."""
        check_options(options)
        chosen: dict[str, Any] = {name: it for name, it in options.items() if name in cls._fields}
        machine = options.get("machine", "xl")
        if (path := options.get("os_rom")) is not None:
            chosen["os_rom"] = open_rom(path, OS_SIZES[machine], f"the {machine.upper()}'s OS ROM")
        if (path := options.get("basic_rom")) is not None:
            chosen["basic_rom"] = open_rom(path, BASIC_SIZE, "a BASIC ROM")
        if (path := options.get("cartridge")) is not None:
            chosen["cartridge"] = as_cartridge(open_file(path, CARTRIDGE))
        return cls(**chosen)

    @property
    def frame_rate(self) -> float:
        return 49.86 if self.video == "pal" else 59.92

    @property
    def ports(self) -> int:
        """How many joystick ports the machine has. Each takes two paddles."""
        return 4 if self.machine == "800" else 2

    @property
    def scanlines(self) -> int:
        return 312 if self.video == "pal" else 262


def check_options(options: Options) -> None:
    """Refuse an option that doesn't exist, and a choice that isn't offered."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)!r}")
    for noun, given, choices in (
        ("machine", options.get("machine"), MACHINES),
        ("video system", options.get("video"), VIDEO_SYSTEMS),
        ("pace", options.get("pace"), PACES),
    ):
        if given is not None and given not in choices:
            listed = f"{', '.join(map(repr, choices[:-1]))} or {choices[-1]!r}"
            raise A8Error(f"the {noun} must be {listed}, not {given!r}")
