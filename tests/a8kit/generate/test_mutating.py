import pytest

GAME = """\
10 READ LEAST:INPUT N
20 IF N>=LEAST THEN PRINT "BANKED":END
30 IF N<0 THEN N=-N
40 PRINT "TOO LITTLE"
50 DATA 500
"""
TESTS = """\
def test_enough(atari):
    atari.run("game.lst")
    atari.enter("500")
    atari.expect("BANKED")

def test_too_little(atari):
    open("runs", "a").write("x")
    atari.run("game.lst")
    atari.enter("100")
    atari.expect("TOO LITTLE")
"""


@pytest.fixture
def mutate(pytester):
    def run(*options, game=GAME, tests=TESTS):
        pytester.makefile(".lst", game=game)
        pytester.makepyfile(test_game=tests)
        return pytester.runpytest_subprocess("--atari-mutate", "game.lst", *options)

    return run


def test_survivors_are_shown_as_changed_lines(mutate, pytester):
    result = mutate("--atari-mutate-fail-under", "50")
    result.stdout.fnmatch_lines(
        [
            "game.lst:3:",
            "  - 30 IF N<0 THEN N=-N",
            "  + 30 IF N<=0 THEN N=-N",
            "  + 30 IF N>0 THEN N=-N",
            "  + 30 IF N<1 THEN N=-N",
            "game.lst:5:",
            "  - 50 DATA 500",
            "  + 50 DATA 499",
            "No test reaches a statement in these lines: 30",
            "8 mutants: 3 caught (37%), 4 survived, 1 not reached, in *",
            "fewer than 50% of the mutants were caught",
        ],
        consecutive=True,
    )
    assert result.ret == 1
    assert (pytester.path / "game.lst").read_text().strip() == GAME.strip()
    assert not (pytester.path / "atari-failures").exists()


def test_only_the_tests_that_reach_a_mutant_are_run(mutate, pytester):
    result = mutate("--atari-mutate-lines", "20", game=f"{GAME}15 IF N=100 THEN 40")
    result.stdout.fnmatch_lines(["2 mutants: 2 caught *"])
    # Once with coverage, and once more to see that it can be repeated.
    assert (result.ret, (pytester.path / "runs").read_text()) == (0, "xx")


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="subtests came with pytest 9")
def test_a_subtest_catches_a_mutant_without_failing_the_run(mutate):
    tests = (
        "def test(atari, subtests):\n with subtests.test():\n"
        "  atari.run('game.lst')\n  atari.expect('7', whole=True)"
    )
    result = mutate("-x", game="10 A=5:? 7", tests=tests)
    result.stdout.fnmatch_lines(["4 mutants: 2 caught (50%)*"])
    assert result.ret == 0


def test_a_mutant_that_never_ends_is_caught(mutate):
    tests = (
        "def test(atari):\n atari.run('game.lst')\n while 'OK' not in atari.screen: atari.wait(9)"
    )
    result = mutate(game='10 IF A<>A THEN 10\n20 ? "OK"', tests=tests)
    result.stdout.fnmatch_lines(["1 mutants: 1 caught (100%)*"])


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("def test(): pass", "no test passes game.lst to *"),
        ("def test(): assert 0", "* the tests must pass first"),
        (
            "def test(atari): atari.run('game.lst'); open('once', 'x')",
            "*fails when it is run again*",
        ),
    ],
)
def test_tests_that_can_tell_nothing_give_no_score(mutate, tests, message):
    result = mutate(tests=tests)
    result.stdout.fnmatch_lines([message])
    assert result.ret == 1


def test_a_source_keeps_its_authors_names_and_rows(pytester):
    pytester.makefile(".txt", game="$options target=atari\nhigh_score=7\nspare=1\nprint high_score")
    pytester.makepyfile(
        """
        def test_score(atari):
            atari.run("game.txt")
            atari.wait_for_prompt()
            assert atari.vars["high_score"] == 7
        """
    )
    result = pytester.runpytest_subprocess("--atari-mutate", "game.txt")
    result.stdout.fnmatch_lines(
        ["game.txt:3:", "  + *HIGH_SCORE=7:SPARE=2*", "4 mutants: 2 caught*"]
    )
