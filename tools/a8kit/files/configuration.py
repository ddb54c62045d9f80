"""Finds and reads an a8kit.toml: a project's, or the one in the user's configuration folder."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, Span, StrPath, diagnostic
from a8kit.files.file import SizeLimit, open_host_file
from a8kit.files.settings import MACHINES, TARGETS, VIDEO_SYSTEMS
from a8kit.text import decode

FILE_NAME = "a8kit.toml"
USER_KEYS = ("machine", "video", "os_rom", "basic_rom", "interpreter")
KEYS = ("main", "files", "drives", "target", *USER_KEYS)
_LISTS = ("files", "drives")
_CHOICES = {"target": TARGETS, "machine": MACHINES, "video": VIDEO_SYSTEMS}
_LIMIT = SizeLimit(1 << 16, f"an {FILE_NAME}")
_BACKSLASH_ADVICE = "write a path with /, since in double quotes \\ starts an escape"


class ConfiguredValue(NamedTuple):
    """A key's value, or one item of its list, and where it is written."""

    text: str
    span: Span

    @property
    def place(self) -> str:
        return f"{self.span.file}:{self.span.line}"

    def error(self, message: str) -> ProgramError:
        return ProgramError([diagnostic(self.span, message, "configuration")])


Configuration = dict[str, list[ConfiguredValue]]


def user_file() -> str:
    """The path of the user's own a8kit.toml, which need not exist."""
    usual = os.environ.get("APPDATA") if sys.platform == "win32" else None
    folder = os.environ.get("XDG_CONFIG_HOME") or usual or os.path.expanduser("~/.config")
    return os.path.join(folder, "a8kit", FILE_NAME)


def find_project_file(start: StrPath) -> str | None:
    """The nearest a8kit.toml at or above a file or a folder. It is relative if `start` is."""
    whole = Path(os.path.abspath(start))
    for folder in (whole, *whole.parents):
        path = os.path.join(folder, FILE_NAME)
        if os.path.isfile(path) and os.path.realpath(path) != os.path.realpath(user_file()):
            # On Windows there is no relative path to another drive.
            with suppress(ValueError):
                return path if os.path.isabs(start) else os.path.relpath(path)
            return path
    return None


def is_in_project(path: StrPath, project_file: str) -> bool:
    """Whether a path lies in a project's folder, both as it is spelt and where its links lead."""
    folder = os.path.dirname(project_file)
    # The spelling comes first, since on Windows merely resolving \\HOST\SHARE calls that host.
    return all(
        Path(resolve(path)).is_relative_to(resolve(folder))
        for resolve in (os.path.abspath, os.path.realpath)
    )


def read_user_configuration() -> Configuration:
    path = user_file()
    return read_configuration(path, USER_KEYS) if os.path.isfile(path) else {}


def read_configuration(path: str, keys: Sequence[str] = KEYS) -> Configuration:
    """Read a file that may have `keys`, or raise a `ProgramError` that holds all its mistakes."""
    document = decode(open_host_file(path, _LIMIT).data, path)
    for number, row in enumerate(document.rows, 1):
        if document.is_raw and (found := re.search("[^\0-\x7f]", row)):
            span = Span(path, number, found.end(), found.end() + 1)
            raise ConfiguredValue("", span).error("this is not UTF-8 text: save it as UTF-8")
    rows = [row.removeprefix("\ufeff") for row in document.rows]
    configuration: Configuration = {}
    mistakes: list[Diagnostic] = []
    for key, value in _parse(rows, path).items():
        name = ConfiguredValue(key, _key_span(key, rows, path))
        try:
            _check_key(name, keys)
            configuration[key] = list(_values(name, value, rows))
        except A8Error as error:
            mistakes += error.diagnostics
    if mistakes:
        raise ProgramError(mistakes)
    return configuration


def _parse(rows: list[str], path: str) -> dict[str, Any]:
    # Most commands find no file to read, and needn't pay for the parser.
    import tomllib

    try:
        return tomllib.loads("\n".join(rows))
    except (ValueError, RecursionError) as error:
        # Before Python 3.14 the place is only in the message.
        found = re.fullmatch(
            r"(?s)(.*?)(?: \(at (?:line (\d+), column (\d+)|end.*)\))?", str(error)
        )
        assert found
        line = int(found[2] or max(number for number, row in enumerate(rows, 1) if row))
        column = int(found[3] or len(rows[line - 1]) + 1)
        advice = _BACKSLASH_ADVICE if "\\" in rows[line - 1] else 'write lines like main = "a.bas"'
        message = f"this is not TOML ({found[1]}): {advice}"
        raise ConfiguredValue("", Span(path, line, column, column + 1)).error(message) from error


def _key_span(key: str, rows: list[str], path: str) -> Span:
    """Find where a key is written, which tomllib doesn't say."""
    pattern = re.compile(rf"""[\s\[]*+["']?({re.escape(key)})["']?\s*[=.\]]""")
    for number, row in enumerate(rows, 1):
        if found := pattern.match(row):
            return Span(path, number, found.start(1) + 1, found.end(1) + 1)
    return Span(path, 1, 1, 2)


def _value_span(text: str, key: Span, rows: list[str]) -> Span:
    """Find a value at or after its key. One that is spelt with escapes gets the key's place."""
    pattern = re.compile(rf"""[^#]*?(["']{re.escape(text)}["'])""")
    for number, row in enumerate(rows[key.line - 1 :], key.line):
        if found := pattern.match(row):
            return Span(key.file, number, found.start(1) + 1, found.end(1) + 1)
    return key


def _check_key(key: ConfiguredValue, keys: Sequence[str]) -> None:
    if key.text in keys:
        return
    if key.text in KEYS:
        raise key.error(f"{key.text} belongs in a project's {FILE_NAME}, and not in your own")
    from difflib import get_close_matches

    near = get_close_matches(key.text.lower(), keys, 1, cutoff=0.75)
    advice = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(keys)}"
    raise key.error(f"there is no key {key.text!r}: {advice}")


def _values(key: ConfiguredValue, value: object, rows: list[str]) -> Iterator[ConfiguredValue]:
    choices = _CHOICES.get(key.text)
    for item in value if isinstance(value, list) and key.text in _LISTS else [value]:
        # The 800 is a number to whoever writes it.
        found = ConfiguredValue(str(item), _value_span(str(item), key.span, rows))
        if choices and found.text.lower() not in choices:
            listed = ", ".join(f'"{it}"' for it in choices)
            raise found.error(f"{key.text} must be one of {listed}, and not {item!r}")
        if not (choices or isinstance(item, str)):
            wanted = (
                'a list of paths, as in ["a.dat"]' if key.text in _LISTS else "a path in quotes"
            )
            raise key.error(f"{key.text} must be {wanted}")
        if re.search("[\0-\x1f]", found.text):
            raise found.error(f"{found.text!r} has a control character: {_BACKSLASH_ADVICE}")
        # A path is in UTF-8 on the host too, even in an ASCII locale.
        text = found.text.lower() if choices else os.fsdecode(found.text.encode())
        yield found._replace(text=text)
