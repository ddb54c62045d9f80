"""Shared by the tests of both games."""

from dicegames.listings import listing
from dicegames.trials import Subject, run_trial

MACHINES = [
    {"machine": machine, "video": video, "sio_patch": sio_patch}
    for machine in ("800", "xl")
    for video in ("ntsc", "pal")
    for sio_patch in (True, False)
]


def describe(options):
    return "-".join(map(str, options.values()))


def referee(atari, game, trial):
    """Run a trial on the fixture's machine, so that it counts towards coverage."""
    return run_trial(trial, Subject(listing(game), f"dicegames verify {game}"), atari)


def altered(folder, game, old, new):
    """A copy of a listing with one change."""
    text = listing(game).read_text(encoding="utf-8")
    assert text.count(old) == 1
    copy = folder / "ALTERED.BAS"
    copy.write_text(text.replace(old, new), encoding="utf-8")
    return copy


def assert_clean_prompt(atari):
    atari.wait_for_prompt()
    assert [len(row) for row in atari.screen.rows] == [40] * 24
    plain = {82: 2, 559: 34, 623: 0, 702: 64, 709: 202, 710: 148, 712: 0, 752: 0}
    assert {address: atari.peek(address) for address in plain} == plain
    atari.enter("NEW")
    atari.enter("10 GOTO 10")
    atari.enter("RUN")
    atari.wait(10)
    atari.press("BREAK")
    atari.wait_for_prompt()
    assert "STOPPED" in atari.screen.text.upper()


def title_screens(atari, game):
    """The different screens in two seconds of a game's title."""
    atari.run(game)
    atari.wait_for_input()
    screens = set()
    for _ in range(120):
        atari.wait(1)
        screens.add(atari.screen)
    return screens
