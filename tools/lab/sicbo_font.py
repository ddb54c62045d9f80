"""The characters of Sic Bo's table, as pictures. Running this writes them into the listing.

The table is in ANTIC modes 4 and 5, where a character is four pixels wide and eight high. Each
block below names its characters, and then draws them side by side.
"""

import re
import textwrap
from collections.abc import Iterator

from a8kit import atascii
from dicegames.listings import listing

# Black, red, white and felt. The felt of a character in inverse video takes the lights' colour.
_PIXELS = str.maketrans("kr#.", "0123")
_HEIGHT = 8
_FIRST_LINE, _GLYPHS_IN_A_LINE = 9000, 8

_LETTERS = """
    A    B    C    D    E    F    G    H    I    J    K    L    M
    .... .... .... .... .... .... .... .... .... .... .... .... ....
    ..#. .##. ..## .##. .### .### ..## .#.# .### ...# .#.# .#.. .#.#
    .#.# .#.# .#.. .#.# .#.. .#.. .#.. .#.# ..#. ...# .#.# .#.. .###
    .#.# .##. .#.. .#.# .##. .##. .#.. .### ..#. ...# .##. .#.. .###
    .### .#.# .#.. .#.# .#.. .#.. .#.# .#.# ..#. ...# .##. .#.. .#.#
    .#.# .#.# .#.. .#.# .#.. .#.. .#.# .#.# ..#. .#.# .#.# .#.. .#.#
    .#.# .##. ..## .##. .### .#.. ..## .#.# .### ..#. .#.# .### .#.#
    .... .... .... .... .... .... .... .... .... .... .... .... ....

    N    O    P    Q    R    S    T    U    V    W    X    Y    Z
    .... .... .... .... .... .... .... .... .... .... .... .... ....
    .##. ..#. .##. ..#. .##. ..## .### .#.# .#.# .#.# .#.# .#.# .###
    .#.# .#.# .#.# .#.# .#.# .#.. ..#. .#.# .#.# .#.# .#.# .#.# ...#
    .#.# .#.# .#.# .#.# .#.# ..#. ..#. .#.# .#.# .#.# ..#. .#.# ..#.
    .#.# .#.# .##. .#.# .##. ...# ..#. .#.# .#.# .### ..#. ..#. ..#.
    .#.# .#.# .#.. .##. .#.# ...# ..#. .#.# ..#. .### .#.# ..#. .#..
    .#.# ..#. .#.. ..## .#.# .##. ..#. .### ..#. .#.# .#.# ..#. .###
    .... .... .... .... .... .... .... .... .... .... .... .... ....
"""

# `|` is the line at the left of a bet. To centre the odds, `xz` is ":1" and `l` is "|1". `ghijk` is
# "|SMALL", made to fit its cell. The last three are an ornament.
_FIGURES = """
    0    1    2    3    4    5    6    7    8    9
    .... .... .... .... .... .... .... .... .... ....
    .### ..#. .### .### .#.# .### .### .### .### .###
    .#.# .##. ...# ...# .#.# .#.. .#.. ...# .#.# .#.#
    .#.# ..#. ...# ..## .#.# .### .### ...# .### .#.#
    .#.# ..#. .### ...# .### ...# .#.# ..#. .#.# .###
    .#.# ..#. .#.. ...# ...# ...# .#.# ..#. .#.# ...#
    .### .### .### .### ...# .### .### ..#. .### .###
    .... .... .... .... .... .... .... .... .... ....

    ␣    :    ,    +    $    |    x    z    l
    .... .... .... .... ..#. k... .... .... k...
    .... .... .... .... .### k... .... #... k.#.
    .... ..#. .... ..#. .##. k... .#.# #... k##.
    .... .... .... .### .### k... .... #... k.#.
    .... .... .... ..#. ..## k... .... #... k.#.
    .... ..#. ..#. .... .### k... .#.. #... k.#.
    .... .... ..#. .... ..#. k... ...# ##.. k###
    .... .... .#.. .... .... k... .... .... k...

    g    h    i    j    k    -    *    =
    k... .... .... .... .... .... .... ....
    k..# #.#. #..# ..#. .#.. .... ..r. ....
    k.#. ..## #.#. #.#. .#.. .... .rrr ....
    k..# ..## #.#. #.#. .#.. .... rrrr r...
    k... #.#. #.## #.#. .#.. ...r rrrr rr..
    k... #.#. #.#. #.#. .#.. .... rrrr r...
    k.## ..#. #.#. #.## .##. .... .rrr ....
    k... .... .... .... .... .... ..r. ....
"""

# A die on a bet lies across three characters, and shares the outer two with its neighbours:
#   [ or !    its left edge, after the line or after felt
#   a to f    the left and middle pips of the faces 1 to 6
#   ▕ ┐ ┤ ▎   no, one, two or three pips at the right, and then felt
#   ─ ┬ ┼ ┴   the same, and then the left edge of another die
_SMALL_DICE = """
    [    !    a    b    c    d    e    f    ▕    ┐    ┤    ▎
    k... .... .... .... .... .... .... .... .... .... .... ....
    k..# ...# #### #### #### #### #### #### ##.. ##.. ##.. ##..
    k..# ...# #### #### #### k### k### k### ##.. k#.. k#.. k#..
    k..# ...# #### #### #### #### #### #### ##.. ##.. ##.. ##..
    k..# ...# ##r# #### ##k# #### ##k# k### ##.. ##.. ##.. k#..
    k..# ...# #### #### #### #### #### #### ##.. ##.. ##.. ##..
    k..# ...# #### k### k### k### k### k### ##.. ##.. k#.. k#..
    k..# ...# #### #### #### #### #### #### ##.. ##.. ##.. ##..

    ─    ┬    ┼    ┴
    .... .... .... ....
    ##.# ##.# ##.# ##.#
    ##.# k#.# k#.# k#.#
    ##.# ##.# ##.# ##.#
    ##.# ##.# ##.# k#.#
    ##.# ##.# ##.# ##.#
    ##.# ##.# k#.# k#.#
    ##.# ##.# ##.# ##.#
"""

