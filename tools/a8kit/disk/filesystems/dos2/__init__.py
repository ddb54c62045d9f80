"""The DOS 2 family: DOS 2.0S, 2.0D and 2.5, and MyDOS.

A directory is eight sectors of eight entries. A file is a chain: each sector ends with the file's
number, the next sector and a count of bytes. The map of free sectors is called the VTOC.
"""
