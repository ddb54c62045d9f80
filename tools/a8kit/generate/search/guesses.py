"""Chooses what to try at a wait for input."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from a8kit import atascii
from a8kit.basic.syntax import tree
from a8kit.emulator.controls import DIRECTIONS
from a8kit.emulator.events import Control
from a8kit.emulator.keyboard import CONSOLE_KEYS, NAMED_KEYS, key_named
from a8kit.emulator.machine import Machine
from a8kit.generate.search.experience import Experience, Guess, Record, Wait
from a8kit.generate.search.goals import Goals, typeable, written_by
from a8kit.generate.search.values import MachineValues, Value
from a8kit.script.steps import Step

_PLAIN_KEYS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789*+-=<>,./;"
_KEY_NAMES = [*_PLAIN_KEYS, *NAMED_KEYS, *"!#$%&'()?@:[]^_|"]
_KEYS_BY_CODE = {key_named(name).code: name for name in _KEY_NAMES}
_KEYS_BY_ATASCII = {
    atascii.EOL: "RETURN", 0x1B: "ESC", 0x1C: "UP", 0x1D: "DOWN", 0x1E: "LEFT", 0x1F: "RIGHT",
    0x20: "SPACE", 0x7D: "CLEAR", 0x7E: "BACKSPACE", 0x7F: "TAB",
}  # fmt: skip
_EXTREMES = (0, -1, 0.5, 99, 256, 1000, 32768, 1e6, -1000)
_COMMON_WORDS = ("Y", "N", "YES", "NO", "ANN", "", "A VERY LONG ANSWER TO THE QUESTION")
_OPERANDS_TRIED, _USEFUL_TRIED, _LONGEST_ANSWER = 24, 20, 60
_UNTRIED_WEIGHT = 3
_WAITS = {20: 1, 120: 1.5, 480: 0.3}
"""Frames to let pass, and the weight of each. A long wait costs as much as many other moves."""


def number_text(number: float) -> str:
    return f"{number:.9G}"


class Guesser:
    """Picks an input to try at random, favouring untried ones and those that have been useful."""

    def __init__(self, goals: Goals, random: Random) -> None:
        self._goals = goals
        self._random = random

    def guess(self, machine: Machine, wait: Wait, known: Experience, reached: int) -> Guess:
        weights: dict[Guess, float] = {}
        for guess, weight in self._candidates(machine, wait, known, reached):
            weights[guess] = max(weight, weights.get(guess, 0))
        for guess in weights:
            record = known.records.get(guess)
            weights[guess] *= _promise(record) if record else _UNTRIED_WEIGHT
        [guess] = self._random.choices(list(weights), list(weights.values()))
        return guess

    def habitual(self, known: Experience) -> Guess | None:
        """Pick a guess that has been useful at this wait, or None if a fresh one should be tried.

        Most fresh guesses are refused or ignored, so it takes known ones to get far into a game.
        """
        weights = {
            guess: record.rewards**0.5 * record.liveliness**2 / len(guess)
            for guess, record in known.records.items()
            if record.rewards
        }
        # The lower the best known guess's weight, the likelier a fresh guess is to be tried.
        if self._random.random() >= 2 * max(weights.values(), default=0):
            return None
        [guess] = self._random.choices(list(weights), list(weights.values()))
        return guess

    def with_luck(self, guess: Guess, draws: int) -> Guess:
        """Return the guess with `draws` chosen results for the calls of RND that follow it.

        Values near 0 and 1 are favoured, since rare events often depend on them.
        """
        choose = self._random.choice
        ends = [0.001, 0.999, round(self._random.uniform(0.001, 0.999), 3)]
        spread = [round(0.025 + step / 20, 3) for step in range(20)]
        pool = choose([[choose(ends)], ends, spread, spread])
        return *guess[:-1], replace(guess[-1], rnd=tuple(choose(pool) for _ in range(draws)))

    def _wants_number(self, wait: Wait) -> bool:
        statement = self._goals.statements.get(wait.place)
        names = written_by(statement) if statement and wait.takes_line else []
        return bool(names) and not names[0].endswith("$")

    def _candidates(
        self, machine: Machine, wait: Wait, known: Experience, reached: int
    ) -> Iterator[tuple[Guess, float]]:
        useful = known.useful
        for guess in self._random.sample(useful, min(len(useful), _USEFUL_TRIED)):
            yield guess, 3
        if wait.polls:
            yield from (((move,), weight) for move, weight in self._controls(wait.controls))
        if wait.takes_keys:
            # Of a value that comes up twice, the greater weight is kept.
            found = sorted(self._operands(machine, wait, known, reached), key=lambda it: it[1])
            operands = list(dict(found).items())
            screen = typeable(b" ".join(machine.screen.atascii))
            if wait.takes_line:
                for text, weight in self._lines(wait, known, operands, screen):
                    yield (Step("enter", text[:_LONGEST_ANSWER]),), weight
            else:
                yield from self._keys(operands, screen)

    def _operands(
        self, machine: Machine, wait: Wait, known: Experience, reached: int
    ) -> Iterator[tuple[Value, float]]:
        """Yield the current values that the input is compared with, each with a weight."""
        goals, values = self._goals, MachineValues(machine)
        is_read_here = not wait.polls and wait.place in goals.statements
        reader = wait.place if is_read_here else None
        indexes = [it for it in sorted(known.comparisons) if goals.operands(it, reader)]
        self._random.shuffle(indexes)
        count = 0
        for index in indexes:
            for given, wanted in goals.operands(index, reader):
                if (value := values.of(wanted)) is not None:
                    weight = 6 if goals.comparisons[index].outcomes & ~reached else 2
                    yield value, weight
                    if isinstance(value, bytes) and (whole := _spliced(given, value, values)):
                        yield whole, weight
                    count += 1
            if count >= _OPERANDS_TRIED:
                return

    def _lines(
        self, wait: Wait, known: Experience, operands: list[tuple[Value, float]], screen: str
    ) -> Iterator[tuple[str, float]]:
        choose, goals = self._random.choice, self._goals
        wants_number = self._wants_number(wait)
        for value, weight in operands:
            if isinstance(value, bytes):
                yield from [] if wants_number else [(typeable(value), weight)]
                continue
            yield number_text(value), weight if wants_number else weight / 3
            yield number_text(value + choose((-1, 1))), weight / 3
            if not wants_number and value == int(value) and 0 < value < 0x7B:
                # It may be a character's code, or a length.
                yield typeable(bytes([int(value)])) if value > 0x20 else "A" * int(value), 1
        for text, weight in self._numbers(screen):
            yield text, weight if wants_number else weight / 3
        if wants_number:
            yield "HELLO", 0.2
            return
        words = re.findall(r"[A-Za-z]+", screen) or ["A"]
        yield from ((word, 1) for word in self._random.sample(_COMMON_WORDS, 3))
        yield from ((word, 1) for word in (choose(words), choose(words[-12:]), choose(words)[0]))
        yield choose(_PLAIN_KEYS), 1
        vocabulary = goals.words or words
        yield from ((choose(vocabulary), 1.5) for _ in range(3))
        # Adventures take a verb and a noun, and board games a pair of places.
        starts = [it[0].text for it in known.useful if it[0].verb == "enter"] or vocabulary
        verb = choose(choose((starts, vocabulary))).partition(" ")[0]
        yield f"{verb} {choose(choose((vocabulary, words)))}", 2
        yield "".join(choose(choose(("ABCDEFGH", "12345678"))) for _ in range(choose((2, 3, 4)))), 1

    def _numbers(self, screen: str) -> Iterator[tuple[str, float]]:
        random = self._random
        yield from ((str(random.randint(1, top)), 1.5) for top in (3, 9, 100))
        yield number_text(random.choice(_EXTREMES)), 0.7
        yield number_text(random.choice(self._goals.numbers or [1])), 0.7
        if shown := re.findall(r"\d{1,9}", screen):
            yield from ((random.choice(some), 1) for some in (shown, shown[-4:]))

    def _keys(
        self, operands: list[tuple[Value, float]], screen: str
    ) -> Iterator[tuple[Guess, float]]:
        choose = self._random.choice
        for value, weight in operands:
            if isinstance(value, bytes):
                if text := typeable(value)[:12]:
                    yield _key_by_key(text, returns=len(text) > 1), weight
                    yield _key_by_key(text, returns=True), weight / 2
            elif value == int(value) and 0 <= value < 0xFF:
                code = int(value)
                if name := _KEYS_BY_CODE.get(code):
                    yield (Step("press", name),), weight / 2
                yield (_key_for(code),), weight / 2
                yield (_key_for(code + choose((-1, 1))),), weight / 8
        yield from (((Step("press", name),), 1) for name in ("RETURN", "SPACE"))
        yield (Step("press", choose(_KEY_NAMES)),), 0.5
        yield _key_by_key(choose("YN123456789")), 1
        yield _key_by_key(choose(re.findall(r"\b\w\b", screen) or "A")), 1
        yield _key_by_key(choose(re.findall(r"\b\w", screen) or "A")), 0.5
        yield _key_by_key(str(self._random.randint(0, choose((4, 9, 100)))), returns=True), 0.7
        yield _key_by_key(choose(self._goals.words or ["ANN"])[:12], returns=True), 0.3

    def _controls(self, controls: Control) -> Iterator[tuple[Step, float]]:
        choose = self._random.choice
        yield from ((Step("wait", frames=frames), weight) for frames, weight in _WAITS.items())
        ports = (1, Control.STICK_1, Control.TRIGGER_1), (2, Control.STICK_2, Control.TRIGGER_2)
        for port, stick, trigger in ports:
            if controls & stick:
                for direction in DIRECTIONS:
                    yield Step("stick", direction, port=port), 0.5 if "-" in direction else 2
                yield Step("stick", choose(list(DIRECTIONS)), choose((30, 120)), port), 1
            if controls & trigger:
                yield Step("fire", port=port), 3
                yield Step("fire", frames=60, port=port), 0.3
        if controls & Control.CONSOLE:
            yield from ((Step("press", name), 1.5) for name in CONSOLE_KEYS)
        if controls & Control.HELP:
            yield Step("press", "HELP"), 1


def _promise(record: Record) -> float:
    weight: float = (1 + record.rewards) / (1 + record.tries) ** 0.5
    return weight * record.liveliness


def _key_for(code: int) -> Step:
    if name := _KEYS_BY_ATASCII.get(code):
        return Step("press", name)
    if 1 <= code <= 26:
        return Step("press", f"CTRL+{chr(code + 0x40)}")
    return _key_by_key(typeable(bytes([code & 0xFF])))[0]


def _key_by_key(text: str, *, returns: bool = False) -> Guess:
    keys = (Step("press", "SPACE") if char == " " else Step("type", char) for char in text)
    return *keys, *[Step("press", "RETURN")] * returns


def _spliced(given: tree.Expression, part: bytes, values: MachineValues) -> bytes | None:
    """Return the whole string that `given` is a substring of, with `part` written at that place.

    The result passes a comparison of that substring. It is None if `given` is no substring, or
    can't be read.
    """
    if not (isinstance(given, tree.Variable) and given.subscripts):
        return None
    whole, first = values.of(given._replace(subscripts=())), values.of(given.subscripts[0])
    if not isinstance(whole, bytes) or isinstance(first, bytes | None):
        return None
    start = min(max(int(first) - 1, 0), _LONGEST_ANSWER)
    return whole[:start].ljust(start, b"A") + part + whole[start + len(part) :]
