"""What can go wrong with a disk."""

from typing import NamedTuple

from a8kit.diagnostics import A8Error

NO_SECTOR = 0
"""The `Finding.sector` of a finding about the image file itself, such as its header."""


class DiskError(A8Error):
    """A disk image can't be read, or can't be changed as asked."""


class DamagedFileError(DiskError):
    """A file can't be read to its end. `salvaged` holds as much of it as was found."""

    def __init__(self, reason: str, file: str, salvaged: bytes) -> None:
        super().__init__(reason, file)
        self.salvaged = salvaged


class Finding(NamedTuple):
    """Something wrong with a disk. It is harmless if it puts no file's data at risk."""

    sector: int
    message: str
    harmless: bool = False

    def __str__(self) -> str:
        if self.sector == NO_SECTOR:
            return self.message
        return f"sector {self.sector}: {self.message}"
