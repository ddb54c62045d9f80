"""An a8kit.toml says once what the options would say each time."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import open_image
from a8kit.cli import main
from support.processes import A8KIT

GAME = '10 DIM A$(9):OPEN #1,4,0,"D:WORD.TXT":INPUT #1,A$\n20 PRINT A$;" PAL=";PEEK(53268)<14\n'
TURBO = '10 REPEAT\n20 N=N+1\n30 UNTIL N=3\n40 PRINT "N=";N\n'
SETTINGS = 'main = "src/game.lst"\nfiles = ["word.txt"]\n'


def write(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else content.encode())


def a8kit(*arguments):
    return CliRunner(catch_exceptions=False).invoke(main, list(map(str, arguments)))


def built(*arguments):
    result = a8kit("build", *arguments, "-o", "out.atr", "--force")
    assert result.exit_code == 0, result.output
    return open_image("out.atr")


def refusal(*arguments):
    result = a8kit(*arguments or ("build", "-o", "out.atr"))
    assert (result.exit_code, Path("out.atr").exists()) == (1, False), result.output
    return result.stderr


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "my game"
    write(folder / "src" / "game.lst", GAME)
    write(folder / "word.txt", "HELLO\n")
    write(folder / "a8kit.toml", SETTINGS)
    write(tmp_path / "secret.txt", "PRINT 42\n")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("A8KIT_TURBO", raising=False)
    return folder


@pytest.fixture
def own(tmp_path):
    return tmp_path / "config" / "a8kit" / "a8kit.toml"


@pytest.mark.parametrize(
    ("folder", "named"),
    [
        (".", []),
        ("src", []),
        ("src", ["game.lst"]),
        ("..", ["my game"]),
        ("..", ["my game/a8kit.toml"]),
        ("..", ["my game/src/game.lst"]),
    ],
)
def test_the_project_is_found_from_the_program_or_else_from_here(folder, named):
    os.chdir(folder)
    disk = built(*named)
    assert (disk.boot_program, disk.read("WORD.TXT")) == ("GAME.BAS", b"HELLO\x9b")


def test_a_program_from_elsewhere_gets_nothing_from_the_project_here():
    write("../other.lst", "10 END\n")
    assert "WORD.TXT" not in built("../other.lst").names()


def test_a_named_file_joins_the_projects_or_takes_the_place_of_its_namesake():
    assert {"WORD.TXT", "SECRET.TXT"} <= set(built(".", "../secret.txt").names())
    assert built("--raw", "WORD.TXT=../secret.txt").read("WORD.TXT") == b"PRINT 42\n"


def test_with_no_main_a_program_must_be_named():
    write("a8kit.toml", "")
    result = a8kit("build", "-o", "out.atr")
    assert (result.exit_code, "give a main in a8kit.toml" in result.stderr) == (2, True)


def test_no_output_replaces_a_file_of_the_project():
    built()
    write("a8kit.toml", 'main = "src/game.lst"\nfiles = ["out.atr:WORD.TXT"]')
    assert "it is an input too" in a8kit("build", "-o", "out.atr", "--force").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_read_as_notepad_saves_it(encoding):
    write("a8kit.toml", f"# Jörg's\n{SETTINGS}machine = 800".replace("\n", "\r\n").encode(encoding))
    assert "WORD.TXT" in built().names()


def test_a_path_may_have_accents_in_any_locale():
    write("wörd.txt", "HI\n")
    write("a8kit.toml", 'main = "src/game.lst"\nfiles = ["W.TXT=wörd.txt"]')
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [A8KIT, "build", "-o", "out.atr"]
    subprocess.run(command, env=ascii_only, input=b"", capture_output=True, check=True)
    assert open_image("out.atr").read("W.TXT") == b"HI\x9b"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('  os-rom = "x"', "2:3: there is no key 'os-rom': did you mean os_rom?"),
        ('emulator = "/bin/sh"', "2:1: there is no key 'emulator': the keys are main, files"),
        ("[a8kit]", "2:2: there is no key 'a8kit'"),
        ('video = "secam"', '2:9: video must be one of "ntsc", "pal", and not \'secam\''),
        ("files = [1]", "2:1: files must be a list of paths"),
        ('os_rom = ["a"]', "2:1: os_rom must be a path in quotes"),
        ('files = [\n  "word.txt",\n  "gone.dat",\n]', "4:3: gone.dat does not exist"),
        ('files = ["src"]', "2:10: src is not a file"),
        ("video = pal", "2:9: this is not TOML"),
        ('video = "pal', "2:13: this is not TOML"),
        ('os_rom = "C:\\Users"', "2:15: this is not TOML (Invalid hex value): write a path with /"),
        ('files = ["art\\font.fnt"]', "2:1: 'art\\x0cont.fnt' has a control character"),
        (b"# J\xf6rg", "2:4: this is not UTF-8 text"),
        pytest.param("files = " + "[" * 9000, "2:9009: this is not TOML", id="deep"),
        pytest.param("#" * 70_000, " too large", id="large"),
    ],
)
def test_a_mistake_has_its_place(line, message):
    line = line if isinstance(line, bytes) else line.encode()
    write("a8kit.toml", b'main = "src/game.lst"\n' + line)
    assert refusal().startswith(f"a8kit.toml:{message}")


@pytest.mark.parametrize(
    "settings",
    [
        'main = "../secret.txt"',
        'main = "src/game.lst"\nfiles = ["../secret.txt"]',
        'main = "src/game.lst"\nfiles = ["A.DAT=../secret.txt"]',
        "main = 'src/game.lst'\nfiles = ['A.DAT={secret}']",
        'main = "src/game.lst"\nfiles = ["~/secret.txt"]',
        'main = "src/game.lst"\nfiles = ["../old.atr:*.*"]',
        'main = "src/game.lst"\ninterpreter = "../secret.txt"',
    ],
)
def test_nothing_from_outside_its_folder_goes_on_a_disk(settings, tmp_path):
    write("a8kit.toml", settings.format(secret=tmp_path / "secret.txt"))
    assert "leads out of the project's folder" in refusal()


@pytest.mark.posix
@pytest.mark.parametrize(("link", "entry"), [("a.dat",) * 2, ("A.DAT=word.txt", "a.dat=word.txt")])
def test_nor_does_it_through_a_link(link, entry):
    Path(link).symlink_to("../secret.txt")
    write("a8kit.toml", f'main = "src/game.lst"\nfiles = ["{entry}"]')
    assert "leads out of the project's folder" in refusal()


@pytest.mark.parametrize("directive", ["$include", "$incbin a$,"])
def test_nor_through_a_source(directive):
    write("src/game.lst", f'{directive} "../../secret.txt"\nprint 1\n')
    assert "secret.txt: it is outside the folder of a8kit.toml" in refusal()
    Path("a8kit.toml").unlink()
    built("src/game.lst")


def test_the_target_is_for_what_is_written_and_a_listing_is_still_shown_as_it_is():
    write("src/game.lst", TURBO)
    write("source.txt", "repeat\n n = n + 1\nuntil n = 3\n")
    write("a8kit.toml", f'{SETTINGS}target = "atari"')
    built()
    a8kit("tokenize", "src/game.lst", "-o", "T.BAS")
    a8kit("minify", "src/game.lst", "-o", "M.BAS")
    a8kit("tokenize", "src/game.lst", "-o", "OWN.BAS", "--target", "turbo")
    names = ["out.atr:GAME.BAS", "T.BAS", "M.BAS", "source.txt", "OWN.BAS", "src/game.lst"]
    dialects = [json.loads(a8kit("list", name, "--json").stdout)["dialect"] for name in names]
    assert [it.startswith("Turbo") for it in dialects] == [False] * 4 + [True] * 2
    assert a8kit("renumber", "src/game.lst").stdout == TURBO


def test_check_finds_what_the_target_refuses():
    write("src/game.lst", "10 TRACE\n20 REPEAT:UNTIL 1\n")
    assert a8kit("check", "src/game.lst").exit_code == 0
    write("a8kit.toml", 'target = "atari"')
    assert a8kit("check", "src/game.lst").exit_code == 1


def test_the_users_interpreter_is_only_for_programs_that_need_it(own):
    turbo = b"DPOK\xc5\x93MOV\xc5\x93-MOV\xc5"
    write(own.with_name("tb.com"), b"\xff\xff\x00\x40" + bytes([len(turbo) - 1, 0x40]) + turbo)
    write(own, 'interpreter = "tb.com"\nos_rom = "not needed for a build"')
    plain = set(built().names())
    write("src/game.lst", TURBO)
    disk = built()
    (added,) = set(disk.names()) - plain
    assert turbo in disk.read(added)
    Path("out.atr").unlink()
    write(own, '\ninterpreter = "gone.com"')
    assert refusal().startswith(f"{own}:2: {own.with_name('gone.com')}: cannot read it")


@pytest.mark.posix
class TestOnTheEmulator:
    def test_an_option_overrides_the_project_which_overrides_the_user(self, own):
        assert "HELLO PAL=0" in a8kit("run").stdout
        write(own, 'video = "pal"')
        assert "HELLO PAL=1" in a8kit("run").stdout
        write("a8kit.toml", f'{SETTINGS}video = "NTSC"')
        assert "HELLO PAL=0" in a8kit("run").stdout
        assert "HELLO PAL=1" in a8kit("run", "--video", "pal").stdout

    def test_the_users_file_names_no_files(self, own):
        write(own, 'files = ["a"]')
        assert refusal("run").startswith(f"{own}:1:1: files belongs in a project's")

    def test_a_built_disk_gets_the_machine_and_keeps_its_own_files(self):
        built()
        write("word.txt", "CHANGED\n")
        write("a8kit.toml", f'{SETTINGS}video = "pal"')
        assert "HELLO PAL=1" in a8kit("run", "out.atr").stdout

    def test_a_native_project_runs_compiled_and_is_debugged_under_the_interpreter(self):
        write("a8kit.toml", f'{SETTINGS}target = "native"')
        assert "GAME.BAS" not in built().names()
        assert "HELLO" in a8kit("run").stdout
        result = CliRunner().invoke(main, "debug", input="next\n")
        assert (result.exit_code, "line 10" in result.stdout) == (0, True)

    def test_a_built_executable_carries_the_files(self):
        assert a8kit("build", "-o", "game.xex").exit_code == 0
        write("word.txt", "CHANGED\n")
        assert "HELLO" in a8kit("run", "game.xex").stdout

    def test_drives(self):
        built()
        write("src/game.lst", GAME.replace("D:", "D2:"))
        write("a8kit.toml", 'main = "src/game.lst"\ndrives = ["out.atr"]')
        assert "HELLO" in a8kit("run").stdout

    def test_the_users_os_is_for_the_model_that_it_fits(self, own):
        write(own.with_name("blank.rom"), bytes(0x4000))
        write(own, 'os_rom = "blank.rom"')
        assert a8kit("run", "--timeout", 200).exit_code == 1
        assert "HELLO" in a8kit("run", "--machine", "800").stdout
        assert "HELLO" in a8kit("run", "--os-rom", "").stdout
        write("a8kit.toml", f'{SETTINGS}os_rom = ""')
        assert "HELLO" in a8kit("run").stdout

    def test_doctor_says_where_each_setting_came_from(self, own):
        write(own, '\nvideo = "pal"\nmachine = "800"')
        report = json.loads(a8kit("doctor", "--machine", "xe", "--json").stdout)
        assert [tuple(it.values()) for it in report["settings"]] == [
            ("main", "src/game.lst", "a8kit.toml:1"),
            ("files", "word.txt", "a8kit.toml:2"),
            ("machine", "xe", "--machine"),
            ("video", "pal", f"{own}:2"),
            ("os_rom", None, "default"),
            ("basic_rom", None, "default"),
        ]
        assert f"800  ({own}:3)" in a8kit("doctor").stdout

    @pytest.mark.parametrize(
        "command",
        [
            "explore src/game.lst -o found --frames 300 --jobs 1",
            "verify src/game.lst --oracle rules.py --games 1",
        ],
    )
    def test_other_commands_bring_the_files(self, command):
        write("rules.py", 'def play(atari, chance):\n    atari.expect("HELLO")\n')
        assert a8kit(*command.split()).exit_code == 0
        Path("a8kit.toml").unlink()
        assert a8kit(*command.split()).exit_code == 1

    def test_compare_gives_each_program_its_own_project_or_else_the_others(self):
        write("script.txt", "wait for prompt\n")
        for path in ("src/game.lst", "../old/game.lst"):
            write(path, f'{GAME}30 PRINT "PORTB=";PEEK(54017)\n')
        compare = ["compare", "../old/game.lst", "src/game.lst", "--script", "script.txt"]
        assert a8kit(*compare).exit_code == 0
        for word, machine, shown in ("BYE", "xl", "BYE"), ("HELLO", "800", "PORTB=255"):
            write("../old/word.txt", f"{word}\n")
            write("../old/a8kit.toml", f'files = ["word.txt"]\nmachine = "{machine}"')
            result = a8kit(*compare)
            assert (result.exit_code, shown in result.stdout) == (1, True)
            assert "HELLO" in result.stdout

    def test_the_fixture(self, project, own, pytester):
        write(own, 'video = "pal"')
        write(
            project / "tests" / "test_game.py",
            'def test_main(atari):\n    atari.run()\n    atari.expect("HELLO PAL=1")\n'
            'def test_named(atari):\n    atari.run("../src/game.lst", video="ntsc")\n'
            '    atari.expect("HELLO PAL=0")\n',
        )
        pytester.runpytest_subprocess(project).assert_outcomes(passed=2)
        result = pytester.runpytest_subprocess(project, "--atari-video", "ntsc")
        result.assert_outcomes(passed=1, failed=1)

    def test_mutants_and_coverage_are_of_the_program_as_compiled(self, project, pytester):
        write(project / "src" / "game.lst", TURBO)
        write(project / "a8kit.toml", f'{SETTINGS}target = "atari"')
        test = 'def test_it(atari):\n    atari.run()\n    atari.expect("N=3", whole=True)\n'
        write(project / "test_game.py", test)
        for options in (
            ["--atari-cov-source", project / "src", "--atari-cov-fail-under", "100"],
            ["--atari-mutate", project / "src" / "game.lst", "--atari-mutate-fail-under", "50"],
        ):
            assert pytester.runpytest_subprocess(project, *options).ret == 0
