"""PNGs and large files in a source: their bytes, their errors, and what reaches the machine."""

import random

import pytest
from PIL import Image

from a8kit import load_program
from a8kit.basic import ProgramError, check
from a8kit.palette import palette

BLACK, WHITE, RED, BLUE = (0, 0, 0), (255, 255, 255), (200, 40, 40), (20, 20, 160)
ARROW = [0x18, 0x3C, 0x7E, 0x18]


def drawn(size, colour_at, mode="RGB"):
    image = Image.new(mode, size)
    image.putdata([colour_at(x, y) for y in range(size[1]) for x in range(size[0])])
    return image


def arrow(ink, paper, mode="RGB"):
    return drawn((8, 4), lambda x, y: ink if ARROW[y] << x & 128 else paper, mode)


def shown(colour):
    return tuple(palette("ntsc")[3 * colour : 3 * colour + 3])


@pytest.fixture
def imported(listing, tmp_path):
    """The program that has one directive, for this image."""

    def load(directive, image, mode=""):
        image.save(tmp_path / "a.png")
        return load_program(listing(f'${directive} a$, "a.png"{mode}', "end"))

    return load


def constants(file):
    return {name: it.value for name, it in file.reading.source_map.defined.items()}


@pytest.mark.parametrize(
    "image",
    [
        arrow(WHITE, BLACK),
        arrow(RED, BLUE).convert("P", palette=Image.Palette.ADAPTIVE),
        arrow(WHITE, BLACK).convert("1"),
        arrow(90, 30, "L"),
        arrow(9000, 3000, "I;16"),
        arrow((0, 255), (255, 0), "LA"),
        drawn((8, 4), lambda x, y: (0, 0, 0, 255) if ARROW[y] << x & 128 else (x, y, 9, 0), "RGBA"),
    ],
    ids=lambda image: image.mode,
)
def test_a_sprite_is_the_same_however_it_was_saved(imported, image):
    file = imported("sprite", image)
    assert (constants(file)["A$"], file.warnings) == (bytes(ARROW), ())


def test_a_sprite_has_frames_and_a_colour(imported):
    image = drawn((16, 2), lambda x, y: shown(0x46) if x in (y, 15) else BLACK)
    assert constants(imported("sprite", image)) == {"A$": b"\x80\x40\1\1", "A_COLOR": 0x46}


def test_a_dark_sprite_on_a_light_ground_is_warned_of(imported):
    [warning] = imported("sprite", arrow(BLACK, WHITE)).warnings
    assert warning.message.endswith("make the background transparent")


@pytest.mark.parametrize(("ink", "paper"), [(WHITE, BLACK), (BLACK, WHITE)])
def test_a_whole_fonts_space_shows_its_background(imported, ink, paper):
    image = drawn((128, 64), lambda x, y: ink if (x, y) == (9, 10) else paper)
    assert constants(imported("font", image))["A$"] == bytes(138) + b"\x40" + bytes(885)


