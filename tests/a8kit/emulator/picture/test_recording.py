"""A run as a GIF, read back with Pillow's decoder."""

import io
import random
import zlib

import pytest
from PIL import Image, ImageSequence

from a8kit.diagnostics import A8Error
from a8kit.emulator.errors import BasicError
from a8kit.emulator.picture import camera
from a8kit.emulator.picture.gif import Gif
from a8kit.palette import palette
from support.frame_log import machine_of, read_log

COUNTER = '10 ? "GO"\n20 I=I+1:POSITION 5,5:? I:GOTO 20'
NTSC = palette("ntsc")
INDEXES = {NTSC[3 * index : 3 * index + 3]: index for index in range(256)}


def pictures_in(gif):
    """Each picture's colours, and how many milliseconds it lasts."""
    with Image.open(gif, formats=["GIF"]) as file:
        assert file.info["loop"] == 0
        return [
            (picture.convert("RGB").tobytes(), picture.info["duration"])
            for picture in ImageSequence.Iterator(file)
        ]


def indexes_of(colours):
    return bytes(INDEXES[colours[at : at + 3]] for at in range(0, len(colours), 3))


def test_the_pictures_are_every_third_frame_of_the_run(atari, run, tmp_path):
    run(COUNTER)
    atari.expect("GO")
    atari.wait(1)
    start = atari.frame
    with atari.record(tmp_path / "run.gif"):
        atari.wait(30)
    log = read_log(machine_of(atari))
    shown = [zlib.adler32(indexes_of(colours)) for colours, _ in pictures_in(tmp_path / "run.gif")]
    assert shown == [log[frame + 1] for frame in range(start, start + 31, 3)]


@pytest.mark.parametrize(("video", "milliseconds"), [("ntsc", 2000), ("pal", 2410)])
def test_it_plays_at_true_speed_and_rests_at_its_end(atari, run, tmp_path, video, milliseconds):
    run(COUNTER, video=video)
    atari.expect("GO")
    with atari.record(tmp_path / "run.gif"):
        atari.wait(120)
    *delays, rest = [delay for _, delay in pictures_in(tmp_path / "run.gif")]
    assert (sum(delays), rest) == (milliseconds, 1000)
    assert min(delays) >= 20
    assert (tmp_path / "run.gif").stat().st_size < 7_000


def test_a_still_screen_is_one_picture(atari, tmp_path):
    atari.boot(video="ntsc")
    with atari.record(tmp_path / "still.gif"):
        atari.wait(90)
    [(_, delay)] = pictures_in(tmp_path / "still.gif")
    assert 1500 <= delay <= 1540


def test_typing_is_seen_and_the_last_picture_is_the_screenshot(atari, tmp_path):
    atari.boot()
    with atari.record(tmp_path / "run.gif"):
        for key in "PRINT":
            atari.type(key)
            atari.wait(4)
        atari.enter(" 6*7")
        atari.wait_for_prompt()
    pictures = pictures_in(tmp_path / "run.gif")
    assert len(pictures) > len("PRINT")
    assert pictures[-1][0] == camera.take_picture(machine_of(atari)).convert("RGB").tobytes()


def test_a_failure_keeps_the_recording_and_leaves_the_machine_unwatched(atari, run, tmp_path):
    run('10 ? "GO":FOR I=1 TO 200:NEXT I:? 1/0')
    atari.expect("GO")
    machine = machine_of(atari)
    before = machine._observers.copy()
    with pytest.raises(BasicError), atari.record(tmp_path / "run.gif"):
        atari.wait_for_prompt()
    assert len(pictures_in(tmp_path / "run.gif")) > 1
    assert machine._observers == before


def test_switching_off_ends_the_recording(atari, tmp_path):
    atari.boot()
    with atari.record(tmp_path / "run.gif"):
        atari.close()
    assert len(pictures_in(tmp_path / "run.gif")) == 1


def test_a_gif_that_cannot_be_written_does_not_hide_a_failure(atari, tmp_path):
    atari.boot()
    nowhere = tmp_path / "missing" / "run.gif"
    with pytest.raises(A8Error, match=r"run\.gif: cannot write it"), atari.record(nowhere):
        pass
    with pytest.raises(KeyError), atari.record(nowhere):
        raise KeyError


def test_a_recording_ends_at_the_size_limit_and_says_so(atari, run, tmp_path, monkeypatch):
    monkeypatch.setattr(camera, "GIF_SIZE_LIMIT", 2_500)
    run(COUNTER)
    atari.expect("GO")
    with pytest.raises(A8Error, match="holds only the first"), atari.record(tmp_path / "run.gif"):
        atari.wait(300)
    assert 1 < len(pictures_in(tmp_path / "run.gif")) < 50


@pytest.mark.parametrize("changes", [1, 40, 4096])
def test_noise_in_all_colours_comes_back_exactly(changes):
    chance = random.Random(changes)
    pixels = bytearray(chance.randbytes(64 * 64))
    gif, given = Gif((64, 64), NTSC), []
    for step in range(6):
        for at in chance.sample(range(len(pixels)), changes):
            pixels[at] ^= chance.randrange(1, 256)
        given.append((bytes(pixels), 50))
        gif.show(bytes(pixels), 5 * step)
    pictures = pictures_in(io.BytesIO(gif.finish(30, 0)))
    assert [(indexes_of(colours), delay) for colours, delay in pictures] == given


def test_a_pause_longer_than_a_gif_can_count():
    gif = Gif((2, 2), NTSC)
    gif.show(b"abcd", 0)
    pictures = pictures_in(io.BytesIO(gif.finish(200_000, 0)))
    assert {indexes_of(colours) for colours, _ in pictures} == {b"abcd"}
    assert sum(delay for _, delay in pictures) == 2_000_000


def test_a_gif_from_power_on_begins_with_what_the_program_first_shows(atari, listing, tmp_path):
    atari.run(listing("10 FOR I=1 TO 300:NEXT I:POKE 712,52", "20 GOTO 20"))
    with atari.record(tmp_path / "run.gif"):
        atari.wait(150)
    [(colours, _)] = pictures_in(tmp_path / "run.gif")
    assert indexes_of(colours)[0] == 52


def test_the_end_of_a_recording_leaves_the_sound_log_exact(atari, run, tmp_path):
    run("10 FOR I=1 TO 9999:NEXT I")
    with atari.record(tmp_path / "run.gif"):
        atari.listen()
        atari.wait(10)
    stops = []
    with machine_of(atari).subscribed(lambda _: stops.append(atari.frame)):
        atari.wait(20)
    assert len(set(stops)) == 20
