"""Players and missiles, read from the chips and from the memory that ANTIC fetches them from."""

from typing import NamedTuple

from a8kit.emulator.machine import Machine
from a8kit.memory_map import GPRIOR

_COLOURS = slice(0x2C0, 0x2C9)
COLOUR_REGISTERS = (*(f"COL{kind}{n}" for kind in ("PM", "PF") for n in range(4)), "COLBK")
_MISSILE_DMA, _PLAYER_DMA, _SINGLE_LINE = 0x04, 0x08, 0x10
_SIZES = (1, 2, 1, 4)
FIFTH_PLAYER = 0x10
_SCANLINES = 256
_MISSILE_BITS = [bytes(byte >> 2 * number & 3 for byte in range(256)) for number in range(4)]
# The collision registers, as offsets into GTIA's page.
_MISSILE_TO_PLAYFIELD, _PLAYER_TO_PLAYFIELD, _MISSILE_TO_PLAYER, _PLAYER_TO_PLAYER = 0, 4, 8, 12


class Sprite(NamedTuple):
    """A player or a missile.

    >>> ship = atari.players[0]
    >>> ship.x, ship.y, ship.shape, ship.hits_playfield
    (120, 96, b'\\x18<~', frozenset({2}))
    """

    x: int
    """The horizontal position that was POKEd: 48 is the left edge of a normal screen."""
    y: int | None
    """The offset of its first non-zero byte in its player/missile memory. None if it is blank."""
    size: int
    """1, 2 or 4 times the normal width."""
    colour: int
    shape: bytes
    """Its bytes, from the first non-blank row to the last. A missile's have two bits each."""
    hits_playfield: frozenset[int]
    """The playfield colours, 0 to 3, that it has collided with since the last write to HITCLR."""
    hits_players: frozenset[int]


def display_registers(machine: Machine) -> dict[str, int]:
    """The registers of the chips, as the next frame will begin with them."""
    chips = machine.monitor.chip_registers("GTIA", "ANTIC", "POKEY")
    if machine.has_os:
        # The chips are a frame behind, and hold the last line's colours if an interrupt sets them.
        chips |= {"DMACTL": machine.display.dma, "PRIOR": machine.memory[GPRIOR]}
        chips |= zip(COLOUR_REGISTERS, machine.memory[_COLOURS], strict=True)
    return chips


def player_rows(memory: bytearray, chips: dict[str, int], number: int) -> bytes:
    """A player's byte for each scanline, or for each two if the resolution is double-line."""
    is_fetched = chips["DMACTL"] & _PLAYER_DMA and chips["GRACTL"] & 2
    return _rows(memory, chips, 4 + number, None if is_fetched else chips[f"GRAFP{number}"])


def missile_rows(memory: bytearray, chips: dict[str, int], number: int) -> bytes:
    is_fetched = chips["DMACTL"] & (_MISSILE_DMA | _PLAYER_DMA) and chips["GRACTL"] & 1
    rows = _rows(memory, chips, 3, None if is_fetched else chips["GRAFM"])
    return rows.translate(_MISSILE_BITS[number])


def player_size(chips: dict[str, int], number: int) -> int:
    return _SIZES[chips[f"SIZEP{number}"] & 3]


def missile_size(chips: dict[str, int], number: int) -> int:
    return _SIZES[chips["SIZEM"] >> 2 * number & 3]


def missile_colour(chips: dict[str, int], number: int) -> int:
    return chips["COLPF3" if chips["PRIOR"] & FIFTH_PLAYER else f"COLPM{number}"]


def read_players(machine: Machine) -> tuple[Sprite, ...]:
    chips, hits = display_registers(machine), machine.monitor.read_chips(0xD0)
    return tuple(
        _sprite(
            (chips[f"HPOSP{n}"], player_size(chips, n), chips[f"COLPM{n}"]),
            player_rows(machine.memory, chips, n),
            (hits[_PLAYER_TO_PLAYFIELD + n], hits[_PLAYER_TO_PLAYER + n]),
        )
        for n in range(4)
    )


def read_missiles(machine: Machine) -> tuple[Sprite, ...]:
    chips, hits = display_registers(machine), machine.monitor.read_chips(0xD0)
    return tuple(
        _sprite(
            (chips[f"HPOSM{n}"], missile_size(chips, n), missile_colour(chips, n)),
            missile_rows(machine.memory, chips, n),
            (hits[_MISSILE_TO_PLAYFIELD + n], hits[_MISSILE_TO_PLAYER + n]),
        )
        for n in range(4)
    )


def memory_shown(chips: dict[str, int]) -> range:
    return _area(chips) if chips["GRACTL"] & 3 else range(0)


def _area(chips: dict[str, int]) -> range:
    """The eight blocks at PMBASE, of which the last five hold the missiles and the players."""
    size = 8 * (_SCANLINES if chips["DMACTL"] & _SINGLE_LINE else _SCANLINES // 2)
    start = chips["PMBASE"] << 8 & -size
    return range(start, start + size)


def _rows(memory: bytearray, chips: dict[str, int], block: int, constant: int | None) -> bytes:
    """Read the bytes of a sprite's block of memory.

    Without DMA, a sprite is its register's byte from the top of the screen to the bottom.
    """
    area = _area(chips)
    length = len(area) // 8
    start = area.start + block * length
    return bytes(memory[start : start + length] if constant is None else [constant] * length)


def _sprite(look: tuple[int, int, int], rows: bytes, hits: tuple[int, int]) -> Sprite:
    x, size, colour = look
    shape = rows.strip(b"\0")
    y = len(rows) - len(rows.lstrip(b"\0")) if shape else None
    playfield, players = (frozenset(n for n in range(4) if bits >> n & 1) for bits in hits)
    return Sprite(x, y, size, colour, shape, playfield, players)
