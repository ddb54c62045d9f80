"""The `atari` fixture as a user's project meets it, with its options and reports."""

import subprocess
import sys

import pytest

from a8kit import build_disk

PROGRAM = """\
10 REM PICK A DOOR
20 PRINT "DOOR";:INPUT D:ON D GOTO 30,40,50
30 PRINT "GOAT":END
40 PRINT "CAR":END
50 PRINT "NOTHING"
60 END
"""
DOOR_TESTS = """
import pytest

@pytest.mark.parametrize(("door", "prize"), [("1", "GOAT"), ("2", "CAR")])
def test_door(atari, door, prize):
    atari.run("doors.lst")
    atari.enter(door)
    atari.expect(prize)
"""


@pytest.fixture
def project(pytester):
    """Runs pytest on a project whose program sits beside its tests, below the current folder."""
    folder = pytester.mkdir("game")
    (folder / "doors.lst").write_text(PROGRAM)

    def run(tests, *options):
        (folder / "test_game.py").write_text(tests)
        return pytester.runpytest("-p", "no:hypothesispytest", "--import-mode=importlib", *options)

    return run


def test_the_plugin_costs_other_projects_nothing():
    code = "import sys, a8kit.pytest_plugin; print(*[m for m in sys.modules if 'a8kit.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [
        b"a8kit.lazy",
        b"a8kit.pytest_plugin",
    ]


def test_files_are_found_beside_the_test_or_from_the_current_folder(project, pytester):
    pytester.makefile(".lst", here='10 RUN "D:GAME.BAS"')
    project(
        """
def test_chain(atari):
    atari.run("here.lst", files=["GAME.BAS=doors.lst"])
    atari.expect("DOOR?")
"""
    ).assert_outcomes(passed=1)


def test_options_are_defaults_that_a_run_can_override(project):
    tests = """
def test_defaults(atari):
    atari.run("doors.lst")
    assert "seed 7, frame 0, 800 pal" in atari.report()
    assert atari.timeout == 99
    atari.run("doors.lst", seed=1, video="ntsc")
    assert "seed 1, frame 0, 800 ntsc" in atari.report()
"""
    options = "--atari-machine=800 --atari-video=pal --atari-seed=7 --atari-timeout=99"
    project(tests, *options.split()).assert_outcomes(passed=1)


@pytest.mark.parametrize("option", ["--atari-os-rom", "--atari-basic-rom"])
def test_rom_options_reach_the_machine(project, option):
    result = project(DOOR_TESTS, f"{option}=game/doors.lst", "-x")
    result.stdout.fnmatch_lines(["E*doors.lst: *ROM has * bytes, not *"])


def test_a_failed_wait_shows_the_test_and_the_machine_but_not_the_driver(project, pytester):
    result = project(DOOR_TESTS.replace('"CAR"', '"GOLD"'), "--atari-pictures=shots")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        [">*atari.expect(prize)", "E*expected 'GOLD'*", "E*│  CAR *", "E*enter '2'", "picture: *"]
    )
    result.stdout.no_fnmatch_line("*waits.py*")
    (picture,) = (pytester.path / "shots").iterdir()
    assert picture.name == "game-test_game.py-test_door-2-GOLD.png"


def test_a_plain_assert_shows_the_machine_too(project, pytester):
    result = project(DOOR_TESTS + '    assert atari.vars["D"] == 1')
    result.stdout.fnmatch_lines(["*- Atari -*", "│  CAR *", "picture: *atari-failures*"])
    assert len(list((pytester.path / "atari-failures").iterdir())) == 1


def test_an_expected_failure_leaves_no_picture(project, pytester):
    project(
        """
import a8kit, pytest

def test_zero(atari):
    atari.run("doors.lst")
    with pytest.raises(a8kit.BasicError):
        atari.enter("X")
"""
    ).assert_outcomes(passed=1)
    assert not (pytester.path / "atari-failures").exists()


def test_golden_files_are_written_by_the_flag_beside_the_test(project, pytester):
    tests = DOOR_TESTS + '    atari.expect_golden(f"golden/{prize}.txt")'
    project(tests).assert_outcomes(failed=2)
    project(tests, "--atari-update").assert_outcomes(passed=2)
    assert "CAR" in (pytester.path / "game/golden/CAR.txt").read_text(encoding="utf-8")
    project(tests).assert_outcomes(passed=2)


@pytest.mark.parametrize("workers", ["0", "2"])
def test_coverage_report_and_lcov(project, pytester, workers):
    result = project(DOOR_TESTS, "--atari-cov-lcov=out.info", "-n", workers)
    assert result.ret == 0
    result.stdout.re_match_lines([r"game/doors.lst +5 +2 +60%  50-60$"])
    counts = (pytester.path / "out.info").read_text().split()[1:]
    assert counts[:-1] == ["DA:2,2", "DA:3,1", "DA:4,1", "DA:5,0", "DA:6,0", "LF:5", "LH:3"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--atari-cov-fail-under=60", "--atari-cov-source=game/doors.lst"], None),
        (["--atari-cov-fail-under=61", "--atari-cov-source=game"], "*coverage is under 61%"),
        (["--atari-cov-fail-under=1", "--atari-cov-source=gam"], "*there is no coverage"),
        (["--atari-cov-source=gam"], "*gam: there is no such file or folder"),
    ],
)
def test_coverage_can_fail_the_run(project, options, complaint):
    result = project(DOOR_TESTS, *options)
    assert result.ret == bool(complaint)
    if complaint:
        result.stdout.fnmatch_lines([complaint])


