"""ATX, which records each track as the drive found it, copy protection and all.

A track's record is a series of chunks. One lists the sectors, with the status that the drive's
controller gave for each. A number may be there twice, or not at all.
"""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from a8kit.disk.containers.atr import DiskContainer
from a8kit.disk.errors import NO_SECTOR, DiskError, Finding
from a8kit.disk.image import BOOT_SECTOR_SIZE, BOOT_SECTORS, GEOMETRIES, Image

_FILE_HEADER = struct.Struct("<18xB9xI16x")  # density, offset of the first record
_RECORD = struct.Struct("<IH2x")  # size, type
_TRACK = struct.Struct("<8xBxH4xII8x")  # number, sector count, flags, offset of the first chunk
_CHUNK = struct.Struct("<IBB2x")  # size, type, index of the sector that it is about
_SECTOR = struct.Struct("<BB2xI")  # number, status, offset of the data

_DENSITIES = ("single", "enhanced", "double")
_TRACKS = 40
_TRACK_RECORD = 0
_MFM = 0x02
_SECTOR_LIST, _WEAK_BITS = 0x01, 0x10
_LONG, _BAD_CHECKSUM, _NO_DATA, _DELETED_MARK = 0x04, 0x08, 0x10, 0x20
_MAX_PARTS = 256
"""The most records in a file, and chunks or sectors in a track. Real ones have a few dozen."""

_MISSING, _UNREADABLE, _WEAK = "is missing", "has a bad checksum", "reads differently each time"
_MARKED, _REPEATED = "is overlong or marked as deleted", "is there more than once"
_NUMBERS_SHOWN = 8


class _Sector(NamedTuple):
    track: int
    number: int
    is_mfm: bool
    data: bytes
    flaw: str | None


def read_atx(data: bytes) -> DiskContainer:
    """Read an ATX image's sectors.

    Of a sector's copies the first sound one is taken. A missing sector reads as zeros.
    """
    if len(data) < _FILE_HEADER.size:
        raise DiskError("the ATX image is cut short: it holds no track")
    density_code, start = _FILE_HEADER.unpack_from(data)
    if density_code >= len(_DENSITIES):
        raise DiskError(f"the ATX header gives an unknown density, {density_code}")
    density = _DENSITIES[density_code]
    sectors: list[_Sector] = []
    findings = []
    try:
        for track in _tracks(data, start):
            sectors += _sectors(track, GEOMETRIES[density][1])
    except (struct.error, ValueError):
        place = f"after track {sectors[-1].track}" if sectors else "in its first track"
        message = f"the ATX image is damaged or cut short {place}"
        findings.append(Finding(NO_SECTOR, message, harmless=True))
    if not sectors:
        raise DiskError(findings[0].message if findings else "the ATX image holds no sector")
    # Early images have no density in their header, only each track's way of recording.
    if density == "single" and sectors[0].is_mfm:
        density = "enhanced"
    image, flaws = _assemble(sectors, *GEOMETRIES[density])
    return DiskContainer("ATX", image, findings, losses=_losses(flaws))


def _tracks(data: bytes, offset: int) -> Iterator[bytes]:
    for _ in range(_MAX_PARTS):
        if offset == len(data):
            return
        size, record_type = _RECORD.unpack_from(data, offset)
        if size == 0:
            return
        if not _RECORD.size <= size <= len(data) - offset:
            raise ValueError("a record has an impossible size")
        if record_type == _TRACK_RECORD:
            yield data[offset : offset + size]
        offset += size


def _sectors(track: bytes, sector_size: int) -> list[_Sector]:
    track_number, count, flags, offset = _TRACK.unpack_from(track)
    headers: list[tuple[int, ...]] = []
    weak = set()
    for _ in range(_MAX_PARTS):
        # The end is marked by a size of 0, which some tools write without the rest of a chunk.
        if not any(track[offset : offset + 4]):
            break
        size, chunk_type, index = _CHUNK.unpack_from(track, offset)
        if chunk_type == _SECTOR_LIST:
            places = range(offset + _CHUNK.size, offset + size, _SECTOR.size)
            headers = [_SECTOR.unpack_from(track, at) for at in places[: min(count, _MAX_PARTS)]]
        elif chunk_type == _WEAK_BITS:
            weak.add(index)
        offset += size

    sectors = []
    for index, (number, status, start) in enumerate(headers):
        data = b"" if status & _NO_DATA else track[start : start + sector_size]
        flaw = _flaw(status, has_data=len(data) == sector_size, is_weak=index in weak)
        sectors.append(_Sector(track_number, number, bool(flags & _MFM), data, flaw))
    return sectors


def _flaw(status: int, *, has_data: bool, is_weak: bool) -> str | None:
    if not has_data:
        return _MISSING
    if is_weak:
        return _WEAK
    if status & _BAD_CHECKSUM and not status & _LONG:
        return _UNREADABLE
    return _MARKED if status & (_LONG | _DELETED_MARK) else None


def _assemble(
    sectors: list[_Sector], sector_count: int, sector_size: int
) -> tuple[Image, dict[str, list[int]]]:
    """The image, and the numbers of the sectors that have each flaw."""
    per_track = sector_count // _TRACKS
    copies: dict[int, list[_Sector]] = {number: [] for number in range(1, sector_count + 1)}
    for sector in sectors:
        if sector.track < _TRACKS and 1 <= sector.number <= per_track:
            copies[sector.track * per_track + sector.number].append(sector)

    image = Image.blank(sector_count, sector_size)
    best_first = [None, _MARKED, _UNREADABLE, _WEAK, _MISSING]
    flaws: dict[str, list[int]] = {}
    for number, found in copies.items():
        best = min(found, key=lambda copy: best_first.index(copy.flaw), default=None)
        flaw = best.flaw if best else _MISSING
        if best:
            size = BOOT_SECTOR_SIZE if number <= BOOT_SECTORS else sector_size
            image.write(number, best.data[:size])
        if flaw:
            flaws.setdefault(flaw, []).append(number)
        if flaw and flaw != _MARKED:
            image.bad_sectors[number] = flaw
        if len(found) > 1:
            flaws.setdefault(_REPEATED, []).append(number)
    return image, flaws


def _losses(flaws: dict[str, list[int]]) -> Iterator[str]:
    yield "the timing of the sectors"
    for flaw, numbers in flaws.items():
        shown = ", ".join(map(str, numbers[:_NUMBERS_SHOWN]))
        more = f" and {len(numbers) - _NUMBERS_SHOWN} more" if numbers[_NUMBERS_SHOWN:] else ""
        subject = "sector" if len(numbers) == 1 else "each of sectors"
        yield f"that {subject} {shown}{more} {flaw}"
