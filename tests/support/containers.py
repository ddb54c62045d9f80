"""Writes the containers that a8kit only reads, from the formats' layouts."""

import io
import struct
import zipfile
from collections.abc import Iterable, Mapping
from itertools import groupby

from a8kit.disk import Disk
from support.disks import Sectors, word


def zipped(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def dcm(disk: Disk) -> bytes:
    """Two passes, with each sector in whichever coding is shortest."""
    sectors = Sectors(disk)
    numbers = [it for it in range(1, disk.sector_count + 1) if any(sectors.read(it))]
    density = ["single", "double", "enhanced"].index(disk.density) << 5
    data = b""
    for flags, part in ((0x01, numbers[:5]), (0x82, numbers[5:])):
        data += bytes([0xFA, flags | density]) + word(part[0])
        previous = bytes(disk.sector_size)
        for number, following in zip(part, [*part[1:], part[-1] + 1], strict=True):
            sector = sectors.read(number).ljust(disk.sector_size, b"\0")
            coding, *coded = min(_codings(previous, sector), key=len)
            is_next = following == number + 1
            data += bytes([coding | 0x80 * is_next, *coded]) + word(following) * (not is_next)
            previous = sector
        data += b"\x45"
    return data


def _codings(previous: bytes, sector: bytes) -> Iterable[bytes]:
    changed = [at for at in range(len(sector)) if previous[at] != sector[at]]
    if not changed:
        yield b"\x46"
        return
    yield b"\x47" + sector
    yield bytes([0x41, changed[-1]]) + sector[: changed[-1] + 1][::-1]
    yield bytes([0x44, changed[0]]) + sector[changed[0] :]
    if len(sector) == 128 and len(set(sector[:124])) == 1:
        yield b"\x42" + sector[123:]
    coded, end = b"\x43", 0
    for value, run in groupby(sector):
        start, end = end, end + len(list(run))
        coded += bytes([start, end & 0xFF, value])
    yield coded


def atx(disk: Disk, statuses: Mapping[int, list[int]] | None = None) -> bytes:
    """`statuses` has the drive's status for each copy of a sector. A flawed copy holds junk."""
    sectors, per_track = Sectors(disk), disk.sector_count // 40
    density = ["single", "enhanced", "double"].index(disk.density)
    data = struct.pack("<4s14xB9xI16x", b"AT8X", density, 48)
    for track in range(40):
        # Real tracks are interleaved.
        order = [*range(1, per_track + 1, 2), *range(2, per_track + 1, 2)]
        copies = [
            (number, status)
            for number in order
            for status in (statuses or {}).get(track * per_track + number, [0])
        ]
        start = 32 + 8 + 8 * len(copies) + 8
        listed = struct.pack("<IB3x", 8 + 8 * len(copies), 1)
        held = b""
        for number, status in copies:
            listed += struct.pack("<BB2xI", number, status, start + len(held))
            sector = sectors.read(track * per_track + number)
            held += (b"?" * 9 + sector[9:] if status else sector).ljust(disk.sector_size, b"\0")
        chunks = listed + struct.pack("<I4x", 8 + len(held)) + held + bytes(8)
        data += struct.pack("<I4xBxH8xI8x", 32 + len(chunks), track, len(copies), 32) + chunks
    return data


def cas(*files: bytes) -> bytes:
    data = b"FUJI" + bytes(4) + b"baud" + word(0) + word(600)
    for file in files:
        pieces = [file[at : at + 128] for at in range(0, len(file), 128)]
        records = [
            b"\xfc" + it if len(it) == 128 else b"\xfa" + it.ljust(127, b"\0") + bytes([len(it)])
            for it in pieces
        ]
        for index, record in enumerate([*records, b"\xfe" + bytes(128)]):
            checksum = 0
            for byte in b"UU" + record:
                checksum = sum(divmod(checksum + byte, 256))
            pause = word(250 if index else 19_000)
            data += b"data" + word(132) + pause + b"UU" + record + bytes([checksum])
    return data
