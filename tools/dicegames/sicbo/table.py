"""What the referee knows of a Sic Bo program: its controls, and how to read its screen."""

from a8kit import Atari
from dicegames.dice import Dice
from dicegames.sicbo import casino_layout
from dicegames.sicbo.views import Betting, Ending, Result, read_ending


class Table:
    """The screen and controls of SICBO.BAS.

    A method that acts returns once the program is waiting for its next input.
    """

    def __init__(self, atari: Atari) -> None:
        self.atari = atari

    def pass_title(self) -> None:
        self.press("START")
        self.press("N")

    def choose_pays(self, pay_table: str) -> None:
        self.press(pay_table[0])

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
        bands = casino_layout.bands_of_bets(self.atari, self.atari.screen)
        return "right" if bands[cursor] == bands.get(bet) else "down"

    def read(self) -> Betting | Result | Ending:
        screen = self.atari.screen
        return read_ending(screen) or casino_layout.read(self.atari, screen)
