"""`a8kit survey`: a catalogue of every image and program in a collection.

`collection` directs the work. `examine` reads one file and `trial` runs one program, both in the
processes of `a8kit.workers`. Their results are stored in a `catalog` on disk, which `reports`
writes out as a table, as JSON or as an HTML gallery.
"""
