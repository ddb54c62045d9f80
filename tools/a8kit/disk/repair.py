"""Repairs a damaged file system, and keeps all the data that can still be read."""

from a8kit.diagnostics import counted
from a8kit.disk.boot.dos import boot_record, sectors_loaded_at_boot
from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.base import Contents, Entry, FileSystem
from a8kit.disk.filesystems.bitmap import NoRoomError
from a8kit.disk.filesystems.dos2.editor import Dos2Editor
from a8kit.disk.filesystems.editor import Editor
from a8kit.disk.names import DUPLICATE_MARK, checked_name, derive_name
from a8kit.disk.salvage import Chain, Rejoined, Salvage


def repair(editor: Editor[FileSystem]) -> tuple[list[str], bool]:
    """Repair a disk. Return a sentence for each changed file, and whether data was dropped."""
    job = _Repair(editor)
    return job.run(), job.has_dropped_data


class _Repair:
    def __init__(self, editor: Editor[FileSystem]) -> None:
        self._editor = editor
        self._system = editor.system
        self._changes: list[str] = []
        self._used = self._system.system_sectors()
        self._dropped: set[str] = set()
        self.has_dropped_data = False
        self._homeless: dict[Entry, Contents] = {}
        """The directories that must be written afresh, and all that they hold."""
        self._kept: dict[Entry, Contents] = {}
        self._crossed: dict[Entry, Contents] = {}
        self._salvage = Salvage(self._system)

    def run(self) -> list[str]:
        editor, system = self._editor, self._system
        # The files are followed before the image grows, or its new zeros would pass for data.
        catalog = system.catalog
        record = boot_record(system)
        is_boot_lost = bool(record and record.is_lost())
        boot_sectors = sectors_loaded_at_boot(system) - system.free_sectors()
        if isinstance(editor, Dos2Editor):
            editor.close_gaps()
        editor.extend_image()

        for entry in sorted(catalog, key=lambda it: _claim_order(it, catalog[it])):
            self._share_out(entry, catalog[entry])
        nameless = (sector for it in self._salvage.nameless for sector in it.contents.sectors)
        editor.rebuild_map(self._used.union(boot_sectors, nameless))
        editor.mend_system()
        for entry, kept in self._kept.items():
            if isinstance(editor, Dos2Editor) and entry in self._salvage.rejoined:
                self._rejoin(editor, entry, self._salvage.rejoined[entry])
            else:
                self._mend(entry, kept)
        for entry, contents in self._crossed.items():
            self._copy_apart(entry, contents)
        for entry, contents in self._homeless.items():
            self._write_afresh(entry, contents)
        self._rename_duplicates([it for it in catalog if it.path not in self._dropped])
        if isinstance(editor, Dos2Editor):
            for chain in self._salvage.nameless:
                self._name(editor, chain)
        editor.save_map()

        system.forget()
        if record and (is_boot_lost or record.is_lost()):
            dos = record.likely_dos()
            record.point_at(dos)
            self._changes.append(f"the boot record now loads {dos.path if dos else 'no DOS'}")
        return self._changes

    def _share_out(self, entry: Entry, contents: Contents) -> None:
        """Decide whether an entry keeps its sectors, is copied to new ones, or is removed.

        It keeps them only if no entry that came earlier in `_claim_order` has any of them.
        """
        if entry.path.rpartition("/")[0] in self._dropped:
            self._dropped.add(entry.path)
            self._homeless[entry] = contents
            return
        if joined := self._salvage.rejoined.get(entry):
            contents = Contents(joined.data, contents.sectors + joined.tail.sectors, contents.fault)
        is_crossed = not self._used.isdisjoint(contents.sectors)
        if entry.is_directory and (is_crossed or contents.fault):
            self._dissolve(entry, contents)
        elif contents.fault and not contents.data:
            self._drop(entry, "nothing of it is left")
        elif is_crossed:
            self._crossed[entry] = contents
        else:
            self._used.update(contents.sectors)
            self._kept[entry] = contents

    def _mend(self, entry: Entry, kept: Contents) -> None:
        if not entry.is_directory or entry.left_open:
            self._editor.mend_file(entry, kept)
        size = f"{len(kept.data):,} bytes"
        if entry.left_open:
            self._changes.append(f"{entry.path} is now closed, with {size}")
        elif kept.fault:
            self._changes.append(f"{entry.path} keeps the {size} that could be read")

    def _rejoin(self, editor: Dos2Editor, entry: Entry, joined: Rejoined) -> None:
        try:
            editor.rejoin(entry, joined.head.sectors, joined.hole, joined.tail.sectors)
        except NoRoomError:
            editor.rejoin(entry, joined.head.sectors, 0, joined.tail.sectors)
            lack = f"lacks a piece at byte {len(joined.head.data):,}"
            self._changes.append(f"{entry.path} has its end again, but {lack}")
        else:
            self._changes.append(
                f"{entry.path} has {len(joined.data):,} bytes: {joined.description}"
            )

    def _name(self, editor: Dos2Editor, chain: Chain) -> None:
        name, extension = chain.entry.path, 1
        while self._system.find(name):
            extension += 1
            name = f"{chain.entry.path}.{extension}"
        what = f"{counted(len(chain.contents.data), 'byte')} from sector {chain.entry.start}"
        try:
            editor.enter_chain(name, chain.entry, chain.contents.sectors)
        except DiskError:
            self._changes.append(f"the directory is full, so {what} stay in use without a name")
        else:
            self._changes.append(f"{name} is new: it holds the chain of {what}")

    def _copy_apart(self, entry: Entry, contents: Contents) -> None:
        """Give a file its own copy of sectors that it shares, since nothing says whose they are."""
        try:
            self._editor.rewrite(entry, contents.data)
        except NoRoomError:
            self._drop(entry, "it shared its sectors, and there is no room for a copy")
            self.has_dropped_data = True
        else:
            self._changes.append(f"{entry.path} now has its own copy of the sectors that it shared")

    def _dissolve(self, directory: Entry, contents: Contents) -> None:
        """Remove a directory whose own sectors are spoilt. What it still lists is written again."""
        if any(it.path.startswith(f"{directory.path}/") for it in self._system.catalog):
            self._editor.strike_out(directory)
            self._dropped.add(directory.path)
            self._homeless[directory] = contents
            self._changes.append(f"the directory {directory.path} is written afresh")
        else:
            self._drop(directory, "the directory can't be read")

    def _write_afresh(self, entry: Entry, contents: Contents) -> None:
        if contents.fault and not (contents.data or entry.is_directory):
            self._changes.append(f"{entry.path} is removed: nothing of it is left")
            return
        folder = entry.path.rpartition("/")[0]
        parent = self._system.find(folder) if folder else None
        try:
            if folder and parent is None:
                raise DiskError("its directory is gone")
            name = checked_name(entry.name)
            if entry.is_directory:
                self._editor.make_directory(parent, name)
            else:
                self._editor.create(parent, name, contents.data)
        except DiskError as error:
            self._changes.append(f"{entry.path} is removed: {error}")
            self.has_dropped_data = True
        else:
            if entry.locked and (written := self._system.find(entry.path)):
                self._editor.set_locked(written, True)

    def _drop(self, entry: Entry, why: str) -> None:
        self._editor.strike_out(entry)
        self._dropped.add(entry.path)
        self._changes.append(f"{entry.path} is removed: {why}")

    def _rename_duplicates(self, entries: list[Entry]) -> None:
        """Rename the files that share a name in one directory.

        `entries` are from before the repair, when a closed file got the plain name ahead of one
        that was left open.
        """
        paths = {entry.path.upper() for entry in entries}
        for entry in (it for it in entries if DUPLICATE_MARK in it.name):
            folder = entry.path.removesuffix(entry.name)
            name, _, use = entry.name.partition(DUPLICATE_MARK)
            stem, dot, extension = derive_name(name).partition(".")
            number = int(use)
            while (folder + name).upper() in paths:
                name = f"{stem[: 8 - len(str(number))]}{number}{dot}{extension}"
                number += 1
            paths.add((folder + name).upper())
            if number > int(use):
                self._editor.rename(entry, name)
            self._changes.append(f"{entry.path} is renamed {name}")


def _claim_order(entry: Entry, contents: Contents) -> int:
    """The sort key by which entries get to claim sectors.

    Directories come first, each before what it holds, and then sound files.
    """
    if entry.is_directory:
        return 0
    return 3 if entry.left_open else 2 if contents.fault else 1
