"""Types into `a8kit lsp` over its protocol, and times the findings."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from a8kit.basic import list_program, read_program, renumber
from dicegames.listings import listing


def long_listing(lines: int) -> str:
    """Sic Bo over and over, with each copy's jumps leading to its own lines."""
    game = read_program(listing("sicbo").read_bytes())
    size = len(game.program.lines)
    copies = (renumber(game, first + 1, 1, force=True) for first in range(0, lines, size))
    rows = "".join(list_program(copy.program, notes=False) for copy in copies).splitlines()
    return "\n".join(rows[:lines]) + "\n"


@contextmanager
def typist(a8kit: str, text: str) -> Iterator[Callable[[], float]]:
    """A function that types or erases a character in mid-file, and gives the wait in ms."""
    uri = Path("typed.lst").absolute().as_uri()
    rows = text.splitlines()
    line = next(row for row in range(len(rows) // 2, len(rows)) if rows[row].endswith(":RETURN"))
    versions = count(1)
    pipe = subprocess.PIPE
    with subprocess.Popen([a8kit, "lsp"], stdin=pipe, stdout=pipe) as server:

        def exchange(method: str, params: object, **further: int) -> Any:
            assert server.stdin
            assert server.stdout
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **further})
            server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.stdin.flush()
            length = int(server.stdout.readline().split(b":")[1])
            while server.stdout.readline().strip():
                pass
            return json.loads(server.stdout.read(length))

        def keystroke() -> float:
            """A stray letter makes a syntax error, and erasing it mends that."""
            version = next(versions)
            is_typing = version % 2 == 1
            start = {"line": line, "character": len(rows[line])}
            end = start | {"character": len(rows[line]) + (not is_typing)}
            change = {"range": {"start": start, "end": end}, "text": ("X" if is_typing else "")}
            document = {"uri": uri, "version": version}
            began = time.perf_counter()
            answer = exchange(
                "textDocument/didChange", {"textDocument": document, "contentChanges": [change]}
            )
            seconds = time.perf_counter() - began
            rules = {each["code"] for each in answer["params"]["diagnostics"]}
            assert ("syntax" in rules) == is_typing, "these are not the findings of this keystroke"
            return 1000 * seconds

        exchange("initialize", {"processId": None, "capabilities": {}}, id=1)
        document = {"uri": uri, "languageId": "atari-basic", "version": 0, "text": text}
        exchange("textDocument/didOpen", {"textDocument": document})
        yield keystroke
