"""Runs the minifier's passes in order, and chooses the plan by which the result is laid out."""

import gc
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice, pairwise, product
from typing import NamedTuple

from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.compiler.passes import compiled
from a8kit.basic.minifier import pruning
from a8kit.basic.minifier.arranging import Layout, LayoutPlan, laid_out, new_names
from a8kit.basic.minifier.draft import Draft
from a8kit.basic.minifier.expressions import simplified, with_small_constants
from a8kit.basic.minifier.joining import LineTooFullError, joined
from a8kit.basic.minifier.measures import ListingMeasure, Measure
from a8kit.basic.minifier.memory import memory_warnings
from a8kit.basic.minifier.nodes import has_small_constants
from a8kit.basic.minifier.safety import Facts, Keep
from a8kit.basic.minifier.statements import shortened
from a8kit.basic.minifier.ten_liners import LineReport, line_reports, machine_code_warnings
from a8kit.basic.program import Program
from a8kit.basic.reading import Reading
from a8kit.basic.syntax.tree import Tree
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic, refusal, warning

PASSES = ("remarks", "dead code", "expressions", "statements", "names", "constants", "lines")

_MOST_STATEMENTS_TO_PACK_ALL_WAYS = 600
_SHORT_LINE = 80  # So few characters hardly ever make too many tokens.
_VARIABLE_COSTS = (-4, 0, 4, 8, 16)
_FEWER_CONSTANTS = (64, 44, 30, 20, 14, 9, 6, 3, 1)


class Minified(NamedTuple):
    """A minified program."""

    reading: Reading
    """The result, with the author's places and names: `file.with_reading(reading)` can be
    tested.
    """
    data: bytes
    """A tokenized file, or with `line_length` an ATASCII listing."""
    saved: dict[str, int]
    """For a tokenized file, the bytes that each pass saved."""
    line_lengths: dict[int, int]
    """For a listing, the characters in each line, by its number."""
    warnings: tuple[Diagnostic, ...]
    """What was left alone and why, and where the program may notice that it is smaller."""
    string_space: int = 0
    """The bytes that the shared strings take while it runs, beyond its own size."""
    line_reports: tuple[LineReport, ...] = ()
    """For a listing, the source rows that each line has code from, and why the line ends."""

    @property
    def program(self) -> Program:
        return self.reading.program


