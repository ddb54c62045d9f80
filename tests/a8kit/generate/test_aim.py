import pytest

from a8kit.basic import tokenize
from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.source_map import syntax_tree
from a8kit.generate.search.aim import Aim, changes
from a8kit.generate.search.goals import Goals

GAME = """\
10 INPUT N:IF N=1 THEN 10
20 IF N=2 THEN 40
30 GOTO 10
40 READ LEAST
50 IF N>LEAST THEN PRINT "BIG"
60 DATA 500
"""


def symbols(listing):
    return Symbols(syntax_tree(tokenize(listing)))


@pytest.mark.parametrize(
    ("new", "lines"),
    [
        (GAME.replace("0 ", "5 ").replace("0\n", "5\n").replace("505", "500"), []),
        (GAME.replace("THEN 40", "THEN 35") + "35 REM THE LIMIT", []),
        (GAME.replace("THEN 40", "THEN 50"), [20]),
        (GAME.replace("N>LEAST", "N>=LEAST"), [50]),
        (GAME.replace("BIG", "BUG"), [50]),
        (GAME + "45 N=0", [40, 50]),
        (GAME.replace("30 GOTO 10\n", ""), [30]),
    ],
    ids=["renumbered", "remark", "jump", "operator", "string", "added", "removed"],
)
def test_the_statements_that_count_as_changed(new, lines):
    found = changes(symbols(GAME), symbols(new))
    assert [step.line for change in found for step in change.old] == lines


def test_changed_data_leads_to_its_read_and_to_what_uses_the_value():
    aim = Aim(Goals(tokenize(GAME)), symbols(GAME.replace("500", "499")))
    assert {line: names for (line, _), names in aim.watched.items()} == {
        40: ("LEAST",),
        50: ("N", "LEAST"),
    }


def test_the_gate_is_the_last_branch_that_has_run_before_a_change():
    goals = Goals(tokenize(GAME))
    aim = Aim(goals, symbols(GAME.replace("BIG", "BUG")))

    def gates(last_line_run):
        reached = goals.reached([it for it in goals.statements if it[0] <= last_line_run], ())
        return [goals.comparisons[it].right.value for it in aim.gates(reached)]

    assert (gates(10), gates(30), gates(50)) == ([1], [2], [])
