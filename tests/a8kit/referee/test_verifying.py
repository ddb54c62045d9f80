import json
import shlex
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from a8kit import verify
from a8kit.cli import main
from a8kit.referee.recording import Choices

ADDER = '10 PRINT "TOTAL ";T:INPUT N\n20 T=T+N\n30 GOTO 10\n'
RULES = """\
def play(atari, chance):
    total = 0
    for _ in range(12):
        number = chance.randint(1, 9)
        atari.enter(str(number))
        total += number
        atari.wait_for_input()
        print("for the author's eyes")
        assert atari.screen.number_after("TOTAL") == total
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.lst").write_text(ADDER)
    Path("rules.py").write_text(RULES)


def a8kit(command):
    return CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)


def failures(command):
    result = a8kit(f"{command} --json")
    assert result.exit_code == 1
    return json.loads(result.stdout)["failures"]


def test_a_right_game_passes():
    result = a8kit("verify game.lst --oracle rules.py --games 3")
    assert (result.exit_code, result.stdout) == (0, "PASS: 3 games agreed with the rules\n")


def test_failures_are_grouped_shrunk_and_can_be_repeated():
    Path("my game").write_text(ADDER.replace("T+N", "T+N+(N=7)+0/(N<>3)"))
    found = failures("verify 'my game' --oracle rules.py --games 8 --video pal")
    miscount, crash = sorted(found, key=lambda failure: "error 11" in failure["message"])
    assert sorted(miscount["seeds"] + crash["seeds"]) == list(range(1, 9))
    assert (miscount["place"], miscount["message"][-7:]) == ("rules.py:9", "8 and 7")
    for failure, number in (miscount, 7), (crash, 3):
        steps = [f"seed {failure['seeds'][0]}", f'enter "{number}"']
        assert failure["script"].replace("wait for input\n", "").splitlines() == steps
        assert "--video pal" in failure["command"]
        (again,) = failures(failure["command"].removeprefix("a8kit"))
        assert again == failure | {"seeds": failure["seeds"][:1]}
    Path("script").write_text(miscount["script"])
    assert "TOTAL 8" in a8kit("run 'my game' --script script").stdout


def steer(atari, chance):
    atari.run_to(10)
    place = 0
    for _ in range(20):
        way = chance.choice(["left", "right"])
        with atari.hold(stick=way):
            atari.run_to(10)
        place += {"left": -1, "right": 1}[way]
        assert atari.vars["X"] == place
    return place


def test_a_function_and_a_stick():
    Path("game.lst").write_text("10 X=X+(STICK(0)=7)-(STICK(0)=11):GOTO 10\n")
    verdict = verify("game.lst", steer, [5])
    chance = Random(5)
    assert verdict.results == [sum(chance.choice([-1, 1]) for _ in range(20))]
    Path("game.lst").write_text("10 X=X+(STICK(0)=7)-(STICK(0)=11)*(X>-2):GOTO 10\n")
    (failure,) = verify("game.lst", steer, range(6)).failures
    assert failure.script.splitlines()[-4:] == ["run to 10", *["stick left to 10"] * 3]


def test_a_script_of_turns_ends_at_the_failing_screen_and_runs_in_the_debugger():
    Path("game.lst").write_text("10 X=X+(STICK(0)=7):POSITION 2,2:PRINT X:GOTO 10\n")
    script = "run to 10\nstick right to 10\nstick right to 10\n"
    Path("script").write_text(script)
    assert a8kit("run game.lst --script script").stdout.split()[-1] == "2"
    result = CliRunner().invoke(main, ["debug", "game.lst"], input=f"{script}p X\nrestart 5\n")
    assert result.stdout.endswith("\n(a8kit) restart 5\n*** restart takes nothing after it\n")
    assert "(a8kit) p X\n" in result.stdout


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("return atari.vars['T'] == 1", "it returned False"),
        ("assert atari.is_on and atari.vars['T'] == 1", "atari.vars['T'] == 1 fails with 0 and 1"),
    ],
)
def test_a_failed_verdict_is_false_and_tells_why(ending, message):
    Path("rules.py").write_text(f"def play(atari, chance):\n  atari.wait_for_input()\n  {ending}")
    verdict = verify("game.lst", "rules.py", [1])
    assert not verdict
    assert message in verdict.report
    assert "TOTAL 0" in verdict.report


def test_a_script_that_cannot_repeat_the_game_says_so():
    rules = RULES.replace("total = 0", "total = 0; atari.vars['T'] = 5")
    Path("rules.py").write_text(rules)
    assert "same screen" in verify("game.lst", "rules.py", [1]).failures[0].script


def test_choices_are_those_of_a_plain_generator():
    def draws(chance):
        return chance.random(), chance.randrange(1000), chance.sample(range(9), 4)

    first = Choices(7)
    assert draws(first) == draws(Random(7)) == draws(Choices(0, first.drawn))


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("", "rules.py: an oracle must define"),
        ("def play(:", "rules.py: cannot load it: SyntaxError"),
        ("def play(atari, chance):\n    atari.scren", "rules.py:2: in game 1: AttributeError"),
        ("def play(atari, chance):\n    exit(0)", "in game 1: SystemExit"),
        (
            "def play(atari, chance):\n    atari.run_to(5)",
            "rules.py:2: in game 1: the program has no",
        ),
        ("def play(atari, chance):\n    atari.enter('1')", "nothing was checked"),
        ("def play(atari, chance):\n    atari.run('game.lst')", "may not start one"),
        ("def play(atari, chance):\n    yield atari.screen", "nothing was checked"),
    ],
)
def test_a_faulty_oracle_is_an_error_and_no_verdict(rules, message):
    Path("rules.py").write_text(rules)
    result = a8kit("verify game.lst --oracle rules.py --games 2")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr
