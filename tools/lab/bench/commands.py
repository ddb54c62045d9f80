"""How long a user waits: for a command, a test, the editor, the debugger or a picture."""

import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from a8kit import Atari
from a8kit.basic import minify, read_program, tokenize
from dicegames.listings import listing
from lab.bench.debugging import loop_rate, step_times
from lab.bench.figures import (
    A8KIT,
    COMMAND_ROUNDS,
    PYTHON,
    Figure,
    empty_python,
    seconds_of,
    side_by_side,
    timed_command,
)
from lab.bench.keystrokes import long_listing, typist
from lab.bench.samples import GUESS, GUESS_TESTS, dense_listing, live_listing
from lab.misprints import printed_page, score

_FURTHER_TESTS = 100
_GAME_TESTS = """\
import os, pytest
from dicegames.listings import listing
@pytest.mark.parametrize("seed", range(int(os.environ["TESTS"])))
def test_game(atari, seed):
    atari.run(listing("highrollers"), seed=seed)
    atari.expect("OR ANY KEY")
    atari.press("START")
    atari.wait_for_input()
"""


def commands() -> Iterator[Figure]:
    Path("300.lst").write_text(dense_listing(300), encoding="utf-8")
    # The 300 lines are 284 bytes more than a disk can load.
    Path("296.lst").write_text(dense_listing(296), encoding="utf-8")
    Path("20k.lst").write_text(live_listing(20_000), encoding="utf-8")
    Path("page.txt").write_text(
        printed_page(tokenize(dense_listing(500)), 1).text, encoding="utf-8"
    )
    Path("hello.lst").write_text('10 PRINT "HELLO"\n')
    Path("guess.lst").write_text(GUESS)
    Path("test_guess.py").write_text(GUESS_TESTS)
    Path("test_game.py").write_text(_GAME_TESTS)
    cases = {
        "a8kit tokenize, 300 dense lines": (
            15,
            timed_command(A8KIT, "tokenize", "300.lst", "-o", "A.BAS"),
        ),
        "a8kit build, 296 dense lines": (
            15,
            timed_command(A8KIT, "build", "296.lst", "-o", "a.atr"),
        ),
        "a8kit minify, a program of 20 KB": (
            30,
            timed_command(A8KIT, "minify", "20k.lst", "-o", "B.BAS"),
        ),
        "a8kit proofread, 500 dense lines": (
            200,
            timed_command(A8KIT, "proofread", "page.txt", "-o", "typed.lst", check=False),
        ),
        "a8kit disk ls": (8, timed_command(A8KIT, "disk", "ls", "a.atr")),
        "a8kit run, a small program": (20, timed_command(A8KIT, "run", "hello.lst")),
    }
    measures = [empty_python(), *(measure for _, measure in cases.values())]
    baseline, *times = side_by_side(measures, COMMAND_ROUNDS)
    for (name, (target, _)), milliseconds in zip(cases.items(), times, strict=True):
        yield Figure(name, milliseconds, baseline, "ms", at_most=target)

    small_test, game_test = _further_test("test_guess.py"), _further_test("test_game.py")
    yield Figure("a further pytest test", small_test, baseline, "ms", at_most=3)
    yield Figure("a further pytest test, on HIROLLER.BAS", game_test, baseline, "ms", at_most=3)
    if os.environ.get("A8KIT_TURBO"):
        Path("guess.lst").write_text(GUESS.replace("INT(RND(0)*100)", "RAND(100) MOD 100"))
        turbo_test = _further_test("test_guess.py")
        yield Figure("a further pytest test, in Turbo", turbo_test, baseline, "ms", at_most=3)

    small, large = side_by_side(
        [partial(seconds_of, partial(tokenize, dense_listing(lines))) for lines in (300, 3000)], 9
    )
    yield Figure("tokenizing 3,000 lines, against 300", 1000 * large, 1000 * small, "ms", 12)

    pages = [printed_page(tokenize(dense_listing(lines)), 1) for lines in (200, 2000)]
    small, large = side_by_side([partial(seconds_of, partial(score, page)) for page in pages], 3)
    yield Figure("proofreading 2,000 lines, against 200", 1000 * large, 1000 * small, "ms", 12)

    readings = [read_program(live_listing(size)) for size in (20_000, 60_000)]
    small, large = side_by_side([partial(seconds_of, partial(minify, it)) for it in readings], 5)
    yield Figure("minifying 60 KB, against 20", 1000 * large, 1000 * small, "ms", 3.6)


def _further_test(file: str) -> float:
    pytest = partial(timed_command, PYTHON, "-m", "pytest", "-p", "no:cacheprovider", file)
    one, many = side_by_side([pytest(TESTS="1"), pytest(TESTS=str(1 + _FURTHER_TESTS))], 3)
    return (many - one) / _FURTHER_TESTS


def language_server() -> Iterator[Figure]:
    with typist(A8KIT, long_listing(1000)) as keystroke:
        # Typing a mistake and erasing it take different times, so a round has one of each.
        measures = [lambda: (keystroke() + keystroke()) / 2, empty_python()]
        milliseconds, baseline = side_by_side(measures, COMMAND_ROUNDS)
    yield Figure(
        "findings after a keystroke in 1,000 lines", milliseconds, baseline, "ms", at_most=10
    )


def debugger() -> Iterator[Figure]:
    forwards, backwards = step_times()
    [baseline] = side_by_side([empty_python()], COMMAND_ROUNDS)
    yield Figure("a step in the debugger", forwards, baseline, "ms", at_most=1)
    yield Figure("a step back", backwards, baseline, "ms", at_most=10)
    debugged, plain = side_by_side([partial(loop_rate, it) for it in (True, False)], 7)
    yield Figure("a run with a breakpoint that isn't reached", debugged, plain, "/s", at_least=0.7)


def pictures() -> Iterator[Figure]:
    with Atari() as atari:
        atari.run(listing("highrollers"))
        atari.screenshot("title.png")
        shot = partial(seconds_of, partial(atari.screenshot, "title.png"))
        seconds, baseline = side_by_side([shot, empty_python()], COMMAND_ROUNDS)
        yield Figure("a screenshot", 1000 * seconds, baseline, "ms")
        start = time.perf_counter()
        with atari.record("title.gif"):
            atari.wait(600)
        yield Figure("recording ten seconds as a GIF", time.perf_counter() - start, 10, "s")
