"""An oracle: a function that plays one game, and asserts what the rules say of it."""

import ast
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from random import Random
from types import ModuleType

from a8kit.diagnostics import A8Error, StrPath
from a8kit.emulator.atari import Atari
from a8kit.files.file import SizeLimit, open_host_file

Oracle = Callable[[Atari, Random], object]
"""It is given a machine that has just been switched on, and the source of its choices."""

_LIMIT = SizeLimit(1 << 20, "an oracle")
_MODULE = "a8kit_oracle"


class OracleFile:
    """The function `play` of a Python file. The file is run afresh for each game."""

    def __init__(self, path: StrPath) -> None:
        self.path = os.fspath(path)
        self._source = open_host_file(path, _LIMIT).data
        self._load()

    def __call__(self, atari: Atari, chance: Random) -> bool | None:
        # Standard output is for the report.
        with redirect_stdout(sys.stderr):
            return False if self._load()(atari, chance) is False else None

    def _load(self) -> Oracle:
        folder = os.path.dirname(os.path.abspath(self.path))
        if folder not in sys.path:
            sys.path.insert(0, folder)
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = self.path
        try:
            tree = _ShowValues().visit(ast.parse(self._source, self.path))
            with redirect_stdout(sys.stderr):
                exec(
                    compile(ast.fix_missing_locations(tree), self.path, "exec", optimize=0),
                    vars(module),
                )
        except (Exception, SystemExit) as error:
            raise A8Error(f"cannot load it: {type(error).__name__}: {error}", self.path) from error
        play: Oracle | None = getattr(module, "play", None)
        if not callable(play):
            raise A8Error("an oracle must define the function play(atari, chance)", self.path)
        return play


class _ShowValues(ast.NodeTransformer):
    """Gives each bare `assert` a message: its text, and for a comparison the two values."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert | list[ast.Assert]:
        if node.msg:
            return node
        if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And):
            parts = (ast.copy_location(ast.Assert(it), node) for it in node.test.values)
            return [self._with_message(part) for part in parts]
        return self._with_message(node)

    def _with_message(self, node: ast.Assert) -> ast.Assert:
        test, message = node.test, repr(ast.unparse(node.test))
        if isinstance(test, ast.Compare) and len(test.ops) == 1:
            test.left = ast.NamedExpr(ast.Name("_left_", ast.Store()), test.left)
            test.comparators = [ast.NamedExpr(ast.Name("_right_", ast.Store()), *test.comparators)]
            message += " + f' fails with {_left_!r} and {_right_!r}'"
        else:
            message += " + ' fails'"
        node.msg = ast.parse(message, mode="eval").body
        return node
