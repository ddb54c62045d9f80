"""SICBO.BAS as a player meets it. Its rules are the referee's business."""

from itertools import combinations, groupby

import pytest
from PIL import Image

from a8kit import atascii
from dicegames.listings import game_disk, listing
from dicegames.sicbo.rules import Refusal
from dicegames.sicbo.table import Table
from lab.sicbo_font import glyphs
from support.games import (
    MACHINES,
    assert_clean_prompt,
    describe,
    title_screens,
)

GAME = listing("sicbo")


def sit_down(atari):
    table = Table(atari)
    table.pass_title()
    table.fire()
    return table


@pytest.fixture
def table(atari):
    atari.run(GAME)
    return sit_down(atari)


@pytest.mark.parametrize("options", MACHINES[:3], ids=describe)
def test_the_disk_boots_to_the_game(atari, tmp_path, options):
    (tmp_path / "game.atr").write_bytes(game_disk("sicbo"))
    atari.run(tmp_path / "game.atr", **options)
    table = sit_down(atari)
    table.fire()
    table.load_dice((1, 2, 3))
    table.press("START")
    assert table.read().bankroll == 1005


def test_the_set_up_offers_help_and_asks_again(atari):
    atari.run(GAME)
    atari.wait(150)
    atari.fire()
    atari.type("Z")
    atari.expect("PLEASE PRESS Y OR N")
    atari.stick("up")
    atari.expect("TAKE BACK")
    atari.fire()
    atari.type("Z")
    atari.expect("PLEASE PRESS S OR M")
    atari.stick("down")
    atari.wait_for_input()
    assert Table(atari).read().pay_table == "macau"


@pytest.mark.parametrize(
    ("key", "bet"),
    [("UP", "triple 1"), ("DOWN", "big"), ("LEFT", "total 10"), ("RIGHT", "total 4")],
)
def test_an_arrow_key_has_moved_the_cursor_within_10_frames(atari, table, key, bet):
    with atari.hold(key):
        atari.wait(10)
    assert table.read().cursor == bet


def visit(table, directions):
    visited = []
    for direction in directions.split():
        table.press(direction)
        visited.append(table.read().cursor)
    return visited


def test_the_cursor_wraps_at_every_edge(table):
    assert visit(table, "left right up up up down") == [
        *("total 10", "small", "triple 1", "double 1", "single 1", "double 1")
    ]


def test_the_cursor_crosses_wide_bets_and_gaps_in_one_step_and_keeps_its_column(table):
    assert visit(table, "up right right right right left down up up left left") == [
        *("triple 1", "triple 2", "triple 3", "any triple", "triple 4", "any triple"),
        *("total 7", "any triple", "double 4", "double 3", "double 2"),
    ]


def picture(atari, tmp_path):
    atari.screenshot(tmp_path / "table.png")
    with Image.open(tmp_path / "table.png") as image:
        return image.convert("RGB")


def tile(image, band, column):
    """The upper row of the bet at one of the cursor's places."""
    left, top = 8 + 40 * column, 10 + 25 * band
    return image.crop((left, top, left + 40, top + 16))


def pips(image):
    """The pips on each die in a tile, from the left. A pixel is two dots wide and high."""
    is_white = [
        [min(image.getpixel((x, y))) > 150 for y in range(2, 16, 2)] for x in range(0, 40, 2)
    ]
    dice = [list(columns) for is_die, columns in groupby(is_white, key=any) if is_die]
    return tuple(sum(column.count(False) for column in die) for die in dice)


def test_the_bets_show_their_dice(atari, table, tmp_path):
    image = picture(atari, tmp_path)
    faces, sides = range(1, 7), (0, 1, 2, 5, 6, 7)
    for band, count in ((0, 2), (1, 3), (6, 1)):
        assert [pips(tile(image, band, it)) for it in sides] == [(it,) * count for it in faces]
    pairs = [pips(tile(image, 4 + place // 8, place % 8)) for place in range(15)]
    assert pairs == list(combinations(faces, 2))


def test_every_character_on_the_table_is_in_its_font(atari, table):
    shown = set()
    for key in ("T", "A", "R", "B", *["DOWN"] * 6, "C", "B", "RIGHT", "C", "B", "R"):
        table.press(key)
        shown |= set("".join(atari.screen.rows))
    assert shown <= {atascii.GLYPHS[atascii.FROM_SCREEN_CODE[code]] for code in glyphs()}


@pytest.mark.parametrize("video", ["ntsc", "pal"])
def test_the_three_lights_and_the_cursor_look_different(atari, tmp_path, video):
    def colour_of_big():
        return max(tile(picture(atari, tmp_path), 3, 0).getcolors())[1]

    atari.run(GAME, video=video)
    table = sit_down(atari)
    off, after_rolls = colour_of_big(), []
    for dice in ((1, 2, 3), (4, 5, 6)):
        table.fire()
        table.load_dice(dice)
        table.press("RETURN")
        after_rolls.append(colour_of_big())
        table.fire()
    table.move("down")
    dim, on, cursor = *after_rolls, colour_of_big()
    assert 2 * sum(dim) < sum(off) < 0.75 * sum(on)
    assert [colour.index(max(colour)) for colour in (on, off, cursor)] == [0, 1, 2]


def test_the_pile_of_chips_grows_at_25_and_at_100(atari, table):
    def pile_after(keys):
        for key in keys:
            table.press(key)
        return atari.screen.rows[5][:5]

    # C goes from a chip of 5 to 25, 100 and 1.
    assert [pile_after("CB"), pile_after("CCT")] == ["<>25 ", "()24 "]
    assert [pile_after("XCCCB"), pile_after("CT")] == ["#@100", "<>99 "]


def test_a_roll_with_no_stake_asks_for_one_until_the_next_move(table):
    table.press("START")
    assert table.read().refusal is Refusal.NO_BETS
    table.move("right")
    assert (table.read().refusal, table.read().chip) == ("", 5)


def test_a_held_trigger_bets_once_and_a_held_start_rolls_once(atari, table):
    with atari.hold(fire=True):
        atari.wait(100)
    table.load_dice((1, 2, 3))
    with atari.hold("START"):
        atari.wait(400)
    assert table.read().account == {"small": 5}


def test_the_keyboard_bets_too(table):
    for key in ("C", "B", "SPACE", "SPACE", "BACKSPACE", "Z", "BREAK"):
        table.press(key)
    assert table.read().stakes == {"small": 50}


def test_help_in_mid_game_leaves_the_table_as_it_was(atari, table):
    table.move("down")
    table.fire()
    before = atari.screen
    table.press("H")
    assert "THIS HELP" in atari.screen
    table.fire()
    assert atari.screen == before


def test_leaving_can_be_taken_back_and_twice_gives_a_clean_prompt(atari, table):
    table.fire()
    table.press("Q")
    table.fire()
    assert table.read().bankroll == 1000
    table.press("OPTION")
    table.press("Q")
    assert table.read().reason == "left"
    atari.press("OPTION")
    assert_clean_prompt(atari)


@pytest.mark.parametrize("keys", ["Q", "QN"])
def test_option_quits_during_the_set_up(atari, keys):
    atari.run(GAME)
    atari.type(keys)
    atari.press("OPTION")
    assert_clean_prompt(atari)


def test_the_dice_on_the_title_tumble_without_tearing(atari):
    assert len(title_screens(atari, listing("sicbo"))) == 5
