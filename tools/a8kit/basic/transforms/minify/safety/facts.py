"""Follows a program from its first line, to find what can run and what has to be kept."""

from collections.abc import Iterator

from a8kit.basic import tokens
from a8kit.basic.analysis.constants import rounded
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, Statement, Tree
from a8kit.basic.transforms.minify.nodes import fixed_value, guards_line, with_parents
from a8kit.basic.transforms.minify.safety.counters import Ceilings
from a8kit.basic.transforms.minify.safety.hazards import Hazards
from a8kit.basic.transforms.minify.safety.keep import Keep, consequence
from a8kit.basic.transforms.minify.safety.values import PossibleValues
from a8kit.diagnostics import Diagnostic, diagnostic

# A jump that may give any number up to more than this is taken to lead anywhere.
_HIGHEST_CEILING = 1023

_NEVER_GO_ON = ("goto", "return", "endproc", "run", "end", "leave")
_BLOCK_WORDS = ("else", "endif", "while", "wend", "repeat", "until", "do", "loop")


class Facts:
    """What is known of one program. Statements go by their index in `statements`."""

    def __init__(self, whole: Tree, keep_names: bool, keep_lines: bool) -> None:
        self.statements = [each for line in whole.lines for each in line.statements]
        self.keep = Keep.NOTHING
        self.warnings: list[Diagnostic] = []
        """Why something is kept."""
        self.live: set[int] = set()
        """The statements that may run, or that the interpreter counts as it skips a block."""
        self.computed_targets: set[int] = set()
        """The numbers that a computed jump may give, where they are known."""
        self.labels: set[str] = set()
        """Those that a live statement leads to."""
        self.keywords: set[str] = set()
        """Those of the live statements."""
        self.uncertain_ifs: set[int] = set()
        """Each IF...THEN 100 inside a block. Skipping the block, Turbo takes it to open another."""

        self._values = PossibleValues(self.statements)
        self._hazards = Hazards(self._values)
        self._ceilings = Ceilings(self._values)
        self._line_starts: dict[int, int] = {}
        self._next_line: list[int] = []
        for line in whole.lines:
            self._line_starts[line.number] = start = len(self._next_line)
            self._next_line += [start + len(line.statements)] * len(line.statements)
        self._definitions: dict[str, list[int]] = {}
        self._pending = [0, *self._block_structure()]
        self._add(Keep.NAMES if keep_names else Keep.NOTHING)
        self._add(Keep.ENTRANCES | Keep.LINES | Keep.DATA if keep_lines else Keep.NOTHING)
        while self._pending:
            index = self._pending.pop()
            if index < len(self.statements) and index not in self.live:
                self.live.add(index)
                self._follow(index)
                self._inspect(index)
        if all(self.statements[index].action in ("remark", "data") for index in self.live):
            # With no code of its own, the DATA can only be meant for ENTER.
            self._add(Keep.DATA)

    def _block_structure(self) -> Iterator[int]:
        """The interpreter finds the end of a block by counting these, so none may be removed."""
        skips_loops = any(each.action == "exit" or each.keyword == "*F" for each in self.statements)
        counted = (*_BLOCK_WORDS, "for", "next") if skips_loops else _BLOCK_WORDS
        open_ifs = 0
        for index, statement in enumerate(self.statements):
            action = statement.row.action
            if action in ("label", "proc") and isinstance(name := statement.parts[0], tree.Label):
                self._definitions.setdefault(name.name, []).append(index)
            elif action == "if" and not guards_line(statement):
                open_ifs += 1
                yield index
            elif action == "if" and open_ifs and len(statement.parts) > 2:
                self.uncertain_ifs.add(index)
                yield index
            elif action in counted:
                open_ifs -= action == "endif" and open_ifs > 0
                yield index

    def _follow(self, index: int) -> None:
        statement = self.statements[index]
        action = statement.row.action
        if action == "stop" or guards_line(statement):
            # After STOP, CONT takes up the run at the next line.
            self._pending.append(self._next_line[index])
        if action not in _NEVER_GO_ON and not (action == "if" and len(statement.parts) > 2):
            self._pending.append(index + 1)
        if "line" in statement.row.roles and action not in ("list", "delete"):
            for target in statement.targets:
                if not isinstance(target, tree.Label):
                    self._follow_target(statement, target)

    def _follow_target(self, statement: Statement, target: Expression) -> None:
        fixed = fixed_value(target)
        if statement.action == "restore":
            if fixed is None:
                self._keep_because(target, "this RESTORE computes its line", Keep.DATA)
            return
        numbers = self._values.of(target) if fixed is None else {rounded(fixed)}
        if numbers is None and (highest := self._ceilings.of(target)) is not None:
            numbers = set(range(highest + 1)) if highest <= _HIGHEST_CEILING else None
        if numbers is None:
            self._keep_because(target, "this may lead to any line", Keep.ENTRANCES)
            return
        if fixed is None:
            self.computed_targets.update(n for n in numbers if 0 <= n <= tokens.MAX_LINE_NUMBER)
        self._pending += (self._line_starts[n] for n in numbers if n in self._line_starts)

    def _inspect(self, index: int) -> None:
        statement = self.statements[index]
        self.keywords.add(statement.row.name)
        nodes = [node for node, _parent in with_parents(statement)]
        for hazard in self._hazards.of(index, nodes):
            self._keep_because(*hazard)
        if statement.action not in ("label", "proc"):
            for name in (node.name for node in nodes if type(node) is tree.Label):
                self.labels.add(name)
                self._pending += self._definitions.pop(name, ())

    def _keep_because(self, node: tree.Part | Statement, cause: str, keep: Keep) -> None:
        if keep not in self.keep:
            message = f"{cause}, so {consequence(keep)}"
            self.warnings.append(diagnostic(node.span, message, "left-alone", "warning"))
            self._add(keep)

    def _add(self, keep: Keep) -> None:
        if Keep.ENTRANCES in keep and Keep.ENTRANCES not in self.keep:
            self._pending += self._line_starts.values()
        self.keep |= keep
