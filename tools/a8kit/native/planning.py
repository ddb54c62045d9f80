"""A program as deeds, with all that has been worked out about them."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate, pairwise

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.flow import is_call
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.basic.tokens import LABEL_MARK
from a8kit.memory_map import STARP, VVTP
from a8kit.native.actions import Deed, Dim, Here, Let, Raw, When, leave, start_of, terms_of
from a8kit.native.bounds import ONE
from a8kit.native.control import CONTROL_ACTIONS, RAN_INTO_PROC, ControlFlow, raising
from a8kit.native.data import DataItems
from a8kit.native.flavouring import announcement, delay
from a8kit.native.inference import Inference
from a8kit.native.program import Flavour
from a8kit.native.statements import PlainStatements
from a8kit.native.storage import Storage
from a8kit.native.terms import Term, subterms

_NO_SUCH_LINE = 12


class Plan:
    def __init__(self, reading: Reading, analysis: Analysis, flavour: Flavour) -> None:
        self.analysis, self.flavour = analysis, flavour
        self.ends = [
            end for line in reading.program.lines for end in (*line.offsets[1:], line.size)
        ]
        """The offset in its line at which each statement ends."""
        self.is_turbo = analysis.dialect is not DEFAULT
        self.items = DataItems(analysis)
        self.control = ControlFlow(analysis, self.is_turbo, flavour.is_traced)
        plain = PlainStatements(analysis, self.items, self.is_turbo)
        self.deeds: list[Deed] = []
        self.spans: list[range] = []
        """The indexes of each statement's deeds."""
        for instruction in analysis.instructions:
            start = len(self.deeds)
            self.deeds.append(Here(start_of(instruction.order)))
            if instruction.order in analysis.nesting.tops:
                is_control = instruction.statement.action in CONTROL_ACTIONS
                deeds = (self.control if is_control else plain).deeds(instruction)
                self.deeds += self._flavoured(instruction, list(deeds))
            else:
                self.deeds += _for_unreachable(instruction)
            self.spans.append(range(start, len(self.deeds)))
        self.spans.append(range(len(self.deeds), len(self.deeds) + 2))
        self.deeds += [Here(start_of(len(analysis.instructions))), leave("end")]
        self.decimal_arrays = self._arrays_with_addresses()
        handlers = map(start_of, sorted(analysis.nesting.handlers))
        self.inference = Inference(self.deeds, handlers, self.changed_by_calls, self.decimal_arrays)

    def _flavoured(self, instruction: Instruction, deeds: list[Deed]) -> list[Deed]:
        added = []
        if self.flavour.is_traced:
            added.append(announcement(self.analysis, instruction, self.ends[instruction.order]))
        if self.flavour.is_paced:
            added.append(delay(self.analysis, instruction, self.is_turbo))
        # A WEND comes back to its WHILE, and an EXEC runs its PROC.
        is_entered_later = instruction.statement.action in ("while", "proc")
        start = [type(it) for it in deeds].index(Here) + 1 if is_entered_later else 0
        return [*deeds[:start], *added, *deeds[start:]]

    @cached_property
    def annotated(self) -> dict[int, Deed]:
        """Each deed that can be reached, with the bounds of its terms, by its index."""
        inference = self.inference
        return {
            index: type(self.deeds[index])(
                *(
                    inference.annotated(it, known) if isinstance(it, Term) else it
                    for it in self.deeds[index]
                )  # type: ignore[arg-type]
            )
            for index, known in sorted(inference.before.items())
        }

    @cached_property
    def reached(self) -> list[Instruction]:
        instructions = zip(self.analysis.instructions, self.spans, strict=False)
        return [it for it, span in instructions if any(n in self.annotated for n in span)]

    @cached_property
    def storage(self) -> Storage:
        terms = (term for deed in self.deeds for it in terms_of(deed) for term in subterms(it))
        own = sorted({it.detail for it in terms if it.op == "variable" and it.detail[0] == "+"})
        names = [it.replace(LABEL_MARK, "_") for it in self.analysis.tree.names]
        names += (it for it in (*self.analysis.uses, *own) if it not in self.analysis.tree.names)
        hazards = (hazard for it in self.reached for hazard in self.analysis.hazards.of(it))
        moves_strings = any(
            it.exposed in (Exposed.VARIABLE_ORDER, Exposed.ANYTHING) for it in hazards
        )
        return Storage(names, self.inference.elements, self._fixed_sizes(), moves_strings)

    @property
    def dims(self) -> list[Term]:
        return [it.variable for it in self.annotated.values() if isinstance(it, Dim)]

    def _fixed_sizes(self) -> dict[str, tuple[int, int]]:
        """The rows and columns of each array that is only ever given one size."""
        sizes: dict[str, set[tuple[int, int] | None]] = defaultdict(set)
        for array in (it for it in self.dims if it.op == "element"):
            rows, columns = [*(it.bounds.only_value for it in array.arguments), 0][:2]
            is_plain = all(it.op not in ("call", "element") for a in array[1] for it in subterms(a))
            if is_plain and rows is not None and columns is not None and min(rows, columns) >= 0:
                sizes[array.detail].add((rows + 1, columns + 1))
            else:
                sizes[array.detail].add(None)
        single = {name: found.pop() for name, found in sizes.items() if len(found) == 1}
        return {name: it for name, it in single.items() if it and name not in self.decimal_arrays}

    def _arrays_with_addresses(self) -> set[str]:
        """The arrays that the program can find, as in DIM A$(1),A(9) and ADR(A$)+1.

        These must lie where BASIC has them, and hold only decimals.
        """
        dims = [it.variable for it in self.deeds if isinstance(it, Dim)]
        calls = [
            node
            for it in self.analysis.instructions
            for node in it.statement.nodes
            if isinstance(node, tree.Call) and node.arguments
        ]
        peeked = {
            self.analysis.values.whole_value(it.arguments[0])
            for it in calls
            if it.function in ("PEEK", "DPEEK")
        }
        # With the table of variables too, a program moves its strings, and needs no array's place.
        if STARP in peeked and VVTP not in peeked:
            return {it.detail for it in dims if it.op == "element"}
        routines = {id(it.arguments[0]) for it in calls if it.function == "USR"}
        addressed = {
            it.arguments[0].name
            for it in calls
            if it.function == "ADR" and id(it) not in routines
            if isinstance(it.arguments[0], tree.Variable)
        }
        found: set[str] = set()
        for ordered in dims, dims[::-1]:
            for one, next_one in pairwise(ordered):
                is_near = ordered is dims or one.arguments[0].bounds == ONE
                is_mark = one.detail in addressed and is_near
                if next_one.op == "element" and (is_mark or one.detail in found):
                    found.add(next_one.detail)
        return found

    @cached_property
    def changed_by_calls(self) -> dict[int, frozenset[str] | None]:
        """For each call, the variables that may be set before it returns, or None for all."""
        changed: dict[int, set[str]] = defaultdict(set)
        for order, frames in self.analysis.nesting.tops.items():
            names = {name for index in self.spans[order] for name in _set_by(self.deeds[index])}
            for frame in frames if names else ():
                changed[frame] |= names
        beneath, pending = self.analysis.nesting.beneath, list(changed)
        while pending:
            frame = pending.pop()
            for lower in beneath.get(frame, ()):
                if not changed[frame] <= changed[lower]:
                    changed[lower] |= changed[frame]
                    pending.append(lower)
        calls = (it.order for it in self.analysis.instructions if is_call(it))
        return {it: None if "" in changed[it] else frozenset(changed[it]) for it in calls}

    @cached_property
    def depths(self) -> list[int]:
        """For each statement, about how many loops it is in, counting those of its callers."""
        owners = {
            deed.label: order
            for order, span in enumerate(self.spans)
            for deed in self.deeds[span.start : span.stop]
            if isinstance(deed, Here)
        }
        loop_ends: dict[int, int] = {}
        for order, span in enumerate(self.spans):
            for deed in filter(None, map(self.annotated.get, span)):
                for start in (owners[it] for it in _jumps_of(deed) if owners[it] <= order):
                    loop_ends[start] = order
        steps = [0] * (len(self.spans) + 1)
        for start, end in loop_ends.items():
            steps[start] += 1
            steps[end + 1] -= 1
        own = list(accumulate(steps))
        depths, nesting = own.copy(), self.analysis.nesting
        for _ in range(_CALLS_FOLLOWED):
            of_frames = {
                it: depths[it] - own[it] * (nesting.kind(it) not in ("gosub", "exec"))
                for it in nesting.beneath
                if it >= 0
            }
            for order, frames in nesting.tops.items():
                depths[order] = own[order] + max(of_frames.get(it, 0) for it in frames)
        return depths


_CALLS_FOLLOWED = 4


def _for_unreachable(instruction: Instruction) -> list[Deed]:
    """Only its labels, and an error, which a PROC that is run into also gives."""
    labels = [Here(f"{kind}.{instruction.order}") for kind in "pl"]
    is_proc = instruction.statement.action == "proc"
    return [*labels, raising(RAN_INTO_PROC if is_proc else _NO_SUCH_LINE)]


def _set_by(deed: Deed) -> list[str]:
    """The variables that a deed sets, with "" for all of them."""
    if isinstance(deed, Let | Dim):
        return [deed[0].detail]
    return [*deed.sets, *[""] * deed.clears] if isinstance(deed, Raw) else []


def _jumps_of(deed: Deed) -> list[str]:
    if isinstance(deed, Raw) and deed.calls is None and not deed.clears:
        return list(deed.leads_to) if len(deed.leads_to) < _MANY_TARGETS else []
    return [deed.target] if isinstance(deed, When) else []


_MANY_TARGETS = 8
