"""Each kind of step in a script: a function that checks its argument and gives its action."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

from a8kit import atascii
from a8kit.diagnostics import A8Error, printable
from a8kit.emulator.atari import Atari, parts_of
from a8kit.emulator.debug.stepping.expressions import Evaluator, check_syntax
from a8kit.emulator.debug.stepping.places import Listings
from a8kit.emulator.input.controls import PADDLE_AT_LEFT, check_port, direction_bits
from a8kit.emulator.input.keyboard import CONSOLE_KEYS, UNHELD_KEYS, key_named, keystrokes
from a8kit.files.outputs import Output, OutputKind

FRAME_LIMIT = 10_000_000
"""For one wait: two emulated days."""
ROW_MARK = "|"

_QUOTED = re.compile(r'"(.*?)"(?:\s+#.*)?')
_QUOTED_AND_WHOLE = re.compile(r'"(.*?)"\s+whole(?:\s+#.*)?', re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)#(?:\s|$)")

Action = Callable[[Atari], object]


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


def _holding(
    frames: int, *keys: str, stick: str | None = None, fire: bool = False, port: int = 1
) -> Action:
    def hold(atari: Atari) -> None:
        with atari.hold(*keys, stick=stick, fire=fire, port=port):
            atari.wait(frames)

    return hold


def _type(argument: str) -> Action:
    text = _text(argument)
    if not keystrokes(text):
        raise A8Error("the text to type is missing")
    return lambda atari: atari.type(text)


def _enter(argument: str) -> Action:
    text = _text(argument)
    keystrokes(text)
    return lambda atari: atari.enter(text)


def _press(argument: str) -> Action:
    # The key itself may be #.
    key, *rest = argument.split(None, 1) or [""]
    words = words_of("".join(rest))
    if key.upper() not in CONSOLE_KEYS and (words or key.upper() not in UNHELD_KEYS):
        key_named(key)
    if not words:
        return lambda atari: atari.press(key)
    if len(words) != 2 or words[0] != "for":
        raise A8Error("press takes one key, and 'for FRAMES' to hold it")
    return _holding(_frames(words[1]), key)


def _stick(argument: str) -> Action:
    direction, *rest = words_of(argument) or [""]
    direction_bits(direction)
    fire = rest[:1] == ["fire"]
    port, frames = _port_and_frames(rest[1:] if fire else rest)
    if frames:
        return _holding(frames, stick=direction, fire=fire, port=port)
    if fire:
        raise A8Error(f"say how long to hold both, as in: stick {direction} fire for 20")
    return lambda atari: atari.stick(direction, port)


def _fire(argument: str) -> Action:
    port, frames = _port_and_frames(words_of(argument))
    return _holding(frames, fire=True, port=port) if frames else lambda atari: atari.fire(port)


def _paddle(argument: str) -> Action:
    found = re.fullmatch(r"([0-7]) (\d{1,3})", " ".join(words_of(argument)))
    if not found or int(found[2]) > PADDLE_AT_LEFT:
        raise A8Error(
            f"paddle takes a number from 0 to 7 and a value from 0 to {PADDLE_AT_LEFT}: "
            "paddle 0 114"
        )
    return lambda atari: atari.paddle(int(found[1]), int(found[2]))


def _expect(argument: str) -> Action:
    whole = None if _QUOTED.fullmatch(argument) else _QUOTED_AND_WHOLE.fullmatch(argument)
    text = whole[1] if whole else _text(argument)
    check_visible(text)
    return lambda atari: atari.expect(text, whole=bool(whole))


def _rows(argument: str) -> Action:
    """The rows are on the lines that follow, which the script's reader has joined to this one."""
    lines = [line for line in argument.split("\n") if words_of(line)]
    rows = [line[1:] for line in lines if line.startswith(ROW_MARK)]
    if len(rows) < len(lines) or not "".join(rows):
        raise A8Error(f"rows stands alone, above lines of text that each start with {ROW_MARK}")
    check_visible("".join(rows))
    return lambda atari: atari.expect_rows(*rows)


