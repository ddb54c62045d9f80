"""Each game plays the right tune for what has happened, and then falls silent."""

import pytest

from dicegames.highrollers.table import ShippedTable
from dicegames.listings import listing
from dicegames.sicbo.table import Table

PURE, BUZZ, NOISE = 10, 12, 8


def pure(*pitches):
    return [(pitch, PURE) for pitch in pitches]


TWO_NOTES = pure(60, 47)
RISING = pure(60, 47, 40, 29, 40, 29)
FALLING = pure(121, 128, 136, 162)
TRILL = pure(40, 29, 40, 29, 23)
# A pitch that is played again at once is heard as one longer note.
FANFARE = pure(81, 60, 47, 40, 47, 40, 29)
MISTAKE = [(60, BUZZ)]


def tune(atari):
    """What has been played since the last input, but for the rattle of the dice."""
    assert [atari.voices[voice].volume for voice in range(4)] == [0] * 4
    return [(note.pitch, note.distortion) for note in atari.notes if note.distortion != NOISE]


@pytest.mark.parametrize(
    ("turn", "dice", "expected"),
    [
        pytest.param(0, (1, 2, 3), TWO_NOTES, id="a score"),
        pytest.param(0, (2, 2, 2), RISING, id="a triple"),
        pytest.param(0, (2, 3, 4), FALLING, id="no points"),
        pytest.param(2950, (1, 2, 3), FALLING, id="going over"),
        pytest.param(2900, (1, 2, 3), FANFARE, id="a win"),
        pytest.param(500, None, TRILL, id="a deposit"),
        pytest.param(450, None, MISTAKE, id="an illegal move"),
    ],
)
def test_high_rollers(atari, turn, dice, expected):
    atari.run(listing("highrollers"))
    table = ShippedTable(atari)
    table.pass_title()
    table.name_players(["A", "B"])
    table.set_position(table.read().seat, 0, turn)
    atari.listen()
    if dice:
        table.load_dice(dice)
        table.roll()
    else:
        table.bank()
    assert tune(atari) == expected


@pytest.mark.parametrize(
    ("bankroll", "keys", "expected"),
    [
        pytest.param(1000, "B", pure(21), id="a chip"),
        pytest.param(1000, "B T", pure(39), id="a chip taken back"),
        pytest.param(1000, "R", MISTAKE, id="a refusal"),
        pytest.param(1000, "B R", TRILL, id="a win"),
        pytest.param(1000, "C C B B B B B R", RISING, id="a win of 500"),
        pytest.param(1000, "DOWN B R", FALLING, id="a loss"),
        pytest.param(1000, "B DOWN B R", TWO_NOTES, id="neither"),
        pytest.param(1000, "Q", TRILL, id="leaving"),
        pytest.param(5, "DOWN B R SPACE", FALLING, id="no money"),
        pytest.param(999_995, "B R SPACE", FANFARE, id="a million"),
    ],
)
def test_sic_bo(atari, bankroll, keys, expected):
    atari.run(listing("sicbo"))
    table = Table(atari)
    table.pass_title()
    table.choose_pays("standard")
    table.set_bankroll(bankroll)
    # The cursor starts on Small, which wins, and below it is Big.
    table.load_dice((1, 2, 3))
    *earlier, last = keys.split()
    for key in earlier:
        table.press(key)
    atari.listen()
    table.press(last)
    assert tune(atari) == expected
