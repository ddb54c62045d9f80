"""Reads a script: one step a line, all checked before any is run."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from a8kit import atascii
from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, StrPath
from a8kit.emulator.controls import PADDLE_AT_LEFT, check_port, direction_bits
from a8kit.emulator.devices.sampling import PARTS
from a8kit.emulator.keyboard import CONSOLE_KEYS, UNHELD_KEYS, key_named, keystrokes
from a8kit.emulator.stepping.expressions import check_syntax
from a8kit.files.file import SizeLimit, open_host_file
from a8kit.files.outputs import Output, OutputKind
from a8kit.script.steps import ROW_MARK, WAIT_FOR_INPUT, WAIT_FOR_PROMPT, WATCH, OutputCheck, Step
from a8kit.text import decode

FRAME_LIMIT = 10_000_000
"""The longest wait, which is two emulated days."""

_LIMIT = SizeLimit(1 << 20, "a script")
_ERRORS_SHOWN = 20
_QUOTED = re.compile(r'"(.*?)"(?:\s+#.*)?')
_QUOTED_AND_WHOLE = re.compile(r'"(.*?)"\s+whole(?:\s+#.*)?', re.IGNORECASE)
_OUTPUT = re.compile(
    rf"((?:(?:{'|'.join(PARTS)})=[0-9a-f]{{8}} )*)(?:within (\S+) )?(?:ignore (.+) )?"
)
_HOLD_TO = re.compile(r"(?i)((?:press\s+\S|stick|fire)[^#]*?)\s+(to\s.*)")
_HOLD_UNTIL = re.compile(r"(?i)((?:stick|fire|press)\b.*?)\s+until\s+output\b(.*)")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s|$)")


def read_script(path: StrPath) -> list[Step]:
    """Read a script's steps, or raise one error that names every bad line."""
    name = os.fspath(path)
    steps, errors = [], []
    for number, line in _with_rows_joined(_lines(name, open_host_file(path, _LIMIT).data)):
        try:
            steps.append(replace(parse_step(line), place=f"{name}:{number}", written=line))
        except A8Error as error:
            errors.append(Diagnostic(name, number, 0, str(error), "script"))
        if len(errors) == _ERRORS_SHOWN:
            break
    if errors:
        raise ProgramError(errors)
    if not steps:
        raise A8Error("the script has no steps", name)
    return steps


def parse_step(line: str) -> Step:
    if found := _HOLD_UNTIL.fullmatch(line):
        return replace(parse_step(f"{found[1]} for 1"), frames=0, output=_output(found[2]).output)
    if found := _HOLD_TO.fullmatch(line):
        return replace(parse_step(f"{found[1]} for 1"), frames=0, line=_run(found[2]).line)
    verb, *argument = line.split(None, 1)
    if verb.lower() not in VERBS:
        raise A8Error(f"there is no step {verb[:40]!r}: use {', '.join(VERBS)}")
    return VERBS[verb.lower()]("".join(argument))


