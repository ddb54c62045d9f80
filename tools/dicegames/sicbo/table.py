"""What the referee knows of a Sic Bo program: its controls, and which way to read its screen."""

from typing import Protocol

from a8kit import Atari, Screen
from dicegames.dice import Dice
from dicegames.sicbo import casino_layout, text_layout
from dicegames.sicbo.views import Betting, Ending, Result, read_ending


class Layout(Protocol):
    """A module that reads one way of drawing the table."""

    ASKS_FOR_A_STAKE: bool
    """Whether the program with this table refuses to roll with nothing staked."""

    def read(self, atari: Atari, screen: Screen) -> Betting | Result: ...

    def bands_of_bets(self, atari: Atari, screen: Screen) -> dict[str, int]: ...


class Table:
    """A method that acts returns once the program is waiting for its next input."""

    def __init__(self, atari: Atari) -> None:
        self.atari = atari
        self.layout: Layout = casino_layout

    def pass_title(self) -> None:
        self.press("START")
        self.press("N")

    def choose_pays(self, pay_table: str) -> None:
        """Answer the last question, and see which table the program then sets."""
        self.press(pay_table[0])
        self.layout = text_layout if text_layout.is_on(self.atari.screen) else casino_layout

    def press(self, key: str) -> None:
        self.atari.press(key)
        self.atari.wait_for_input()

    def fire(self) -> None:
        self.atari.fire()
        self.atari.wait_for_input()

    def move(self, direction: str) -> None:
        self.atari.stick(direction)
        self.atari.wait_for_input()

    def load_dice(self, dice: Dice) -> None:
        self.atari.dictate_choices(*dice, out_of=6)

    def set_bankroll(self, bankroll: int) -> None:
        self.atari.vars["BANKROLL"] = bankroll

    def way_to(self, cursor: str, bet: str) -> str:
        """The direction of the next step from one bet to another."""
        bands = self.layout.bands_of_bets(self.atari, self.atari.screen)
        return "right" if bands[cursor] == bands.get(bet) else "down"

    def read(self) -> Betting | Result | Ending:
        screen = self.atari.screen
        return read_ending(screen) or self.layout.read(self.atari, screen)
