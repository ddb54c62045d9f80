"""Follows a program from its first line, to find what can run and what has to be kept."""

from collections.abc import Iterable, Iterator
from enum import Flag, auto

from a8kit.basic import tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.constants import fixed_value
from a8kit.basic.analysis.hazards import Exposed, Hazard
from a8kit.basic.minifier.nodes import guards_line
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode, Tree
from a8kit.diagnostics import Diagnostic, Span, diagnostic

_BLOCK_WORDS = ("else", "endif", "while", "wend", "repeat", "until", "do", "loop")


class Keep(Flag):
    """The aspects of a program that the minifier must leave unchanged."""

    NOTHING = 0
    NAMES = auto()
    TABLE = auto()
    """The order of the variables, and the places of the strings and arrays."""
    DATA = auto()
    """Which DATA is in which line."""
    LINES = auto()
    """Which statement is in which line."""
    ENTRANCES = auto()
    """Every line's number, since any line may be jumped to."""
    FOR_OTHER_CODE = auto()
    """Whatever lines that are added later may rely on."""
    TEXT = auto()
    """Every byte."""


_CONSEQUENCES = {
    Keep.TEXT: "nothing is changed",
    Keep.FOR_OTHER_CODE: "every line and variable is kept",
    Keep.ENTRANCES: "every line keeps its number",
    Keep.LINES: "lines keep their numbers, and aren't joined",
    Keep.DATA: "DATA stays in its lines",
    Keep.NAMES: "variables keep their names",
    Keep.TABLE: "variables keep their order",
}
AS_FOR_ADDED_LINES = (
    Keep.FOR_OTHER_CODE | Keep.ENTRANCES | Keep.LINES | Keep.DATA | Keep.NAMES | Keep.TABLE
)
"""All that a program needs if lines or commands may be typed into it while it runs."""
EVERYTHING = AS_FOR_ADDED_LINES | Keep.TEXT


def consequence(keep: Keep) -> str:
    """Say what has to be kept, for a warning. Of several things, only the weightiest is named."""
    return next(text for flag, text in _CONSEQUENCES.items() if flag in keep)


NEEDED_FOR = {
    Exposed.TEXT: EVERYTHING,
    Exposed.STORED_LINES: EVERYTHING,
    Exposed.ANYTHING: EVERYTHING,
    Exposed.ADDED_LINES: AS_FOR_ADDED_LINES,
    Exposed.DIRECT_MODE: AS_FOR_ADDED_LINES,
    Exposed.TRAP_LINE: AS_FOR_ADDED_LINES,
    Exposed.ERROR_LINE: Keep.LINES,
    Exposed.DATA_LINE: Keep.DATA,
    Exposed.VARIABLE_ORDER: Keep.TABLE,
}
"""What has to be kept because of each kind of hazard."""


class Facts:
    """Which statements of a program can run, and what the minifier must leave unchanged.

    Statements are identified by their index in `statements`.
    """

    def __init__(
        self, whole: Tree, keep_names: bool, keep_lines: bool, commands: Iterable[Span] = ()
    ) -> None:
        """`commands` are the places of any unnumbered GOTOs."""
        self.statements = [each for line in whole.lines for each in line.statements]
        self.keep = Keep.NOTHING
        self.warnings: list[Diagnostic] = []
        """The warnings that say why something is left unchanged."""
        self.hazards: list[Hazard] = []
        self.live: set[int] = set()
        """The statements that may run, or that the interpreter counts as it skips a block."""
        self.computed_targets: set[int] = set()
        """The numbers that a computed jump may give, where they are known."""
        self.labels: set[str] = set()
        """The labels that a live statement leads to."""
        self.keywords: set[str] = set()
        """The keywords of the live statements."""
        self.uncertain_ifs: set[int] = set()
        """Each IF...THEN 100 inside a block IF.

        When Turbo-BASIC XL skips the block, it counts such an IF as opening another.
        """

        self._analysis = Analysis(whole)
        self._pending = [0, *self._block_structure()]
        self._add(Keep.NAMES if keep_names else Keep.NOTHING)
        self._add(Keep.ENTRANCES | Keep.LINES | Keep.DATA if keep_lines else Keep.NOTHING)
        for span in commands:
            self._keep_because(span, "this may join another program by ENTER", AS_FOR_ADDED_LINES)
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
        """Yield the statements that open or close a block.

        The interpreter finds the end of a block by counting these, so none may be removed.
        """
        skips_loops = any(each.action == "exit" or each.keyword == "*F" for each in self.statements)
        counted = (*_BLOCK_WORDS, "for", "next") if skips_loops else _BLOCK_WORDS
        open_ifs = 0
        for index, statement in enumerate(self.statements):
            action = statement.row.action
            if action == "if" and not guards_line(statement):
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
        self._pending += self._analysis.flow.in_sequence[index]
        # The interpreter finds these as it runs, so what follows one may run whatever the nesting.
        if action in _BLOCK_WORDS or action in ("exit", "stop"):
            self._pending.append(index + 1)
        if "line" in statement.row.roles and action not in ("list", "delete"):
            for target in statement.targets:
                if not isinstance(target, tree.Label):
                    self._follow_target(statement, target)

    def _follow_target(self, statement: StatementNode, target: Expression) -> None:
        is_computed = fixed_value(target) is None
        if statement.action == "restore":
            if is_computed:
                self._keep_because(target.span, "this RESTORE computes its line", Keep.DATA)
            return
        numbers = self._analysis.values.landings(target)
        if numbers is None:
            self._keep_because(target.span, "this may lead to any line", Keep.ENTRANCES)
            return
        if is_computed:
            self.computed_targets.update(n for n in numbers if 0 <= n <= tokens.MAX_LINE_NUMBER)
        starts = self._analysis.line_starts
        self._pending += (starts[number] for number in numbers if number in starts)

    def _inspect(self, index: int) -> None:
        analysis, statement = self._analysis, self.statements[index]
        self.keywords.add(statement.row.name)
        for hazard in analysis.hazards.of(analysis.instructions[index]):
            self.hazards.append(hazard)
            self._keep_because(hazard.span, hazard.cause, NEEDED_FOR[hazard.exposed])
        if statement.action not in ("label", "proc"):
            for node in statement.nodes:
                if isinstance(node, tree.Label) and node.name not in self.labels:
                    self.labels.add(node.name)
                    self._pending += (each.order for each in analysis.labels.get(node.name, ()))

    def _keep_because(self, span: Span, cause: str, keep: Keep) -> None:
        if keep not in self.keep:
            message = f"{cause}, so {consequence(keep)}"
            self.warnings.append(diagnostic(span, message, "left-alone", "warning"))
            self._add(keep)

    def _add(self, keep: Keep) -> None:
        if Keep.ENTRANCES in keep and Keep.ENTRANCES not in self.keep:
            self._pending += self._analysis.line_starts.values()
        self.keep |= keep
