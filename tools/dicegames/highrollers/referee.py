"""Makes moves on a High Rollers table, and holds the screen against the oracle after each."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from dicegames.dice import ALL_ROLLS, Dice, spell
from dicegames.highrollers.rules import GOAL, OPENING, SEATS, Event, Game, score
from dicegames.highrollers.solver import fewest_turns
from dicegames.highrollers.table import ShippedTable, View
from dicegames.highrollers.table_file import TableMaker
from dicegames.judging import Judge, MismatchError
from dicegames.trials import Trial

NAMES = ("ANNA", "BEN", "CLARA", "DAVID", "EVE", "FRANK", "GRACE", "MAXIMILIAN")

_LONGEST_GAME = 5000
_WHIM = 0.15


class Referee:
    def __init__(self, judge: Judge, table: TableMaker = ShippedTable) -> None:
        self.judge = judge
        self.table = table(judge.atari)
        self.game = Game((0, 0), 0)
        self._names: tuple[str, ...] = ()
        self._wins: Counter[str | int] = Counter()
        self._dice: Dice | None = None

    def sit_down(self, names: Sequence[str]) -> None:
        """Start a game with these players, from the title or by SELECT after a game."""
        if self._names:
            self._press("SELECT")
        else:
            self.table.pass_title()
        self.judge.note(f"seat {', '.join(names)}")
        self.table.name_players(names)
        self._names, self._wins = tuple(names), Counter()
        self._begin()

    def play_again(self, first_seat: int | None = None) -> None:
        if first_seat is not None:
            self.table.load_first_seat(first_seat, len(self._names))
        self._press("START")
        self._begin(first_seat)

    def quit(self) -> None:
        self._press("OPTION")
        atari = self.judge.atari
        atari.wait_for_prompt()
        if self.judge.has_basic:
            atari.enter("PRINT 6*7")
            atari.expect("42")

    def put(self, bank: int, turn: int) -> None:
        """Give the seat whose turn it is this position."""
        self.judge.note(f"set bank {bank}, turn {turn}")
        banks, seat, _ = self.game
        self.table.set_position(seat, bank, turn)
        self.game = Game((*banks[:seat], bank, *banks[seat + 1 :]), seat, turn)

    def roll(self, dice: Dice | None = None) -> None:
        """Roll these dice, or whatever the program throws."""
        self.judge.note(f"{self._mover} rolls")
        if dice:
            self.table.load_dice(dice)
        self.table.roll()
        self._judge_roll(dice)

    def bank(self) -> None:
        self.judge.note(f"{self._mover} banks")
        self.table.bank()
        self._judge_bank()

    def watch_computer(self) -> None:
        banks, seat, turn = self.game
        should_bank = fewest_turns(banks[seat], turn)
        self.judge.note(f"{self._mover} should {'bank' if should_bank else 'roll'}")
        self.judge.count("computer moves")
        self.table.watch_computer()
        if should_bank:
            self._judge_bank()
        else:
            self._judge_roll(None)

    @property
    def is_computers_turn(self) -> bool:
        return self._names[self.game.seat] == self.table.computer

    @property
    def _mover(self) -> str:
        return f"seat {self.game.seat + 1}"

    def _press(self, key: str) -> None:
        self.judge.note(key)
        self.judge.count(key)
        self.table.press(key)

    def _begin(self, first_seat: int | None = None) -> None:
        view = self.table.read()
        seat = view.seat if first_seat is None else first_seat
        if seat not in range(len(self._names)):
            raise MismatchError(f"the arrow is at seat {seat + 1} of {len(self._names)}")
        self.game, self._dice = Game((0,) * len(self._names), seat), None
        self._check(view, "", 0, "")

    def _judge_roll(self, loaded: Dice | None) -> None:
        view = self.table.read()
        dice = loaded or view.dice
        if dice is None or dice not in ALL_ROLLS:
            raise MismatchError(f"expected three dice, but the screen shows {view.dice}")
        self.judge.amend(spell(dice))
        self.judge.tally.rolls[dice] += 1
        (_, seat, at_risk), self._dice = self.game, dice
        self.game, event = self.game.roll(dice)
        if event is Event.WON:
            self._wins[self._record(self.game.seat)] += 1
        points = {Event.SCORED: score(dice), Event.WON: 0}.get(event, at_risk)
        self._check(view, event, points, self._names[seat])

    def _judge_bank(self) -> None:
        banks, seat, turn = self.game
        self.game, event = self.game.bank()
        if not banks[seat] and turn:
            self.judge.count("opened" if event is Event.BANKED else "too little to open")
        if event is Event.BANKED:
            self._check(self.table.read(), event, turn, self._names[seat])
        else:
            self._check(self.table.read(), event, OPENING if turn else 0, "")

    def _record(self, seat: int) -> str | int:
        """The key under which a seat's wins are counted.

        Seats with one name share a record of wins. Each computer has a name of its own.
        """
        return seat if self._names[seat] == self.table.computer else self._names[seat]

    def _check(self, view: View, event: Event | str, points: int, named: str) -> None:
        banks, seat, turn = self.game
        if isinstance(event, Event):
            self.judge.count(event.value)
        expected = View(
            banks=banks,
            seat=seat,
            dice=self._dice,
            turn=turn,
            to_go=GOAL - banks[seat] - turn,
            names=self._names,
            wins=tuple(self._wins[self._record(each)] for each in range(len(banks))),
            event=event,
            points=points,
            named=named,
            prompt=self._prompt(),
        )
        self.judge.compare(expected, view)

    def _prompt(self) -> str:
        if self.game.is_over:
            return "game over"
        if self.is_computers_turn:
            return "computer"
        return "roll or bank" if self.game.may_bank else "roll"


def game_trial(seed: int, table: TableMaker = ShippedTable) -> Trial:
    """One whole game. The seed decides the players, the dice, the moves and the last key."""
    return Trial(f"game {seed}", partial(_play, seed, table), seed, f"--seed {seed} --games 1")


def _play(seed: int, table: TableMaker, judge: Judge) -> None:
    chance = judge.chance
    referee = Referee(judge, table)
    seats = SEATS[seed % len(SEATS)]
    # An even number of seats is taken two to a name, as the article advises.
    names = [NAMES[seat // 2 if seats in (4, 6) else seat] for seat in range(seats)]
    if table.computer and seats % 2:
        names[-1] = table.computer
    referee.sit_down(names)
    for _ in range(_LONGEST_GAME):
        banks, seat, turn = referee.game
        if referee.is_computers_turn:
            referee.watch_computer()
        # Now and then do the opposite of what is wise, to meet the illegal moves and the busts.
        elif fewest_turns(banks[seat], turn) != (chance.random() < _WHIM):
            referee.bank()
        else:
            referee.roll()
        if referee.game.is_over:
            break
    else:
        raise MismatchError(f"nobody has won after {_LONGEST_GAME:,} moves")
    judge.count("games")
    judge.keep_screen()
    (referee.play_again, referee.quit, partial(referee.sit_down, NAMES[:2]))[seed % 3]()
