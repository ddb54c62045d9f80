"""A survey's results, kept in a temporary SQLite database so that memory use stays flat."""

import os
import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

ItemType = Literal["disk", "tape", "archive", "program", "unreadable"]

Result = Literal["ended", "waiting", "running", "error", "crashed", "not started"]


# Names are stored as bytes, since a host's file name need not be valid UTF-8.
_SCHEMA = """
CREATE TABLE items (name BLOB PRIMARY KEY, digest TEXT, can_start INTEGER, item BLOB);
CREATE INDEX by_digest ON items (digest, name);
CREATE TABLE runs (name BLOB PRIMARY KEY, run BLOB);
CREATE TABLE files (name BLOB PRIMARY KEY, depth INTEGER);
"""
_IN_ORDER = """
SELECT item, run, (SELECT min(name) FROM items AS same WHERE same.digest = items.digest)
FROM items LEFT JOIN runs USING (name) ORDER BY name
"""


class Trial(NamedTuple):
    """How a program or a disk fared on the emulator."""

    result: Result
    reason: str | None = None
    error: int | None = None
    """BASIC's error number."""
    line: int | None = None
    picture: bytes | None = None
    """A PNG of the screen at the end."""


class Item(NamedTuple):
    name: str
    """The name as every other command takes it: PATH, IMAGE:NAME or ARCHIVE:IMAGE:NAME."""
    type: ItemType
    format: str
    """A disk's file system, or a program's dialect."""
    form: str | None = None
    """A disk's container, or for a program "tokenized", "listing" or "source"."""
    size: int = 0
    digest: str | None = None
    """A hash for finding duplicates: disks with the same sectors, or programs that LIST alike."""
    damage: tuple[str, ...] = ()
    """What has been lost, or keeps it from being read."""
    findings: tuple[str, ...] = ()
    """Whatever else `a8kit check` or `a8kit disk check` says."""
    duplicate_of: str | None = None
    run: Trial | None = None


class Catalog:
    """The store of a survey's items, which it yields in the order of their names.

    Of items with the same digest, all but the first are marked as duplicates.
    """

    def __init__(self) -> None:
        # An empty name makes a database on disk that nothing else sees, and that leaves no file.
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)
        self.other_files = 0
        """How many files are neither images nor BASIC programs."""

    def close(self) -> None:
        self._database.close()

    def add_files(self, names: Iterable[str], depth: int) -> None:
        """Note files to be examined. `depth` is the number of archives that they are in."""
        rows = ((os.fsencode(name), depth) for name in names)
        self._database.executemany("INSERT OR IGNORE INTO files VALUES (?, ?)", rows)

    def files(self, depth: int) -> tuple[int, Iterator[str]]:
        """How many files are to be examined at this depth, and their names."""
        count, rows = self._select("name", f"files WHERE depth = {depth}")
        return count, (os.fsdecode(name) for (name,) in rows)

    def add(self, item: Item) -> None:
        can_start = item.type in ("program", "disk")
        row = (os.fsencode(item.name), item.digest, can_start, pickle.dumps(item))
        self._database.execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)", row)

    def startable(self) -> tuple[int, Iterator[Item]]:
        """How many programs and disks there are, and those items."""
        count, rows = self._select("item", "items WHERE can_start")
        return count, (pickle.loads(item) for (item,) in rows)

    def add_run(self, item: Item, run: Trial) -> None:
        row = (os.fsencode(item.name), pickle.dumps(run))
        self._database.execute("INSERT INTO runs VALUES (?, ?)", row)

    def __iter__(self) -> Iterator[Item]:
        for stored, run, first in self._database.execute(_IN_ORDER):
            item: Item = pickle.loads(stored)
            original = first and os.fsdecode(first)
            yield item._replace(
                duplicate_of=None if original == item.name else original,
                run=run and pickle.loads(run),
            )

    def _select(self, column: str, source: str) -> tuple[int, sqlite3.Cursor]:
        (count,) = self._database.execute(f"SELECT count(*) FROM {source}").fetchone()
        return count, self._database.execute(f"SELECT {column} FROM {source} ORDER BY name")
