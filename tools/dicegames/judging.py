"""What both referees share: comparing the screen with the oracle, and reporting a difference."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, Protocol

from a8kit import A8Error, Atari
from dicegames.dice import Dice
from dicegames.last_screen import LastScreen

_MOVES_KEPT = 40


class MismatchError(A8Error, AssertionError):
    """The program did something that the rules don't allow, or failed to go on."""


class ScreenView(Protocol):
    """What a screen says, as a named tuple."""

    def _asdict(self) -> dict[str, Any]: ...


class Tally:
    """What was checked, in one trial or in many."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.rolls: Counter[Dice] = Counter()
        self.frames = 0
        self.last_screen: LastScreen | None = None

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.rolls += other.rolls
        self.frames += other.frames
        self.last_screen = other.last_screen or self.last_screen


class Judge:
    """Keeps the record of one trial."""

    def __init__(self, atari: Atari, chance: Random | None = None, has_basic: bool = True) -> None:
        self.atari = atari
        self.has_basic = has_basic
        """Whether a game that ends leaves BASIC's prompt. One in machine code doesn't."""
        self.chance = chance or Random(0)
        """The source of the trial's choices, some of which are left out to shorten a failure."""
        self.tally = Tally()
        self._moves: deque[str] = deque(maxlen=_MOVES_KEPT)
        self._move_count = 0

    def note(self, move: str) -> None:
        self._moves.append(move)
        self._move_count += 1

    def amend(self, detail: str) -> None:
        """Add what is known only once the last move has been made."""
        self._moves[-1] += f" {detail}"

    def count(self, what: str) -> None:
        self.tally.counts[what] += 1

    def keep_screen(self, respell: Callable[[str], str] = str) -> None:
        self.tally.last_screen = LastScreen(self.atari.screen, respell)

    def compare(self, expected: ScreenView, actual: ScreenView) -> None:
        """Raise if two views differ. A field that is None on either side is one that can't be
        judged.
        """
        self.count("screens checked")
        if type(expected) is not type(actual):
            raise MismatchError(
                f"expected the screen for {type(expected).__name__}, "
                f"but it is the one for {type(actual).__name__}"
            )
        if differences := list(_differences(expected._asdict(), actual._asdict())):
            raise MismatchError("\n  ".join(["the screen and the rules disagree:", *differences]))

    def history(self) -> str:
        dropped = self._move_count - len(self._moves)
        moves = ([f"({dropped} earlier moves)"] if dropped else []) + list(self._moves)
        return "; ".join(moves) or "none"


def _differences(expected: Mapping[str, Any], actual: Mapping[str, Any]) -> Iterator[str]:
    for field, wanted in expected.items():
        seen = actual[field]
        if wanted is None or seen is None or wanted == seen:
            continue
        if isinstance(wanted, Mapping):
            for key in {**wanted, **seen}:
                if wanted.get(key) != seen.get(key):
                    yield f"{field}, {key}: {_versus(wanted.get(key), seen.get(key))}"
        else:
            yield f"{field}: {_versus(wanted, seen)}"


def _versus(wanted: object, seen: object) -> str:
    wanted, seen = (getattr(it, "value", "nothing" if it is None else it) for it in (wanted, seen))
    return f"expected {wanted}, actual {seen}"
