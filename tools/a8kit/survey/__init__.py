"""`a8kit survey`: a catalogue of every image and program in a collection.

`collection` directs the work. `examine` reads one file and `trial` runs one program, both in the
processes of `workers`. The `items` that they give wait in a `catalog` on disk, from which `reports`
and `gallery` write them out.
"""
