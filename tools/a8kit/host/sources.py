"""Compiles a source with the files that it includes, and compiles it again when one has changed."""

import os
from functools import lru_cache
from typing import Any

from a8kit.basic.compiling import compile_source
from a8kit.basic.listing.encoding import MAX_LISTING_SIZE
from a8kit.basic.reading import Reading
from a8kit.errors import A8Error
from a8kit.host.files import read_file


class _Compilation:
    def __init__(self, data: bytes, name: str, options: dict[str, Any]) -> None:
        self.included: dict[str, bytes] = {}
        self.reading = compile_source(data, name, self.include, **options)

    def include(self, path: str) -> bytes:
        if path not in self.included:
            self.included[path] = read_included(path)
        return self.included[path]

    @property
    def is_current(self) -> bool:
        try:
            return all(read_included(path) == data for path, data in self.included.items())
        except A8Error:
            return False


def read_included(path: str) -> bytes:
    # Reading a pipe or a terminal might never end.
    if os.path.exists(path) and not os.path.isfile(path):
        raise A8Error(f"{path}: cannot read it: it is not a file")
    return read_file(path, MAX_LISTING_SIZE, "an included file")


@lru_cache(maxsize=8)
def _compiled(data: bytes, name: str, **options: Any) -> _Compilation:
    return _Compilation(data, name, options)


def read_source(data: bytes, name: str, **options: Any) -> Reading | None:
    """What `compile_source` gives. Each test of a suite loads the same source, so it is kept."""
    if not _compiled(data, name, **options).is_current:
        _compiled.cache_clear()
    return _compiled(data, name, **options).reading
