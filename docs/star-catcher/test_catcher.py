import pytest

from a8kit.disk import Disk

CHIME, GROAN = [60, 47], [162, 243]


@pytest.fixture
def game(atari):
    atari.run("catcher.txt")
    atari.expect("PRESS THE BUTTON")
    atari.listen()
    atari.stick("left")  # A paddle's button is its port's stick, pushed sideways.
    atari.expect("LIVES 3")
    atari.paddle(0, 100)
    return atari


def drop_one_star(atari, *, catch):
    """Put the basket under the star or far from it, and wait for the sound that follows."""
    atari.wait_until(lambda: atari.players[1].shape)
    star = atari.players[1].x
    x = star - 4 if catch else (48 if star > 120 else 192)
    atari.paddle(0, round(228 - (x - 48) * 228 / 144))
    atari.wait_until(lambda: atari.notes, timeout=600)
    atari.wait_until(lambda: not atari.voices[0].volume, timeout=60)
    atari.wait(4)


@pytest.mark.parametrize(("value", "x"), [(228, 48), (114, 120), (0, 192)])
def test_the_paddle_moves_the_basket(game, value, x):
    game.paddle(0, value)
    assert game.players[0].x == x


def test_a_catch_scores_and_chimes(game):
    drop_one_star(game, catch=True)
    assert game.screen.rows[0] == "SCORE 1      LIVES 3"
    assert [note.pitch for note in game.notes] == CHIME
    assert game.voices[0].volume == 0


def test_a_miss_costs_a_life_and_groans(game):
    drop_one_star(game, catch=False)
    assert game.screen.rows[0] == "SCORE 0      LIVES 2"
    assert [note.pitch for note in game.notes] == GROAN


def test_the_joystick_moves_the_basket_as_far_as_the_edge(atari):
    atari.run("catcher.txt")
    atari.expect("PRESS THE BUTTON")
    atari.fire()
    with atari.hold(stick="right"):
        atari.wait(120)
    assert atari.players[0].x == 192


def test_the_digits_are_the_games_own(game):
    eight = game.peek(756) * 256 + (ord("8") - 32) * 8
    assert game.read(eight, 8) == bytes([126, 102, 102, 126, 102, 102, 126, 0])


def test_the_best_score_is_kept_on_the_disk(game, tmp_path):
    for catch in (True, True, False, False, False):
        drop_one_star(game, catch=catch)
    game.expect("BEST 2")
    assert Disk(game.disk_image()).read("BEST.DAT") == b"2\x9b"

    (tmp_path / "played.atr").write_bytes(game.disk_image())
    game.run(tmp_path / "played.atr")
    game.expect("BEST 2")
