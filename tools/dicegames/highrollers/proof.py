"""The exhaustive run: every position with every score, every roll, and every pass of the dice."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle

from dicegames.dice import ALL_ROLLS, Dice
from dicegames.highrollers.referee import NAMES, Referee
from dicegames.highrollers.rules import GOAL, OPENING, SEATS, STEP, positions, score
from dicegames.highrollers.table import ShippedTable
from dicegames.highrollers.table_file import TableMaker
from dicegames.judging import Judge
from dicegames.trials import Trial

_Positions = Sequence[tuple[int, int]]

_PARTS = 45
_COMPUTER_PARTS = 5
_ONE_FIVE, _NOTHING = (5, 2, 3), (2, 3, 4)


def proof_trials(table: TableMaker = ShippedTable) -> list[Trial]:
    """Split the proof into trials.

    Each part takes positions from all over, so that a fault tends to show in the first.
    """

    def trial(name: str, script: Callable[[Referee], None]) -> Trial:
        return Trial(name, partial(_play, script, table))

    every = positions()
    trials = [trial("passing the dice", _try_passes), trial("all rolls", _try_rolls)]
    for part in range(_COMPUTER_PARTS if table.computer else 0):
        script = partial(_try_computer, every[part::_COMPUTER_PARTS])
        trials.append(trial(f"computer moves, part {part + 1}", script))
    for part in range(_PARTS):
        trials.append(
            trial(f"positions, part {part + 1}", partial(_try_moves, every[part::_PARTS]))
        )
    return trials


def _play(script: Callable[[Referee], None], table: TableMaker, judge: Judge) -> None:
    script(Referee(judge, table))


def _put(referee: Referee, bank: int, turn: int) -> None:
    if referee.game.is_over:
        referee.play_again()
    referee.put(bank, turn)


def _try_moves(part: _Positions, referee: Referee) -> None:
    by_score: dict[int, list[Dice]] = {}
    for dice in ALL_ROLLS:
        by_score.setdefault(score(dice), []).append(dice)
    rolls = [cycle(alike) for alike in by_score.values()]
    referee.sit_down(NAMES[:2])
    for bank, turn in part:
        for roll in (None, *map(next, rolls)):
            _put(referee, bank, turn)
            if roll:
                referee.roll(roll)
            else:
                referee.bank()
            referee.judge.count("transitions")
        referee.judge.count("positions")


def _try_rolls(referee: Referee) -> None:
    referee.sit_down(NAMES[:2])
    for dice in ALL_ROLLS:
        _put(referee, OPENING, STEP)
        referee.roll(dice)
        referee.judge.count("different rolls")


def _try_computer(part: _Positions, referee: Referee) -> None:
    assert referee.table.computer
    referee.sit_down([referee.table.computer] * 2)
    for bank, turn in part:
        _put(referee, bank, turn)
        referee.watch_computer()


def _try_passes(referee: Referee) -> None:
    """For 2 to 8 seats: each seat passes in all three ways, wins, and begins a game."""
    for seats in SEATS:
        # The first and last seats share a name, and so a record of wins. One name is a near miss.
        names = [*NAMES[-1:], "MAXIMILIAM", "NAXIMILIAN", *NAMES[:4]][: seats - 1]
        referee.sit_down([*names, names[0]] if seats > 2 else NAMES[:2])
        _win(referee)
        for seat in range(seats):
            referee.play_again(first_seat=seat)
            _win(referee)
        referee.play_again()
        for bank, turn, move in (
            (0, 0, partial(referee.roll, _NOTHING)),
            (0, OPENING, referee.bank),
            (OPENING, GOAL - OPENING - STEP, partial(referee.roll, (1, 2, 3))),
        ):
            for _ in range(seats):
                referee.put(bank, turn)
                move()
                referee.judge.count("passes")
        _win(referee)
    referee.quit()


def _win(referee: Referee) -> None:
    referee.put(GOAL - STEP, 0)
    referee.roll(_ONE_FIVE)
