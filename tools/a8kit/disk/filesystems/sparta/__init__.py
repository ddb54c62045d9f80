"""The file system of SpartaDOS and BW-DOS.

Sector 1 says where everything is. A file's sectors are listed in a chain of map sectors, and a
directory is a file of 23-byte entries, the first of which describes the directory itself.
"""
