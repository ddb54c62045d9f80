"""Plays at the Sic Bo table, and holds the screen against the oracle after each action."""

from functools import cache, partial

from dicegames.dice import ALL_ROLLS, Dice, spell
from dicegames.judging import Judge, MismatchError
from dicegames.sicbo.odds import bet_odds
from dicegames.sicbo.plain_text import as_plain_text
from dicegames.sicbo.rules import BANKROLL, BETS, PAY_TABLES, Game, Refusal
from dicegames.sicbo.table import Table
from dicegames.sicbo.views import Betting, Ending, Result, pay_line
from dicegames.trials import Trial

_LIGHTS_OFF = dict.fromkeys(BETS, "off")
_LONGEST_WAY = 16
_ROLLS_IN_A_GAME = 40


@cache
def _pays(bet: str, pay_table: str) -> str:
    return pay_line(bet_odds(BETS[bet]).terms[pay_table].pays)


@cache
def _odds(pay_table: str) -> dict[str, int]:
    return {name: bet.pay(pay_table) for name, bet in BETS.items()}


class Referee:
    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.table = Table(judge.atari)
        self.game = Game()
        self.cursor = ""
        self._best = self._rolls = 0

    def sit_down(self, pay_table: str) -> None:
        """Start a game with this pay table, from the title or from the end of a game."""
        self.judge.note(f"sit down, {pay_table} pays")
        if self.cursor:
            self.table.press("START")
        else:
            self.table.pass_title()
        self.table.choose_pays(pay_table)
        self.game, self._best, self._rolls = Game(pay_table), BANKROLL, 0
        self._check_betting(cursor_moved=True)

    def move(self, direction: str) -> None:
        self.judge.note(direction)
        before = self.cursor
        self.table.move(direction)
        self._check_betting(cursor_moved=True)
        if self.cursor == before:
            raise MismatchError(f"expected the cursor to move {direction} from {before}")

    def move_to(self, bet: str) -> None:
        for _ in range(_LONGEST_WAY):
            if self.cursor == bet:
                return
            self.move(self.table.way_to(self.cursor, bet))
        raise MismatchError(f"the cursor does not reach {bet}")

    def next_chip(self) -> None:
        self._act("next chip", "SELECT", self.game.next_chip())

    def choose_chip(self, chip: int) -> None:
        while self.game.chip != chip:
            self.next_chip()

    def place(self) -> None:
        self._act(f"bet on {self.cursor}", None, self.game.place(self.cursor))

    def take_back(self) -> None:
        self._act(f"take back from {self.cursor}", "T", self.game.take_back(self.cursor))

    def clear(self) -> None:
        self._act("clear", "X", self.game.clear())

    def repeat(self) -> None:
        self._act("repeat", "A", self.game.repeat())

    def put(self, bankroll: int) -> None:
        """Change the bankroll from outside, and the chip too, which makes the screen catch up."""
        self.judge.note(f"set bankroll {bankroll}")
        self.table.set_bankroll(bankroll)
        self.game = self.game._replace(bankroll=bankroll)
        self.next_chip()

    @property
    def can_roll(self) -> bool:
        return bool(self.game.stakes)

    def roll(self, loaded: Dice | None = None) -> None:
        """Roll these dice, or whatever the program throws, and go on from the result."""
        if not self.can_roll:
            self._act("roll", "START", Refusal.NO_BETS)
            return
        self.judge.note("roll")
        if loaded:
            self.table.load_dice(loaded)
        self.table.press("START")
        view = self.table.read()
        dice = loaded or getattr(view, "dice", None)
        if dice is None or dice not in ALL_ROLLS:
            raise MismatchError(f"expected three dice, but the screen shows {dice}")
        self.judge.amend(spell(dice))
        stakes = self.game.stakes
        self.game, (account, lost) = self.game.roll(dice)
        lights = {name: "on" if bet.wins(dice) else "dim" for name, bet in BETS.items()}
        won, bankroll = sum(account.values()), self.game.bankroll
        expected = Result(
            dice=dice,
            total=sum(dice),
            bankroll=bankroll,
            losing_stakes={bet: stake for bet, stake in stakes.items() if bet not in account},
            winning_stakes={bet: stakes[bet] for bet in account},
            lights=lights,
            account=account,
            won=won,
            lost=lost,
            net=won - lost,
        )
        self.judge.compare(expected, view)
        self.judge.tally.rolls[dice] += 1
        self.judge.tally.counts.update({"rolls": 1, "lights": len(lights), "pay-outs": len(stakes)})
        self.judge.keep_screen(as_plain_text)
        self._best, self._rolls = max(self._best, bankroll), self._rolls + 1
        self.table.fire()
        if self.game.is_over:
            self._check_ending("bank broken" if bankroll else "no money")
        else:
            self._check_betting()

    def leave(self) -> None:
        self.judge.note("leave")
        self.table.press("OPTION")
        self._check_ending("left")

    def _act(self, move: str, key: str | None, outcome: Game | Refusal) -> None:
        """Press the key, or else the trigger."""
        self.judge.note(move)
        if key:
            self.table.press(key)
        else:
            self.table.fire()
        if isinstance(outcome, Refusal):
            self.judge.count(f"refused: {outcome.value}")
            self._check_betting(refusal=outcome)
        else:
            self.game = outcome
            self._check_betting()

    def _check_betting(self, refusal: Refusal | str = "", cursor_moved: bool = False) -> None:
        view = self.table.read()
        if cursor_moved and isinstance(view, Betting):
            self.cursor = view.cursor
        pay_table, bankroll, chip, stakes, _ = self.game
        expected = Betting(
            pay_table=pay_table,
            bankroll=bankroll,
            stakes=stakes,
            odds={bet: pay for bet, pay in _odds(pay_table).items() if bet not in stakes},
            lights=_LIGHTS_OFF,
            staked=sum(stakes.values()),
            chip=chip,
            cursor=self.cursor,
            described=self.cursor,
            pays=_pays(self.cursor, pay_table) if self.cursor else "",
            refusal=refusal,
        )
        self.judge.compare(expected, view)

    def _check_ending(self, reason: str) -> None:
        self.judge.count(f"ended: {reason}")
        self.judge.compare(
            Ending(reason, self.game.money, self._best, self._rolls), self.table.read()
        )


def game_trial(seed: int) -> Trial:
    """One whole game. The seed decides the pay table, the bets and the dice."""
    return Trial(f"game {seed}", partial(_play, seed), seed, f"--seed {seed} --games 1")


def _play(seed: int, judge: Judge) -> None:
    chance = judge.chance
    referee = Referee(judge)
    referee.sit_down(PAY_TABLES[seed % len(PAY_TABLES)])

    def bet() -> None:
        for _ in range(chance.randint(1, 4)):
            referee.move(chance.choice(["up", "down", "left", "right"]))
        for _ in range(chance.randint(1, 3)):
            referee.place()

    actions = [bet, referee.repeat, referee.take_back, referee.next_chip, referee.clear]
    for _ in range(_ROLLS_IN_A_GAME):
        for action in chance.choices(actions, weights=[5, 6, 2, 1, 1], k=chance.randint(1, 3)):
            action()
        if not referee.can_roll:
            referee.roll()
            while referee.game.chip > referee.game.bankroll:
                referee.next_chip()
            referee.place()
        referee.roll()
        if referee.game.is_over:
            break
    else:
        bet()
        referee.leave()
    judge.count("games")
