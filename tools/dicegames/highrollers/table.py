"""What the referee knows of a High Rollers program: its screen and its controls."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from a8kit import A8Error, Atari
from dicegames.dice import Dice, read_dice
from dicegames.highrollers.rules import Event
from dicegames.judging import MismatchError


class View(NamedTuple):
    """What the screen says. Leave as None whatever a listing doesn't show: it isn't judged."""

    banks: tuple[int, ...]
    seat: int
    """The seat with the arrow, counting from 0. After the game, the winner's."""
    dice: Dice | None
    """The last roll. It may be None until there has been one."""
    turn: int | None = None
    to_go: int | None = None
    names: tuple[str, ...] | None = None
    wins: tuple[int, ...] | None = None
    event: Event | str | None = None
    """What the message says that the last move came to."""
    points: int | None = None
    """The points that it says were scored, banked, lost or needed to open, or else 0."""
    named: str | None = None
    """The player whom it names, or else an empty string."""
    prompt: str | None = None
    """What is asked for: "roll", "roll or bank", "computer" or "game over"."""


class Table(ABC):
    """Subclass this to referee another listing. The controls are the article's unless overridden.

    A method that acts returns once the program is waiting for its next input.
    """

    computer: str | None = None
    """The name that gives a seat to the computer, if the listing has computer players."""

    def __init__(self, atari: Atari) -> None:
        self.atari = atari

    @abstractmethod
    def pass_title(self) -> None:
        """Get from power-on to the question of how many play."""

    @abstractmethod
    def read(self) -> View:
        """Read the screen, and nothing else."""

    def name_players(self, names: Sequence[str]) -> None:
        for answer in (str(len(names)), *names):
            self.atari.enter(answer)
        self.atari.wait_for_input()

    def roll(self) -> None:
        self.atari.stick("up")
        self.atari.wait_for_input()

    def bank(self) -> None:
        self.atari.fire()
        self.atari.wait_for_input()

    def press(self, console_key: str) -> None:
        self.atari.press(console_key)
        self.atari.wait_for_input()

    def watch_computer(self) -> None:
        """Let the computer make one move."""
        before = self.atari.screen
        self.atari.wait_until(lambda: self.atari.screen != before)
        self.atari.wait_for_input()

    # Only an exhaustive run uses the rest.

    def load_dice(self, dice: Dice) -> None:
        """Make this the next roll."""
        self.atari.dictate_choices(*dice, out_of=6)

    def load_first_seat(self, seat: int, seats: int) -> None:
        """Make this seat begin the next game."""
        self.atari.dictate_choices(seat + 1, out_of=seats)

    def set_position(self, seat: int, bank: int, turn: int) -> None:
        """Change the variables of the seat whose turn it is. The screen may lag until it moves."""
        raise A8Error(f"an exhaustive run needs {type(self).__name__} to define set_position()")


_SEAT = re.compile(r" (─→|  )(.{10}) *(\d+)  [●.]{12} *(\d+) *")
_MESSAGES = {
    Event.SCORED: r"(.+) SCORES (\d+)(?:\. A TRIPLE!)?",
    Event.NO_POINTS: r"NO POINTS  (.+) (?:LOSES (\d+)|PASSES)",
    Event.OVER: r"OVER 3000  (.+) (?:LOSES (\d+)|PASSES)",
    Event.BANKED: r"(.+) BANKS (\d+)",
    Event.ILLEGAL: r"ILLEGAL MOVE  ()(?:YOU NEED (\d+) TO OPEN|NOTHING TO BANK)",
    Event.WON: r"EXACTLY 3000  (.+) WINS!()",
}
_PROMPTS = {
    "roll": "{}: ROLL THE DICE( TO OPEN)?",
    "roll or bank": r"{}: ROLL OR BANK\?",
    "computer": r"{} IS THINKING\.\.\.",
    "game over": "START  PLAY AGAIN .*",
}


class ShippedTable(Table):
    """The screen of this project's HIROLLER.BAS."""

    computer = "*"

    def pass_title(self) -> None:
        self.press("START")
        self.atari.type("N")

    def read(self) -> View:
        # Row 0 of the screen's memory is displayed as two lines.
        rows = self.atari.screen.rows[1:]
        seats = [seat for row in rows[4:12] if (seat := _SEAT.fullmatch(row))]
        arrows = [index for index, seat in enumerate(seats) if seat[1].strip()]
        if len(arrows) != 1:
            raise MismatchError(f"expected a scoreboard with one arrow, but found {len(arrows)}")
        names = [seat[2].rstrip() for seat in seats]
        event, named, points = _message(rows[19].strip())
        return View(
            banks=tuple(int(seat[3]) for seat in seats),
            seat=arrows[0],
            dice=read_dice(rows, top=13, left=2),
            turn=_number("THIS TURN", rows[14]),
            to_go=_number("TO GO", rows[16]),
            names=tuple(map(_as_typed, names)),
            wins=tuple(int(seat[4]) for seat in seats),
            event=event,
            points=points,
            named=_as_typed(named),
            prompt=_prompt(rows[21].strip(), names[arrows[0]]),
        )

    def set_position(self, seat: int, bank: int, turn: int) -> None:
        self.atari.vars[f"BANK({seat + 1})"] = bank
        self.atari.vars["TURN"] = turn


def _as_typed(name: str) -> str:
    return re.sub(r"\*ATARI \d", "*", name)


def _message(text: str) -> tuple[Event | str, str, int]:
    for event, pattern in _MESSAGES.items():
        if match := re.fullmatch(pattern, text):
            return event, match[1], int(match[2] or 0)
    return text, "", 0


def _prompt(text: str, name: str) -> str:
    for prompt, pattern in _PROMPTS.items():
        if re.fullmatch(pattern.format(re.escape(name)), text):
            return prompt
    return repr(text)


def _number(label: str, row: str) -> int:
    match = re.search(rf"{label} *(-?\d+) *$", row)
    if not match:
        raise MismatchError(f"expected a number after {label}")
    return int(match[1])
