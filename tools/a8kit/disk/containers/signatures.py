"""Tells the containers apart by their first bytes."""

GZIP = b"\x1f\x8b\x08"
ATX = b"AT8X"
CAS = b"FUJI"
ZIP = (b"PK\x03\x04", b"PK\x05\x06", b"PK00PK\x03\x04")
"""An ordinary archive, an empty one, and one that PKZIP was ready to spread over several disks."""

DCM_TYPES = (0xF9, 0xFA)
"""DiskComm's first byte: an archive in several files, and one in a single file."""


def is_dcm(data: bytes) -> bool:
    """One byte is weak evidence, so the rest of the first pass's header must make sense too."""
    if len(data) < 5:
        return False
    density, pass_number, coding = data[1] >> 5 & 3, data[1] & 0x1F, data[4] & 0x7F
    # A file that doesn't start with pass 1 can only be a later part of an archive.
    is_in_order = pass_number == 1 or (data[0] == DCM_TYPES[0] and pass_number > 1)
    return data[0] in DCM_TYPES and is_in_order and density < 3 and 0x41 <= coding <= 0x47


def is_archive_or_tape(data: bytes) -> bool:
    # A tape's first chunk has a length of two bytes, and no text holds a zero.
    return data.startswith(ZIP) or (data.startswith(CAS) and 0 in data[4:8])
