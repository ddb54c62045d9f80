"""HIROLLER.BAS as a player meets it. Its rules are the referee's business."""

import pytest

from dicegames.highrollers import Event
from dicegames.highrollers.table import ShippedTable
from dicegames.listings import game_disk, listing
from support.games import (
    MACHINES,
    assert_clean_prompt,
    describe,
    title_screens,
)

GAME = listing("highrollers")


@pytest.fixture
def set_up(atari):
    atari.run(GAME)
    table = ShippedTable(atari)
    table.pass_title()
    return table


@pytest.fixture
def table(set_up):
    set_up.load_first_seat(0, 2)
    set_up.name_players(["ANNA", "BEN"])
    return set_up


@pytest.mark.parametrize("options", MACHINES, ids=describe)
def test_the_disk_boots_to_the_game(atari, tmp_path, options):
    (tmp_path / "game.atr").write_bytes(game_disk("highrollers"))
    atari.run(tmp_path / "game.atr", **options)
    atari.expect("FRANK WALTERS")
    table = ShippedTable(atari)
    table.pass_title()
    table.name_players(["ANNA", "BEN"])
    table.load_dice((1, 5, 6))
    table.roll()
    assert table.read().turn == 150


def test_the_dice_on_the_title_tumble_without_tearing(atari):
    assert len(title_screens(atari, GAME)) == 5


def test_the_keys_are_offered_only_to_a_person(atari, set_up):
    set_up.load_first_seat(0, 2)
    set_up.name_players(["ANNA", "*"])
    assert "R ROLLS" in atari.screen
    atari.dictate_choices(2, 3, 4, 2, 3, 4, out_of=6)
    set_up.roll()
    assert ("THINKING" in atari.screen, "R ROLLS" in atari.screen) == (True, False)
    atari.expect("ANNA: ROLL")
    assert "R ROLLS" in atari.screen


@pytest.mark.parametrize("answer", [lambda it: it.type("y"), lambda it: it.stick("up")])
def test_help_is_offered(atari, answer):
    atari.run(GAME)
    atari.fire()
    atari.expect("DO YOU WANT HELP")
    atari.type("Q")
    atari.expect("PLEASE PRESS Y OR N")
    answer(atari)
    atari.expect("YOUR FIRST DEPOSIT NEEDS 500")
    atari.type(" ")
    atari.expect("HOW MANY PLAYERS")
    assert "TAKE TWO SEATS EACH" in atari.screen
    assert "FOR TWO CHANCES TO SCORE EVERY ROUND" in atari.screen


def test_three_presses_of_the_trigger_start_a_game_against_the_atari(atari):
    atari.run(GAME)
    table = ShippedTable(atari)
    table.load_first_seat(0, 2)
    for _ in range(3):
        atari.fire()
    atari.wait_for_input()
    view = table.read()
    assert (view.names, view.wins, view.prompt) == (("PLAYER 1", "*"), (0, 0), "roll")
    table.load_dice((2, 3, 4))
    table.roll()
    assert table.read().prompt == "computer"


def test_the_trigger_that_declined_help_does_not_start_a_game_too(atari):
    atari.run(GAME)
    atari.fire()
    atari.wait_for_input()
    with atari.hold(fire=True):
        atari.wait(200)
    assert "HOW MANY PLAYERS" in atari.screen


def test_the_trigger_does_nothing_while_names_are_asked_for(atari, set_up):
    atari.enter("3")
    atari.fire()
    for name in "ABC":
        atari.enter(name)
    atari.wait_for_input()
    assert set_up.read().names == ("A", "B", "C")


def test_a_bad_number_of_players_is_asked_again(atari, set_up):
    for answer in ("", "1", "9", "22", "X", "2.5", "-3", "1E99999999999"):
        atari.enter(answer)
        atari.expect("PLEASE TYPE A NUMBER FROM 2 TO 8")
    atari.enter(" 3 ")
    atari.expect("NAME OF PLAYER 1")


def test_names_are_tidied_and_an_empty_one_is_asked_again(atari, set_up):
    atari.enter("5")
    atari.enter("  ")
    atari.expect("PLEASE TYPE A NAME")
    for typed in ("anna lee  ", "X\b\bBEX\bN", "BARTHOLOMEW JR", "⟦EVE⟧↰♥↑,:", '"Q"'):
        atari.enter(typed)
    atari.wait_for_input()
    assert set_up.read().names == ("ANNA LEE", "BEN", "BARTHOLOME", "EVE,:", '"Q"')


def test_no_key_stops_the_set_up(atari, set_up):
    for key in ("CTRL+3", "BREAK", "CAPS", "INVERSE", "ESC", "CLEAR", "TAB"):
        atari.press(key)
    set_up.name_players(["A", "B"])
    assert set_up.read().names == ("A", "B")


@pytest.mark.parametrize(("roll", "bank"), [("R", "B"), ("SPACE", "RETURN"), ("SHIFT+R", "CTRL+B")])
def test_the_keyboard_plays_too(table, roll, bank):
    table.press("Z")
    table.load_dice((2, 2, 2))
    table.press(roll)
    table.press(bank)
    assert table.read().banks == (1000, 0)


def test_start_and_select_do_nothing_in_mid_game(atari, table):
    table.load_dice((1, 2, 3))
    table.roll()
    before = atari.screen
    table.press("START")
    table.press("SELECT")
    assert atari.screen == before


@pytest.mark.parametrize("control", [{"stick": "up"}, {"stick": "up-left"}, {"keys": "R"}], ids=str)
def test_a_held_control_rolls_once(atari, table, control):
    controls = dict(control)
    table.load_dice((1, 2, 3))
    table.load_dice((1, 1, 3))
    with atari.hold(*controls.pop("keys", ""), **controls):
        atari.wait(400)
    assert table.read().turn == 100


def test_a_held_trigger_banks_once(atari, table):
    table.load_dice((3, 3, 3))
    table.roll()
    with atari.hold(fire=True):
        atari.wait(200)
    assert table.read().event is Event.BANKED


def test_the_dice_tumble(atari, table):
    seen = set()
    with atari.hold(stick="up"):
        for _ in range(60):
            atari.wait(1)
            seen.add(atari.screen.rows[14:19])
    assert len(seen) >= 8
    assert any("◢◣" in row for rows in seen for row in rows)


def test_option_leaves_a_clean_prompt(atari, table):
    table.roll()
    atari.press("OPTION")
    assert_clean_prompt(atari)


def test_option_quits_during_the_set_up(atari, set_up):
    atari.enter("2")
    atari.press("OPTION")
    assert_clean_prompt(atari)


def test_a_seed_gives_one_game_on_every_machine(atari):
    def rolls(**options):
        atari.run(GAME, **options)
        table = ShippedTable(atari)
        table.pass_title()
        table.name_players(["A", "B"])
        return [table.roll() or table.read() for _ in range(6)]

    assert rolls(seed=7) == rolls(seed=7, machine="800", video="pal") != rolls(seed=8)