def _match(argument: str) -> Action:
    try:
        pattern = re.compile(_text(argument))
    except (re.error, OverflowError, RecursionError) as error:
        raise A8Error(f"this is not a regular expression: {error}") from error
    if not pattern.pattern:
        raise A8Error("the pattern to wait for is missing")
    return lambda atari: atari.expect(pattern)


def _wait(argument: str) -> Action:
    match words_of(argument):
        case ["for", "input"]:
            return Atari.wait_for_input
        case ["for", "prompt"]:
            return Atari.wait_for_prompt
        case [count] | [count, "frame" | "frames"]:
            frames = _frames(count)
            return lambda atari: atari.wait(frames)
    raise A8Error("wait takes a number of frames, 'for input' or 'for prompt'")


def _rnd(argument: str) -> Action:
    words = words_of(argument)
    if not (words and all(re.fullmatch(r"0|0?\.[0-9]+", word) for word in words)):
        raise A8Error("rnd takes numbers from 0 up to but not including 1, as in: rnd 0 0.5")
    return lambda atari: atari.dictate_rnd(*map(float, words))


def _seed(argument: str) -> Action:
    """The machine is switched on with the seed. The step only makes sure of that."""
    number = " ".join(words_of(argument))
    if not re.fullmatch(r"-?[0-9]{1,20}", number):
        raise A8Error("seed takes one whole number")

    def check(atari: Atari) -> None:
        if atari.seed != int(number):
            raise A8Error(f"the script is for seed {number}, not {atari.seed}: use --seed {number}")

    return check


def _screenshot(argument: str) -> Action:
    name = _text(argument)
    if not name.lower().endswith(".png"):
        raise A8Error("screenshot takes a file name that ends in .png")
    if not Path(os.path.realpath(name)).is_relative_to(os.getcwd()):
        raise A8Error(f"{name} is outside the current folder, where a script may not write")
    Output(name, OutputKind.PICTURE)
    return lambda atari: atari.screenshot(name)


def _basic(keyword: str, argument: str) -> str:
    """What would follow this keyword in BASIC, without the comment."""

    text = re.sub(r'("[^"]*")|\s+#.*', lambda found: found[1] or "", argument)
    check_syntax(keyword, text)
    return text


def _evaluator(atari: Atari) -> "Evaluator":

    parts = parts_of(atari, once_started=True)
    return Evaluator(parts.machine, Listings(parts.machine, parts.sources))


def _print(argument: str) -> Action:
    text = _basic("PRINT", argument)
    return lambda atari: print(printable(_evaluator(atari).equation(text)), file=sys.stderr)


def _assert(argument: str) -> Action:
    text = _basic("PRINT", argument)

    def check(atari: Atari) -> None:
        evaluator = _evaluator(atari)
        value = evaluator.evaluate(text)
        if isinstance(value, str):
            raise A8Error(f"{text} is a string, which is neither true nor false")
        if not value:
            values = ", ".join(map(evaluator.equation, evaluator.operands(text)))
            reason = f"{text} is false" + f": {values}" * bool(values)
            raise parts_of(atari).waits.reports.failure(reason)

    return check


def _set(argument: str) -> Action:
    text = _basic("LET", argument)
    return lambda atari: _evaluator(atari).assign(text)


def _poke(argument: str) -> Action:
    text = _basic("POKE", argument)
    return lambda atari: _evaluator(atari).poke(text)


# These take no emulated time.
AT_A_STANDSTILL = ("print", "assert", "set", "poke", "rnd", "seed", "screenshot", "rows")
INPUTS = {
    "type": _type,
    "enter": _enter,
    "press": _press,
    "stick": _stick,
    "fire": _fire,
    "paddle": _paddle,
}
VERBS = {
    **INPUTS,
    "expect": _expect,
    "match": _match,
    "rows": _rows,
    "wait": _wait,
    "rnd": _rnd,
    "seed": _seed,
    "screenshot": _screenshot,
    "print": _print,
    "assert": _assert,
    "set": _set,
    "poke": _poke,
}
