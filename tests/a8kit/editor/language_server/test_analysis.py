"""Whatever is typed, the findings are those of `a8kit check`, and no request fails."""

import random
from contextlib import suppress

import pytest

from a8kit.basic import ProgramError, check
from a8kit.basic.dialects import all_dialects
from a8kit.basic.read import ReadOptions
from a8kit.diagnostics import A8Error
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.colours import colours
from a8kit.editor.language_server.completion import complete
from a8kit.editor.language_server.editing import formatted, rename
from a8kit.editor.language_server.hover import explain
from a8kit.editor.language_server.names import names_of
from a8kit.editor.language_server.outline import outline
from a8kit.editor.language_server.reference import describe
from a8kit.editor.language_server.text import EditorText
from a8kit.files.file import open_file
from a8kit.files.programs import read_file, read_included

PROGRAMS = {
    "atari": f"""\
; a comment
10 DIM A$(5),B(3):K=764:PRINTER=1:? "♥⟦A⟧🮂"
20 FOR I=1 TO 3:B(I)=PEEK(K):GOSUB 50:NEXT I
30 IF NOT I THEN 20
40 ON I GOTO 10,20:READ C:END
45 ? "{"X" * 108}"
50 REM ** A ROUTINE
60 A$=STR$(-I):RETURN
70 DATA 1,2
""",
    "turbo": "10 EXEC P:GO# L\n20 # L\n30 DO:A=$FF MOD %2:LOOP\n40 PROC P\n50 --\n60 ENDPROC\n",
    "source": """\
$define N = 3
' a comment
dim t$(@N)
t$ = ["a
b"]
$if @N > 1
for i = 1 to 2 : if i : k += %10 : elif @consol : endif : next
$else
? @N
$endif
# Top
exec P, 1
if peek(764) = 255 then goto Top
proc P, x; y
  if x then ' nothing
  y = x + 1 : ? t$(y)
endproc
""",
}
KEYS = [*"ABI0159 \":(),$#=+'\n\r⟦⟧🮂\x9b\x85\ud800\\", "", "", "", "", ":Z=1", "\n15 ", "PROC "]


def versions(text):
    chance = random.Random(1)
    for _ in range(12):
        edited = text
        for _ in range(5):
            start, key = chance.randrange(len(edited)), chance.choice(KEYS)
            edited = edited[:start] + key + edited[start + (0 if key else chance.randint(1, 6)) :]
            yield edited, start


def findings_of_check(path):
    try:
        return check(read_file(open_file(path), ReadOptions()), warnings=True)
    except ProgramError as error:
        return list(error.diagnostics)


@pytest.mark.parametrize("kind", PROGRAMS)
def test_typing_at_random(kind, tmp_path):
    path = tmp_path / "a.bas"
    name, cache = str(path), None
    for text, offset in [(PROGRAMS[kind], 0), ("", 0), *versions(PROGRAMS[kind])]:
        program = DocumentAnalysis(name, EditorText(text), read_included, None, cache)
        cache = program.cache
        if "\ud800" not in text:
            path.write_bytes(text.encode())
            assert program.findings == findings_of_check(path), text
        row, column = program.text(name).place(program.text(name).position_at(offset))
        complete(program, name, row, column)
        explain(program, name, row, column)
        colours(program, name)
        outline(program, name)
        formatted(program, name, "  ")
        if mention := names_of(program).at(name, row, column):
            with suppress(A8Error):
                rename(program, mention.name, "Q9")


def test_every_word_is_explained():
    for dialect in (each for each in all_dialects() if not each.is_list_only):
        words = [row.name for row in dialect.statements.values() if row.action != "error"]
        words += [row.name for row in dialect.operators.values() if row.name[0].isalpha()]
        assert [word for word in words if not describe(word, dialect)] == ["EOL"]