@pytest.mark.parametrize(
    ("directive", "image", "mode", "expected"),
    [
        ("font", Image.new("1", (20, 8)), "", "pixel (16, 0) is in no whole character"),
        ("font", Image.new("1", (128, 72)), "", "the first too many is at pixel (0, 64)"),
        ("sprite", Image.new("1", (9, 8)), "", "pixel (8, 0) is in no whole frame"),
        ("sprite", Image.new("LA", (8, 8), (9, 9)), "", "pixel (0, 0) is partly transparent"),
        ("sprite", Image.new("1", (8, 5000)), "", "the limit is 1280 by 960"),
        (
            "sprite",
            drawn((8, 8), lambda x, y: RED if (x, y) == (3, 1) else [BLACK, WHITE][y // 4]),
            "",
            "and a sprite has 2. The rarest is at the #C82828 pixel (3, 1)",
        ),
        ("picture", Image.new("1", (160, 96)), ", 7", "(0, 80) is left over. It suits mode 23"),
        ("picture", Image.new("1", (159, 80)), ", 7", "pixel (159, 0) is missing"),
        ("picture", Image.new("1", (160, 80)), ", 2", "a picture's mode is 3 to 11"),
        (
            "picture",
            drawn((80, 20), lambda x, y: WHITE if (x, y) == (5, 2) else BLACK),
            ", 3",
            "the #FFFFFF pixel (5, 2) differs from the rest",
        ),
    ],
)
def test_wrong_art_is_refused_by_its_pixel(imported, directive, image, mode, expected):
    with pytest.raises(ProgramError) as caught:
        imported(directive, image, mode)
    assert "test.lst:1:" in str(caught.value)
    assert expected in str(caught.value)


@pytest.mark.parametrize(
    ("kept", "expected"), [(slice(1, None), "not a PNG"), (slice(50), "damaged")]
)
def test_a_bad_file_is_refused(listing, tmp_path, kept, expected):
    arrow(RED, BLUE).save(path := tmp_path / "a.png")
    path.write_bytes(path.read_bytes()[kept])
    with pytest.raises(ProgramError, match=expected):
        load_program(listing('$sprite a$, "a.png"'))


@pytest.mark.parametrize(
    ("mode", "size", "colours", "target"),
    [
        (19, (40, 24), [0x90, 0x34, 0xC8, 0x0E], None),
        (22, (160, 96), [0x90, 0x1C], "native"),
        (23, (160, 96), [0x00, 0x34, 0xC8, 0x0E], "atari"),
        (24, (320, 192), [0x92, 0x9C], "native"),
        (9, (80, 192), list(range(0x70, 0x80)), "atari"),
        (10, (80, 192), [0x00, *range(0x16, 0x96, 0x10)], "native"),
        (11, (80, 192), [0x00, *range(0x18, 0x100, 0x10)], "native"),
        (31, (160, 192), [0x00, 0x34, 0xC8, 0x0E], "atari"),
    ],
)
def test_a_picture_looks_on_the_screen_as_it_was_drawn(
    atari, listing, tmp_path, mode, size, colours, target
):
    chance = random.Random(mode)
    image = drawn(size, lambda _x, y: shown(chance.choice(colours) if y % 24 < 16 else colours[0]))
    image.save(tmp_path / "a.png")
    atari.run(listing(f'$picture "a.png", {mode}', "#stay", "goto stay"), target=target)
    atari.wait(150)
    atari.screenshot(tmp_path / "seen.png")
    with Image.open(tmp_path / "seen.png") as screen:
        left, top = (screen.width - 320) // 2, (screen.height - 192) // 2
        # GRAPHICS 10 is drawn a colour clock late.
        left += 2 if mode == 10 else 0
        seen = screen.convert("RGB").crop((left, top, left + 320, top + 192))
    assert seen.tobytes() == image.resize((320, 192), Image.Resampling.NEAREST).tobytes()


@pytest.mark.parametrize("target", [None, "atari", "native"])
@pytest.mark.parametrize("size", [240, 5000])
def test_a_file_of_any_size_reaches_a_string_or_an_address(atari, listing, tmp_path, size, target):
    data = random.Random(size).randbytes(size)
    (tmp_path / "b").write_bytes(data)
    source = listing(
        '$incbin b$, "b"',
        "clr : place = (peek(106) - 32) * 256",
        '$incbin place + 1, "b"',
        '$incbin $600, "b", 10, 200',
        'string = adr(@b$) + len(@b$) - len(@b$) : ? "DONE"',
    )
    assert not check(load_program(source, target=target).reading, warnings=True)
    atari.run(source, target=target)
    atari.expect("DONE")
    assert atari.read(atari.vars["place"] + 1, size) == data
    assert atari.read(atari.vars["string"], size) == data
    assert atari.read(0x600, 200) == data[10:210]


@pytest.mark.parametrize(
    ("size", "destination", "expected"),
    [
        (40_000, "b$", "40,000 bytes don't fit in a string"),
        (20_000, "b$", "a long string is both in it and in a variable"),
        (8, "$A000", "the BASIC ROM hides address 40960"),
        (300, "$BF00", "300 bytes from address 48896 don't fit in RAM"),
    ],
)
def test_a_file_that_cannot_fit_is_refused(listing, tmp_path, size, destination, expected):
    (tmp_path / "b").write_bytes(bytes(size))
    with pytest.raises(ProgramError, match=expected):
        load_program(listing(f'$incbin {destination}, "b"', "$ifdef b$", "? @b$", "$endif"))