def _with_rows_joined(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield each step's line. The lines that follow `rows` are joined to it."""
    steps: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.startswith(ROW_MARK) and steps and words_of(steps[-1][1][0])[:1] == ["rows"]:
            steps[-1][1].append(line)
        else:
            steps.append((number, [line]))
    return ((number, "\n".join(parts)) for number, parts in steps)


def _lines(name: str, data: bytes) -> Iterator[tuple[int, str]]:
    document = decode(data, name)
    for number, row in enumerate(document.rows, 1):
        line = row.lstrip("\ufeff").strip()
        if line and not line.startswith("#"):
            if (document.is_raw and not line.isascii()) or "\0" in line:
                raise A8Error(f"{name}:{number}: this is not UTF-8 text: save the script as UTF-8")
            yield number, line


def check_visible(text: str) -> None:
    """Refuse to wait for text that the screen can never show."""
    if not text:
        raise A8Error("the text to wait for is missing")
    for char in text:
        if char not in atascii.CODES and char != "\n":
            raise A8Error(f"the screen never shows the character {char!r} (U+{ord(char):04X})")


def _text(argument: str) -> str:
    if quoted := _QUOTED.fullmatch(argument):
        return quoted[1]
    if argument.startswith('"'):
        raise A8Error('text that starts with " must end with one')
    if _COMMENT.search(argument):
        raise A8Error("is # part of the text, or a comment? Put the text in quotes")
    if "\t" in argument:
        raise A8Error("is the tab part of the text? Put the text in quotes")
    return argument


def words_of(argument: str) -> list[str]:
    return re.split(r"(?:^|\s)#", argument, maxsplit=1)[0].lower().split()


def _frames(word: str) -> int:
    if not (re.fullmatch(r"[0-9]{1,9}", word) and 1 <= int(word) <= FRAME_LIMIT):
        raise A8Error(f"the number of frames must be 1 to {FRAME_LIMIT}, not {word[:40]!r}")
    return int(word)


def _port_and_frames(words: list[str]) -> tuple[int, int]:
    """Read `[port N] [for FRAMES]`. No frames means one press."""
    found = re.fullmatch(r"(?:port (\d{1,9}) )?(?:for (\S+) )?", "".join(f"{w} " for w in words))
    if not found:
        raise A8Error(f"only 'port N' and 'for FRAMES' may follow, not {' '.join(words)[:40]!r}")
    port = int(found[1] or 1)
    check_port(port)
    return port, _frames(found[2]) if found[2] else 0


def _type(argument: str) -> Step:
    text = _text(argument)
    if not keystrokes(text):
        raise A8Error("the text to type is missing")
    return Step("type", text)


def _enter(argument: str) -> Step:
    text = _text(argument)
    keystrokes(text)
    return Step("enter", text)


def _press(argument: str) -> Step:
    # The key itself may be #.
    key, *rest = argument.split(None, 1) or [""]
    words = words_of("".join(rest))
    if key.upper() not in CONSOLE_KEYS and (words or key.upper() not in UNHELD_KEYS):
        key_named(key)
    if not words:
        return Step("press", key)
    if len(words) != 2 or words[0] != "for":
        raise A8Error("press takes one key, and 'for FRAMES' to hold it")
    return Step("press", key, _frames(words[1]))


def _stick(argument: str) -> Step:
    direction, *rest = words_of(argument) or [""]
    direction_bits(direction)
    with_fire = rest[:1] == ["fire"]
    port, frames = _port_and_frames(rest[1:] if with_fire else rest)
    if with_fire and not frames:
        raise A8Error(f"say how long to hold both, as in: stick {direction} fire for 20")
    return Step("stick", direction, frames, port, with_fire=with_fire)


def _fire(argument: str) -> Step:
    port, frames = _port_and_frames(words_of(argument))
    return Step("fire", frames=frames, port=port)


def _paddle(argument: str) -> Step:
    found = re.fullmatch(r"([0-7]) ([0-9]{1,3})", " ".join(words_of(argument)))
    if not found or int(found[2]) > PADDLE_AT_LEFT:
        raise A8Error(
            f"paddle takes a number from 0 to 7 and a value from 0 to {PADDLE_AT_LEFT}: "
            "paddle 0 114"
        )
    return Step("paddle", f"{found[1]} {int(found[2])}")


def _expect(argument: str) -> Step:
    whole = None if _QUOTED.fullmatch(argument) else _QUOTED_AND_WHOLE.fullmatch(argument)
    text = whole[1] if whole else _text(argument)
    check_visible(text)
    return Step("expect", text, whole=bool(whole))


def _rows(argument: str) -> Step:
    """Read the rows from the following lines, which `_with_rows_joined` has added to this one."""
    lines = [line for line in argument.split("\n") if words_of(line)]
    rows = [line[1:] for line in lines if line.startswith(ROW_MARK)]
    if len(rows) < len(lines) or not "".join(rows):
        raise A8Error(f"rows stands alone, above lines of text that each start with {ROW_MARK}")
    check_visible("".join(rows))
    return Step("rows", "\n".join(rows))


def _watch(argument: str) -> Step:
    if words_of(argument):
        raise A8Error("watch stands alone")
    return WATCH


def _output(argument: str) -> Step:
    # The name of a file that is ignored keeps its case.
    words = re.split(r"(?:^|\s)#", argument, maxsplit=1)[0].split()
    if not (found := _OUTPUT.fullmatch("".join(f"{word} " for word in words))):
        raise A8Error("output takes checksums, as in: output text=5d41402a within 600 ignore row 0")
    checksums = tuple(re.findall(r"(\w+)=(\w+)", found[1]))
    ignore = tuple(found[3].split(", ")) if found[3] else ()
    within = _frames(found[2]) if found[2] else 0
    return Step("output", output=OutputCheck(checksums, ignore, within))


def _match(argument: str) -> Step:
    pattern = _text(argument)
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise A8Error(f"this is not a regular expression: {error}") from error
    if not pattern:
        raise A8Error("the pattern to wait for is missing")
    return Step("match", pattern)


def _wait(argument: str) -> Step:
    match words_of(argument):
        case ["for", "input"]:
            return WAIT_FOR_INPUT
        case ["for", "prompt"]:
            return WAIT_FOR_PROMPT
        case [count] | [count, "frame" | "frames"]:
            return Step("wait", frames=_frames(count))
    raise A8Error("wait takes a number of frames, 'for input' or 'for prompt'")


def _run(argument: str) -> Step:
    if not (found := re.fullmatch(r"to ([0-9]{1,5}|[a-z_][\w.]*)", " ".join(words_of(argument)))):
        raise A8Error("to takes a line's number or a label, as in: run to 120")
    return Step("run", line=found[1].upper())


def _rnd(argument: str) -> Step:
    words = words_of(argument)
    if not (words and all(re.fullmatch(r"0|0?\.[0-9]+", word) for word in words)):
        raise A8Error("rnd takes numbers from 0 up to but not including 1, as in: rnd 0 0.5")
    return Step("rnd", rnd=tuple(map(float, words)))


def _seed(argument: str) -> Step:
    number = " ".join(words_of(argument))
    if not re.fullmatch(r"-?[0-9]{1,20}", number):
        raise A8Error("seed takes one whole number")
    return Step("seed", number)


def _screenshot(argument: str) -> Step:
    name = _text(argument)
    if not name.lower().endswith(".png"):
        raise A8Error("screenshot takes a file name that ends in .png")
    if "\0" not in name and not Path(os.path.realpath(name)).is_relative_to(Path.cwd()):
        raise A8Error(f"{name} is outside the current folder, where a script may not write")
    Output(name, OutputKind.PICTURE)
    return Step("screenshot", name)


def _with_basic(verb: str, keyword: str, argument: str) -> Step:
    """Read a step whose argument is what would follow `keyword` in BASIC."""
    text = re.sub(r'("[^"]*")|\s+#.*', lambda found: found[1] or "", argument)
    check_syntax(keyword, text)
    return Step(verb, text)


VERBS: dict[str, Callable[[str], Step]] = {
    "type": _type,
    "enter": _enter,
    "press": _press,
    "stick": _stick,
    "fire": _fire,
    "paddle": _paddle,
    "expect": _expect,
    "match": _match,
    "rows": _rows,
    "watch": _watch,
    "output": _output,
    "wait": _wait,
    "run": _run,
    "rnd": _rnd,
    "seed": _seed,
    "screenshot": _screenshot,
    "print": partial(_with_basic, "print", "PRINT"),
    "assert": partial(_with_basic, "assert", "PRINT"),
    "set": partial(_with_basic, "set", "LET"),
    "poke": partial(_with_basic, "poke", "POKE"),
}
"""Each verb, with the function that reads what follows it."""
