"""A user's own `Table` class, loaded from their Python file."""

import runpy
from typing import Any

from a8kit import A8Error, Atari
from dicegames.highrollers.table import Table


class TableFile:
    """Stands for the one table class that a file defines, and can be sent to a worker process."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._table = _load(path)
        self.computer = self._table.computer

    def __call__(self, atari: Atari) -> Table:
        return self._table(atari)

    def __reduce__(self) -> tuple[Any, ...]:
        # The class is in no module that a worker could import, so the worker runs the file again.
        return TableFile, (self._path,)


TableMaker = type[Table] | TableFile


def _load(path: str) -> type[Table]:
    try:
        names = runpy.run_path(path, run_name="table")
    except Exception as error:
        raise A8Error(f"{path}: cannot load it: {type(error).__name__}: {error}") from error
    tables = [
        value
        for value in names.values()
        if isinstance(value, type) and issubclass(value, Table) and value.__module__ == "table"
    ]
    if len(tables) != 1:
        raise A8Error(
            f"{path}: expected one subclass of dicegames.highrollers.Table, but found {len(tables)}"
        )
    if missing := sorted(tables[0].__abstractmethods__):
        raise A8Error(f"{path}: {tables[0].__name__} must define {' and '.join(missing)}")
    return tables[0]
