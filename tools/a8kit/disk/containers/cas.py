"""CAS, a cassette as the blocks that were recorded on it.

The OS writes a file as records of 128 bytes, after a long leader and with an end record. Files on
a tape have no names, so they are called FILE1, FILE2 and so on, with an extension for their kind.
"""

import struct
from collections.abc import Iterator

from a8kit.diagnostics import counted
from a8kit.disk.errors import DamagedFileError, DiskError
from a8kit.disk.files import DiskFile, kind_of, no_such_file
from a8kit.disk.names import matches
from a8kit.formats import Format, identify, word

TAPE_LIMIT = 4_000_000
"""The largest CAS file that is read, in bytes.

An hour of tape holds a twentieth of that, or a quarter with a fast loader.
"""

MAX_FILES = 1000

_CHUNK = struct.Struct("<4sHH")  # type, size, and for a block the pause before it in ms
_BLOCK, _RAW_SIGNAL, _FAST_BLOCK = b"data", b"fsk ", b"pwmd"

_RECORD_SIZE = 132
_SPEED_MARKS = b"\x55\x55"
_FULL, _PARTLY_FULL, _END_OF_FILE = 0xFC, 0xFA, 0xFE
_SHORTEST_LEADER = 8000
"""The shortest pause that is taken for the start of a new file, in ms.

The OS leaves up to 3 s between records, and 20 s before a file.
"""
_LONGEST_NOISE = 8
"""The longest block that is taken for noise, in bytes. A click is often decoded as a tiny block."""

_EXTENSIONS = {
    Format.TOKENIZED: "BAS",
    Format.LISTING: "LST",
    Format.EXECUTABLE: "XEX",
    Format.TEXT: "TXT",
}


class _Recording:
    """One file's records so far."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.damage: str | None = None
        self.is_ended = False

    def add(self, record: bytes) -> None:
        control, data = record[2], record[3:-1]
        if _checksum(record[:-1]) != record[-1]:
            self.spoil("has a wrong checksum")
        if control == _END_OF_FILE:
            self.is_ended = True
        else:
            self.pieces.append(data[: data[-1]] if control == _PARTLY_FULL else data)

    def spoil(self, how: str) -> None:
        self.damage = self.damage or f"record {len(self.pieces) + 1} {how}"


class Tape:
    """The files on a CAS tape image.

    `name` is the tape's name in error messages. A file may be named by its number alone, such as
    "2" for FILE2.BAS.
    """

    def __init__(self, data: bytes, name: str) -> None:
        if len(data) > TAPE_LIMIT:
            raise DiskError(f"too large: the limit for a tape is {TAPE_LIMIT:,} bytes", name)
        self.name = name
        self.warnings: list[str] = []
        self._files: dict[DiskFile, bytes] = {}
        for number, recording in enumerate(self._recordings(data), 1):
            if number > MAX_FILES:
                raise DiskError(f"too many files: the limit for a tape is {MAX_FILES:,}", name)
            contents = b"".join(recording.pieces)
            self._files[_describe(number, recording, contents)] = contents

    def files(self, pattern: str | None = None) -> list[DiskFile]:
        """All files in the tape's order, or those that match * and ? wildcards."""
        if pattern is None:
            return list(self._files)
        if pattern.isdecimal():
            pattern = f"FILE{pattern}.*"
        return [file for file in self._files if matches(pattern, file.name)]

    def read(self, name: str) -> bytes:
        """A file's bytes. A `DamagedFileError` carries as many as could be read."""
        found = self.files(name)
        if len(found) != 1:
            raise DiskError(no_such_file(name, (it.name for it in self._files)).reason, self.name)
        if found[0].damage:
            raise DamagedFileError(found[0].damage, self.name, self._files[found[0]])
        return self._files[found[0]]

    def _recordings(self, data: bytes) -> Iterator[_Recording]:
        current: _Recording | None = None
        foreign_blocks = 0
        for pause, block in self._blocks(data):
            if current and (current.is_ended or pause >= _SHORTEST_LEADER):
                yield current
                current = None
            if _is_record(block):
                current = current or _Recording()
                current.add(block[:_RECORD_SIZE])
            elif len(block) > _LONGEST_NOISE:
                foreign_blocks += 1
                if current:
                    current.spoil("is garbled")
        if current:
            yield current
        if foreign_blocks:
            self.warnings.append(
                f"passed over {counted(foreign_blocks, 'block')} that the OS could not read: "
                "garbled, or meant for the tape's own loader"
            )

    def _blocks(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Each block, with the length of the pause before it."""
        offset = pause = 0
        while offset + _CHUNK.size <= len(data):
            chunk_type, size, chunk_pause = _CHUNK.unpack_from(data, offset)
            offset += _CHUNK.size + size
            if chunk_type in (_BLOCK, _RAW_SIGNAL):
                pause += chunk_pause
            if chunk_type in (_BLOCK, _FAST_BLOCK):
                yield pause, data[offset - size : offset]
                pause = 0 if size > _LONGEST_NOISE else pause
        if offset > len(data):
            self.warnings.append("the tape image is cut short")


def _is_record(block: bytes) -> bool:
    if not (len(block) >= _RECORD_SIZE and block.startswith(_SPEED_MARKS)):
        return False
    # Noise may follow a record, but then only its checksum tells it from a loader's long block.
    is_whole = len(block) == _RECORD_SIZE or _checksum(block[:131]) == block[131]
    return is_whole and block[2] in (_FULL, _PARTLY_FULL, _END_OF_FILE)


def _checksum(data: bytes) -> int:
    """The sum of the bytes, with each carry added back in."""
    total = sum(data)
    return total and (total - 1) % 255 + 1


def _describe(number: int, recording: _Recording, data: bytes) -> DiskFile:
    format, kind = identify(data), kind_of("", data)
    # A boot file's second byte is its number of records.
    if format is Format.DATA and len(data) >= 128 and 0 < data[1] <= len(recording.pieces):
        kind = "boot file"
    name = f"FILE{number}.{_EXTENSIONS.get(format, 'DAT')}"
    # LOAD and the boot both know how much to read, and never get as far as the end record.
    is_whole = recording.is_ended or kind == "boot file"
    if format is Format.TOKENIZED:
        # Its header of seven words gives the start of the first table and the end of the last.
        is_whole = len(data) >= 14 + word(data, 12) - word(data, 2)
    problem = recording.damage or (None if is_whole else "its end is missing")
    damage = problem and f"{name}: {problem}"
    return DiskFile(name, len(data), len(recording.pieces), False, False, kind, damage)
