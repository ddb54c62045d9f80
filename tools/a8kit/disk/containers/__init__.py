"""Readers for the host file formats that hold a disk, a tape or an archive.

`a8kit.formats` tells them apart, and `opening` chooses the reader for a disk image. `atr`, `dcm`
and `atx` each give a `DiskContainer`. `cas` gives a `Tape`, and `archive` an `Archive`, which both
have files as a disk does.
"""
