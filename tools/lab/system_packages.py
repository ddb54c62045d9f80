"""Installs whichever of the named programs are missing: `system_packages.py venv atari800 ca65`.

This runs before there is a virtual environment, so it uses the standard library only.
"""

from __future__ import annotations

import glob
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_OLDEST_PYTHON = (3, 11)
_SOURCES = "/etc/apt/sources.list.d/a8kit"


class Need(NamedTuple):
    package: str
    components: dict[str, str]
    """Where each distribution keeps it."""
    elsewhere: str


_NEEDS = {
    "venv": Need(
        "python3-venv", {"Ubuntu": "universe"}, "install a Python that has the venv module"
    ),
    "atari800": Need(
        "atari800",
        {"Debian": "contrib", "Ubuntu": "multiverse"},
        "get 5.0 or later (brew install atari800, or https://atari800.github.io), "
        "and put it on PATH or name it in A8KIT_ATARI800",
    ),
    "ca65": Need(
        "cc65", {"Ubuntu": "universe"}, "get it (brew install cc65, or https://cc65.github.io)"
    ),
    "genhtml": Need("lcov", {"Ubuntu": "universe"}, "install lcov (brew install lcov)"),
    "sdl12-compat": Need("libsdl1.2-compat", {"Ubuntu": "universe"}, "install sdl12-compat"),
    "wine": Need("wine", {"Ubuntu": "universe"}, "install Wine 8 or later"),
    "git": Need("git", {}, "install it"),
    "ps": Need("procps", {}, "install it"),
}


class Source(NamedTuple):
    """One entry of apt's sources that leads to a distribution's own archive."""

    file: str
    entry: int
    """Its line in a .list file, or its paragraph in a .sources file, from 1."""
    origin: str
    component: str


def is_present(name: str) -> bool:
    if name == "venv":
        return importlib.util.find_spec("ensurepip") is not None
    if name == "sdl12-compat":
        # Debian 12 keeps it in a folder of its own. In later releases it is the only SDL 1.2.
        patterns = ("lib/*/sdl12-compat/libSDL-1.2.so.0", "lib/*/libSDL-1.2.so.1.2.*")
        return any(glob.glob(f"/usr/{it}") for it in patterns)
    # A wrong setting is for a8kit to explain. Installing wouldn't mend it.
    is_named = name == "atari800" and os.environ.get("A8KIT_ATARI800")
    return bool(is_named or shutil.which(name))


def further_sources(sources: Iterable[Source], wanted: dict[str, set[str]]) -> dict[str, str]:
    """Copies of the entries for `main`, for the wanted components that no entry has yet.

    The copies keep the mirror and the signing key. The result is text by file extension.
    """
    sources = list(sources)
    texts: dict[str, str] = {}
    for file, entry, origin, _ in sorted({it for it in sources if it.component == "main"}):
        enabled = {it.component for it in sources if it.origin == origin}
        if components := " ".join(sorted(wanted.get(origin, set()) - enabled)):
            text, extension = Path(file).read_text(), Path(file).suffix
            copy = _copy_paragraph if extension == ".sources" else _copy_line
            texts[extension] = texts.get(extension, "") + copy(text, entry, components)
    return texts


def _copy_line(text: str, entry: int, components: str) -> str:
    line = text.splitlines()[entry - 1]
    head = re.match(r"\s*deb\s+(\[[^\]]*\]\s*)?\S+\s+\S+", line)
    return f"{head[0]} {components}\n" if head else ""


def _copy_paragraph(text: str, entry: int, components: str) -> str:
    without_comments = re.sub(r"(?m)^#.*\n?", "", text)
    paragraph = re.split(r"\n\s*\n", without_comments.strip())[entry - 1]
    return (
        re.sub(r"(?mi)^Components:.*(\n[ \t].*)*", f"Components: {components}", paragraph) + "\n\n"
    )


def _known_sources() -> list[Source]:
    fields = "$(SOURCESENTRY)\t$(ORIGIN)\t$(COMPONENT)"
    command = ["apt-get", "indextargets", "--format", fields, "Created-By: Packages"]
    listed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    found = re.findall(r"(?m)^(.+):(\d+)\t(.+)\t(.+)$", listed)
    return [Source(file, int(entry), *rest) for file, entry, *rest in found]


def _as_root(*command: str, text: str | None = None) -> None:
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    subprocess.run(
        [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command],
        input=text,
        text=True,
        check=True,
    )


def _install(needs: list[Need]) -> None:
    packages = [need.package for need in needs]
    print(f"About to install with apt-get, as root: {', '.join(packages)}", flush=True)
    # A broken source of someone else's must not stop us. If ours is broken, the install says so.
    try:
        _as_root("apt-get", "update", "-qq")
    except subprocess.CalledProcessError:
        print("apt-get update failed: going on with the lists that are here", flush=True)
    wanted: dict[str, set[str]] = {}
    for origin, component in (pair for need in needs for pair in need.components.items()):
        wanted.setdefault(origin, set()).add(component)
    for extension, text in further_sources(_known_sources(), wanted).items():
        print(f"About to add these sources to {_SOURCES}{extension}:", flush=True)
        _as_root("tee", "-a", _SOURCES + extension, text=text)
        _as_root("apt-get", "update", "-qq")
    _as_root("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def main(names: list[str]) -> str | None:
    """Return what went wrong, if anything."""
    if sys.version_info < _OLDEST_PYTHON:
        return "a8kit needs Python 3.11 or later: name one, as in make PYTHON=python3.12"
    needs = [_NEEDS[name] for name in names if not is_present(name)]
    if not needs:
        return None
    advice = "\n".join(f"{need.package} is missing: {need.elsewhere}" for need in needs)
    if not shutil.which("apt-get"):
        return advice
    if os.geteuid() != 0 and not shutil.which("sudo"):
        return f"{advice}\nOr run this once as root: python3 {__file__} {' '.join(names)}"
    try:
        _install(needs)
    except subprocess.CalledProcessError:
        return f"apt-get failed.\n{advice}"
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