# A triple's three dice are narrower, to fit five characters: one from the first four here, one of
# m to r, one of s to y, one from the next four, and m to r again.
_NARROW_DICE = """
    ▗    ▝    ▘    ▖    ▔    ▂    ▄    ▌
    k... k... k... k... .... .... .... ....
    k.## k.## k.## k.## #.## #.## #.## #.##
    k.## k.## k.#k k.#k #.## #.## #.#k #.#k
    k.## k.## k.## k.## #.## #.## #.## #.##
    k.## k.## k.## k.#k #.## #.## #.## #.#k
    k.## k.## k.## k.## #.## #.## #.## #.##
    k.## k.#k k.#k k.#k #.## #.#k #.#k #.#k
    k.## k.## k.## k.## #.## #.## #.## #.##

    m    n    o    p    q    r    s    t    u    v    w    y
    .... .... .... .... .... .... .... .... .... .... .... ....
    ###. ###. ###. ###. ###. ###. #### #### #### #### #### ####
    ###. #k#. #k#. #k#. #k#. #k#. #### ###k ###k #k#k #k#k #k#k
    ###. ###. ###. ###. ###. ###. #### #### #### #### #### ####
    r##. ###. k##. ###. k##. #k#. ##r# #### ##k# #### ##k# #k#k
    ###. ###. ###. ###. ###. ###. #### #### #### #### #### ####
    ###. ###. ###. #k#. #k#. #k#. #### #k## #k## #k#k #k#k #k#k
    ###. ###. ###. ###. ###. ###. #### #### #### #### #### ####
"""

# A chip and two piles, each two characters wide, for stakes from 1, 25 and 100. Then the
# ninths of a rolled die: plain, with a pip, with the red pip of a one, and its tumbling corners.
_CHIPS_AND_LARGE_DICE = """
    (    )    <    >    #    @    .    ●    ♦    ◢    ◣    ╲    ╱
    k..r #r.. k... .... k.## ###. #### #### #### .... .... #### ####
    k.rr rrr. k... .... k#rr rrr# #### #### #rr# ...# #... #### ####
    k.r# ##r. k.## ###. kr## ###r #### #kk# rrrr ...# #... .### ###.
    k.#r rr#. k#rr rrr# k#rr rrr# #### #kk# rrrr ..## ##.. .### ###.
    k.#r rr#. kr## ###r kr## ###r #### #kk# rrrr ..## ##.. ..## ##..
    k.r# ##r. k#rr rrr# k#rr rrr# #### #kk# rrrr .### ###. ..## ##..
    k.rr rrr. kr## ###r kr## ###r #### #### #rr# .### ###. ...# #...
    k..r #r.. k.rr rrr. k.rr rrr. #### #### #### #### #### ...# #...
"""


def glyphs() -> dict[int, bytes]:
    """Each character's eight bytes, by its screen code."""
    found = {}
    for sheet in (_LETTERS, _FIGURES, _SMALL_DICE, _NARROW_DICE, _CHIPS_AND_LARGE_DICE):
        for block in textwrap.dedent(sheet).strip().split("\n\n"):
            for name, *rows in zip(*map(str.split, block.splitlines()), strict=True):
                code = atascii.CODES[name.replace(atascii.VISIBLE_BLANK, " ")]
                picture = bytes(int(row.translate(_PIXELS), 4) for row in rows)
                found[atascii.FROM_SCREEN_CODE.index(code)] = picture
    return found


def font_lines() -> list[str]:
    """The lines of BASIC that put the characters into FONT$."""
    pictures, lines = glyphs(), []
    for index, run in enumerate(_runs(sorted(pictures))):
        spelt = "".join(f"{{${byte:02X}}}" for code in run for byte in pictures[code])
        start, end = run[0] * _HEIGHT + 1, (run[-1] + 1) * _HEIGHT
        lines.append(f'{_FIRST_LINE + 10 * (index + 1)} FONT$({start},{end})="{spelt}"')
    return lines


def _runs(codes: list[int]) -> Iterator[list[int]]:
    """Consecutive codes, few enough for a line that the machine's editor can hold."""
    run: list[int] = []
    for code in codes:
        if run and (code != run[-1] + 1 or len(run) == _GLYPHS_IN_A_LINE):
            yield run
            run = []
        run.append(code)
    yield run


def with_font(source: str) -> str:
    """The listing, with these pictures in place of those that it has."""
    lines = "".join(f"{line}\n" for line in font_lines())
    return re.sub(r"(?m)(^9\d\d\d FONT\$.*\n)+", lambda _: lines, source)


if __name__ == "__main__":
    path = listing("sicbo")
    path.write_text(with_font(path.read_text(encoding="utf-8")), encoding="utf-8")
