"""The kinds of host file that hold a disk or a tape. Each reader is imported when it is met.

`signatures` tells them apart. `atr`, `dcm` and `atx` each give a `DiskContainer`. `cas` gives a
`Tape`, and `archive` an `Archive`, which both have files as a disk does.
"""
