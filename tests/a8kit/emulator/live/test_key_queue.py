"""When the keys of a terminal reach a program that is busy."""

import pytest

from support.key_queue import play_by_hand

LOADING = ("10 DIM A$(20):POKE 20,0", "20 IF PEEK(20)<200 THEN 20")
NOTING_THE_STICK = "30 S=STICK(0):IF S<>15 THEN A$(LEN(A$)+1)=CHR$(64+S)", "40 GOTO 30"


@pytest.fixture
def noted(atari, listing):
    def play(lines, keys_by_frame):
        atari.run(listing(*lines))
        play_by_hand(atari, keys_by_frame, 400)
        return atari.vars["A$"]

    return play


def test_pushes_that_the_program_does_not_read_soon_are_forgotten(noted):
    pushes = {frame: ["stick down"] for frame in range(60, 170, 10)} | {300: ["stick right"]}
    assert noted([*LOADING, *NOTING_THE_STICK], pushes) == "G"


def test_typed_text_waits_whole(noted):
    assert noted([*LOADING, "30 INPUT A$"], {60: [*"hello", "RETURN"]}) == "HELLO"


def test_text_goes_whole_if_the_program_throws_its_first_key_away(noted):
    keys = {60: [*"hello"], 300: [*"ok", "RETURN"]}
    assert noted([*LOADING, "30 POKE 764,255:INPUT A$"], keys) == "OK"


def test_keys_that_are_never_read_do_not_hold_up_the_stick(noted):
    assert noted([LOADING[0], *NOTING_THE_STICK], {60: [*"abc", "stick right"]}) == "G"


@pytest.mark.parametrize("address", [764, 53769])
def test_a_key_that_is_read_and_left_lying_gives_way_to_the_next(noted, address):
    lines = [f"20 IF PEEK({address})<>63 THEN 20", f"30 IF PEEK({address})<>21 THEN 30"]
    assert noted([LOADING[0], *lines, '40 A$="BOTH"'], {60: [*"ab"]}) == "BOTH"