def test_a_report_that_could_not_be_written_is_refused_before_the_tests(project):
    result = project(DOOR_TESTS, "--atari-cov-lcov=none/out.info")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*cannot write it*"])


def test_a_source_that_never_ran_counts_as_uncovered(project, pytester):
    (pytester.path / "game").mkdir(exist_ok=True)
    (pytester.path / "game" / "never.lst").write_text("10 END\n")
    result = project(DOOR_TESTS, "--atari-cov-fail-under=1", "--atari-cov-source=game")
    assert result.ret == 1
    result.stdout.re_match_lines([r"game/never.lst +1 +1 +0%  10$"])


@pytest.mark.parametrize("sources", [[], ["--atari-cov-source=game"]])
def test_a_disk_counts_toward_the_listing_that_it_was_built_from(project, pytester, sources):
    (pytester.path / "game.atr").write_bytes(build_disk("game/doors.lst"))
    tests = DOOR_TESTS.replace('"doors.lst"', '"doors.lst" if door == "1" else "game.atr"')
    result = project(tests, "--atari-cov-fail-under=60", *sources)
    assert result.ret == 0
    result.stdout.re_match_lines([r"game/doors.lst +5 +2 +60%  50-60$"])
    result.stdout.no_fnmatch_line("game.atr*")


@pytest.mark.parametrize("gate", [[], ["--atari-cov-fail-under=0"]])
def test_a_listing_that_cannot_be_read_is_named_and_fails_the_gate(project, pytester, gate):
    for name in ("broken.lst", ".cache/ignored.lst", "venv/pyvenv.cfg", "venv/ignored.lst"):
        (pytester.path / name).parent.mkdir(exist_ok=True)
        (pytester.path / name).write_text("10 NOTE=1")
    result = project("def test_nothing(): pass", "--atari-cov-source=.", *gate)
    assert result.ret == len(gate)
    result.stdout.fnmatch_lines(["broken.lst can't be read, so it has no coverage: broken.lst:1:*"])
    result.stdout.no_fnmatch_line("*ignored*")


def test_with_no_program_there_is_a_page_but_no_lcov(project, pytester):
    result = project("def test_nothing(): pass", "--atari-cov-lcov=o.info", "--atari-cov-html=html")
    assert (result.ret, (pytester.path / "o.info").exists()) == (0, False)
    result.stdout.fnmatch_lines(["o.info is not written, *", "HTML report: html/index.html"])
    assert "No BASIC program" in (pytester.path / "html/index.html").read_text()


@pytest.mark.parametrize("workers", ["0", "2"])
def test_branch_coverage_fails_a_gate_that_lines_alone_pass(project, pytester, workers):
    lines = '20 INPUT D:ON D GOSUB 40,40:IF D>2 THEN PRINT "NOTHING"\n30 PRINT "GOAT CAR":END\n'
    (pytester.path / "game/doors.lst").write_text(f"{lines}40 RETURN\n")
    options = ("--atari-cov-fail-under=100", "--atari-cov-lcov=out.info", "-n", workers)
    if workers == "0":
        assert project(DOOR_TESTS, *options).ret == 0
    result = project(DOOR_TESTS, *options, "--atari-cov-branch")
    assert result.ret == 1
    result.stdout.re_match_lines(
        [
            r"game/doors.lst +3 +0 +7 +1 +5 +2 +75%$",
            r"game/doors.lst:1: line 20: `ON D GOSUB 40,40` was never out of range",
            r'game/doors.lst:1: line 20: `IF D>2` was never true, so `PRINT "NOTHING"` never ran',
            r"game/doors.lst: coverage is under 100%",
        ]
    )
    assert [it[5:] for it in (pytester.path / "out.info").read_text().split() if "BRDA" in it] == [
        *("1,1,0,1", "1,1,1,1", "1,1,2,0", "1,2,0,0", "1,2,1,2", "1,3,0,0", "2,1,0,2")
    ]


def test_a_jam_shows_the_screen_once_and_keeps_its_coverage(project, pytester):
    (pytester.path / "game/doors.lst").write_text('10 ? "DOOMED":POKE 1536,2:X=USR(1536)\n20 END')
    result = project(DOOR_TESTS, "-x", "--atari-cov", "-rN")
    result.stdout.re_match_lines(["E.*JamError", "picture: ", r"game/doors.lst +2 +1 +50%  20$"])
    assert result.stdout.str().count("│  DOOMED") == 1


def test_a_test_that_only_runs_a_program_fails_if_the_program_does(project, pytester):
    (pytester.path / "game" / "crash.lst").write_text("10 PRINT 1/0")
    result = project(
        'def test_doors(atari): atari.run("doors.lst")\n'
        'def test_crash(atari): atari.run("crash.lst")\n'
    )
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*BASIC error 11 at line 10*"])


def test_an_update_names_the_golden_files_that_it_changed(project):
    test = 'def test_it(atari): atari.run("doors.lst"); atari.expect_golden("first.txt")'
    project(test, "--atari-update").stdout.fnmatch_lines(["wrote the golden file game/first.txt"])
    project(test, "--atari-update").stdout.no_fnmatch_line("wrote*")


@pytest.mark.parametrize("options", [[], ["--atari-cov-branch"], ["--atari-mutate", "hi.lst"]])
def test_a_failure_is_plain_without_pytests_terminal(pytester, options):
    pytester.makefile(".lst", hi='10 PRINT "HI";1+1')
    pytester.makepyfile('def test(atari):\n    atari.run("hi.lst")\n    atari.expect("NO")')
    result = pytester.runpytest_subprocess("-p", "no:terminal", *options)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