def minify(
    reading: Reading,
    *,
    line_length: int | None = None,
    keep_names: bool = False,
    keep_lines: bool = False,
) -> Minified:
    """The smallest file that behaves as the program does, or the listing with the fewest lines.

    >>> from a8kit.basic import list_program, read_program
    >>> source = "10 REM COUNT\\n20 LET TOTAL=TOTAL+(2*3)\\n30 PRINT TOTAL\\n40 GOTO 10"
    >>> minify(read_program(source), line_length=80).data
    b'0A=A+6:?A:G.0\\x9b'
    """
    reading.require_full_support()
    reading.require_no_errors()
    if line_length is not None and reading.uncompiled:
        reading = compiled(reading.uncompiled, reading.dialect, avoids_machine_code=True)
    with _collector_paused():
        minifier = _Minifier(reading, keep_names, keep_lines)
        return minifier.tokenized() if line_length is None else minifier.listed(line_length)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause Python's cycle collector, which would take a quarter of the time on a large program.

    Each pass makes a whole new tree that stays in use, so the collector finds nothing to free.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Minifier:
    def __init__(self, reading: Reading, keep_names: bool, keep_lines: bool) -> None:
        self.reading = reading
        self.whole = reading.tree
        commands = reading.listing.commands if reading.listing else {}
        self.jumps_in = {
            row: it for row, it in commands.items() if re.search(r"(?i)\bG(OTO|\.)", it)
        }
        """The commands by which a file for ENTER starts itself, as a part of another program."""
        places = [Span(reading.name, row, 1, 1 + len(it)) for row, it in self.jumps_in.items()]
        self.facts = Facts(self.whole, keep_names, keep_lines, places)
        self.keep = self.facts.keep
        self.warnings = sorted(self.facts.warnings)
        self.original = Draft(self.whole.dialect, self.whole.lines)
        self.failure: LineTooFullError | ProgramError | None = None
        # A computed jump to a missing line is an error, and must not find an added line.
        self.may_add_lines = Keep.ENTRANCES not in self.keep

    def tokenized(self) -> Minified:
        """Make a tokenized file by the first plan that works. Later plans hardly ever do better."""
        measure, old_names = Measure(self.whole.dialect), self.whole.names
        pruned = self.pruned()
        if not pruned:
            return self.unchanged()
        simple = self.linked(simplified(pruned, measure))
        found = next(self.layouts(simple, measure, self.plans(simple)), None)
        if not found:
            self.warn("its lines are too full to be rearranged, so nothing is changed")
            return self.unchanged()
        short, layout = found
        size_before = len(self.reading.program.to_bytes())
        if measure.total(layout.tree.lines, layout.tree.names) >= size_before:
            return self.unchanged()
        result = self.reading.transformed(layout.tree, layout.names)
        data = result.program.to_bytes()
        stages = (pruning.without_remarks(self.original), pruned, simple, short)
        sizes = [
            size_before,
            *(measure.total(stage.lines, old_names) for stage in stages),
            measure.total(short.lines, new_names(short, old_names, self.keep).values()),
            measure.total(layout.unjoined.lines, layout.tree.names),
            len(data),
        ]
        saved = dict(zip(PASSES, (old - new for old, new in pairwise(sizes)), strict=True))
        return Minified(result, data, saved, {}, self.all_warnings(), layout.string_space)

    def unchanged(self) -> Minified:
        data = self.reading.program.to_bytes()
        return Minified(self.reading, data, dict.fromkeys(PASSES, 0), {}, (*self.warnings,))

    def listed(self, line_length: int) -> Minified:
        measure = ListingMeasure(self.whole.dialect, line_length)
        if pruned := self.pruned():
            simple = self.linked(simplified(pruned, measure))
            found = self.layouts(simple, measure, self.listing_plans(simple, line_length))
            is_long = len(self.facts.statements) > _MOST_STATEMENTS_TO_PACK_ALL_WAYS
            layouts = [layout for _short, layout in islice(found, 1 if is_long else None)]
        else:
            layouts = list(self.line_for_line(measure))
        if not layouts:
            raise self.no_room(measure)
        listings = [(list(map(measure.line_text, each.tree.lines)), each) for each in layouts]
        rows, layout = min(listings, key=lambda each: (len(each[0]), sum(map(len, each[0]))))
        table = tuple(layout.names.get(name, name) for name in self.whole.names)
        if Keep.TABLE in self.keep and layout.tree.names != table[: len(layout.tree.names)]:
            self.refuse_other_order()
        commands = (command.upper() for command in self.jumps_in.values())
        data = "".join(row + "\x9b" for row in (*rows, *commands)).encode("latin-1")
        lengths = {line.number: len(row) for line, row in zip(layout.tree.lines, rows, strict=True)}
        result = self.reading.transformed(layout.tree, layout.names)
        warnings = (*self.all_warnings(), *machine_code_warnings(self.whole, self.reading))
        reports = tuple(line_reports(layout, list(map(len, rows))))
        return Minified(result, data, {}, lengths, warnings, layout.string_space, reports)

    def refuse_other_order(self) -> None:
        """ENTER numbers the variables as it meets them, whatever their order was."""
        for hazard in self.facts.hazards:
            if hazard.exposed in (Exposed.VARIABLE_ORDER, Exposed.ANYTHING):
                message = f"{hazard.cause}, and ENTER would put the variables in another order"
                raise ProgramError([diagnostic(hazard.span, message, "left-alone")])

    def all_warnings(self) -> tuple[Diagnostic, ...]:
        """The warnings so far, plus those about FRE and ADR for a program whose size changed."""
        live = (self.facts.statements[index] for index in sorted(self.facts.live))
        return (*self.warnings, *memory_warnings(live))

    def warn(self, message: str) -> None:
        self.warnings.append(warning(self.reading.name, 0, 0, message, "left-alone"))

    def pruned(self) -> Draft | None:
        """The program without its remarks and dead code, or None if nothing may be changed."""
        if Keep.TEXT in self.keep:
            return None
        return pruning.without_dead_code(self.whole, self.facts)

    def linked(self, draft: Draft) -> Draft:
        draft = pruning.without_opening_clear(pruning.with_references(draft, self.facts))
        return draft if self.may_add_lines else pruning.pinned_throughout(draft)

    def line_for_line(self, measure: Measure) -> Iterator[Layout]:
        draft = pruning.pinned_throughout(self.original)
        try:
            lines = joined(draft, {number: number for number in draft.pinned}, measure).lines
        except LineTooFullError as failure:
            self.failure = failure
        else:
            yield Layout(Tree(draft.dialect, tuple(lines), self.whole.names), {}, draft)

    def layouts(
        self, draft: Draft, measure: Measure, plans: Iterable[LayoutPlan]
    ) -> Iterator[tuple[Draft, Layout]]:
        """For each plan that works, yield the program with shortened statements, and its layout."""
        for plan in plans:
            short = shortened(draft, self.facts, plan.tests_any_value)
            if measure.is_text and plan.uses_small_constants:
                short = short.with_each(with_small_constants)
            try:
                layout = laid_out(short, plan, self.facts, self.whole.names, measure)
            except (LineTooFullError, ProgramError) as failure:
                self.failure = self.failure or failure
            else:
                yield short, layout

    def may_share(self, draft: Draft) -> bool:
        return Keep.FOR_OTHER_CODE not in self.keep and (self.may_add_lines or not draft.has("CLR"))

    def plans(self, draft: Draft) -> Iterator[LayoutPlan]:
        """Yield the plans for a tokenized file, the most promising first."""
        most = self.whole.dialect.max_variables
        # Interpreters differ in the error that READ gives if there is no DATA at all.
        lacks_data = draft.has("READ") and not draft.has("DATA")
        may_read = not (draft.has("CLR") or Keep.DATA in self.keep or lacks_data)
        if self.may_share(draft):
            ways = product((True, False) if may_read else (False,), (True, False))
            for reads, any_value in ways if self.may_add_lines else ():
                plan = LayoutPlan(most, reads_setup=reads, tests_any_value=any_value)
                yield plan
                yield plan._replace(spare_lines=2)
            for count in (most, *_FEWER_CONSTANTS):
                yield LayoutPlan(count, has_setup_inside=True)
        yield LayoutPlan()

    def listing_plans(self, draft: Draft, line_length: int) -> Iterator[LayoutPlan]:
        is_inside = Keep.ENTRANCES in self.keep
        may_share = self.may_share(draft) and Keep.TABLE not in self.keep
        for most, any_value, small in product(
            (0, self.whole.dialect.max_variables) if may_share else (0,),
            (False, True),
            (False, True) if has_small_constants(self.whole.dialect) else (False,),
        ):
            plan = LayoutPlan(most, tests_any_value=any_value, uses_small_constants=small)
            yield plan._replace(has_setup_inside=is_inside)
        for cost in _VARIABLE_COSTS if may_share and line_length > _SHORT_LINE else ():
            for any_value in (False, True):
                plan = LayoutPlan(self.whole.dialect.max_variables, tests_any_value=any_value)
                yield plan._replace(has_setup_inside=is_inside, variable_cost=cost)

    def no_room(self, measure: ListingMeasure) -> ProgramError:
        assert self.failure
        if isinstance(self.failure, ProgramError):
            return self.failure
        if self.failure.is_too_long:
            message = (
                f"this won't fit in a line of {measure.line_length} characters, "
                "and can't be split: shorten it, or raise --line-length"
            )
        else:
            message = "this line keeps its number, and the lines before it need more than are free"
        if not self.failure.span.line:
            return refusal(self.reading.name, message, "line-length")
        return ProgramError([diagnostic(self.failure.span, message, "line-length")])
