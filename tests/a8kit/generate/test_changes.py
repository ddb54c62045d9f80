import pytest

from a8kit.basic import tokenize
from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.source_map import syntax_tree
from a8kit.generate.search.changes import new_statements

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
        (GAME.replace("THEN 40", "THEN 50"), []),
        (GAME.replace("N>LEAST", "N>=LEAST"), [50]),
        (GAME.replace("BIG", "BUG"), [50]),
        (GAME + "45 N=0", [40]),
        (GAME.replace("30 GOTO 10\n", ""), []),
    ],
    ids=["renumbered", "remark", "jump", "operator", "string", "added", "removed"],
)
def test_the_statements_that_count_as_changed(new, lines):
    found = new_statements(symbols(GAME), symbols(new))
    assert [line for _statement, (line, _offset) in found] == lines
