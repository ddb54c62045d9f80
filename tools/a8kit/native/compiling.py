"""Runs the passes, and chooses which statements can afford to be fast."""

from a8kit.basic.analysis import Analysis
from a8kit.basic.reading import Reading
from a8kit.basic.source.directives import TARGETS
from a8kit.diagnostics import ProgramError, diagnostic, refusal
from a8kit.native.actions import start_of
from a8kit.native.building import Assembler
from a8kit.native.linking import Linked
from a8kit.native.planning import Plan
from a8kit.native.program import CompiledStatement, Flavour, NativeProgram
from a8kit.native.refusals import refusals
from a8kit.native.room import room_for, run_time_needs

_SPARE_ROOM = 4096
"""What is kept free if it can be, for DIMs and graphics modes that are worked out as it runs."""


def compile_native(reading: Reading, flavour: Flavour) -> NativeProgram:
    """Compile a program, or raise a `ProgramError` that names all that can't work."""
    if reading.dialect.name not in TARGETS:
        message = f"{reading.dialect.title} can't be compiled: only Atari BASIC and Turbo can"
        raise refusal(reading.name, message, "target")
    analysis = Analysis(reading.tree)
    if errors := list(refusals(analysis)):
        raise ProgramError(errors)
    plan = Plan(reading, analysis, flavour)
    assembler, room = Assembler(plan), room_for(plan)
    limit = room.end - run_time_needs(plan)
    linked = _fastest_within(assembler, plan, limit - _SPARE_ROOM)
    if (excess := linked.symbols["strings"] - limit) > 0:
        if room.cause:
            message = f"the compiled program would reach {excess:,} bytes past this address"
            raise ProgramError([diagnostic(room.cause.span, message, "fixed-address")])
        message = f"the compiled program is {excess:,} bytes too large for a 48K machine"
        raise refusal(reading.name, message, "too-large")
    return NativeProgram(
        assembler.executable(linked),
        flavour,
        assembler.table_of_lines(linked.symbols),
        _statements(plan, linked),
        plan.inference.elements,
        frozenset(plan.decimal_arrays),
    )


def _fastest_within(assembler: Assembler, plan: Plan, limit: int) -> Linked:
    """Every loop is hot if that fits. Otherwise the deepest are, and the rest is outlined."""
    looping = [order for order in range(len(plan.spans)) if plan.depths[order]]
    linked = assembler.linked(set(looping), is_outlined=False)
    if linked.symbols["strings"] <= limit:
        return linked
    smallest = assembler.linked((), is_outlined=True)
    spare, hot = limit - smallest.symbols["strings"], set()
    for order in sorted(looping, key=lambda it: -plan.depths[it]):
        fast, small = (assembler.size_of(assembler.statement(order, it)) for it in (True, False))
        spare -= fast - small // 2
        if spare < 0:
            break
        hot.add(order)
    return assembler.linked(hot, is_outlined=True) if hot else smallest


def _statements(plan: Plan, linked: Linked) -> tuple[CompiledStatement, ...]:
    before = plan.inference.before
    starts = (it.statement.offset for it in plan.analysis.instructions)
    return tuple(
        CompiledStatement(
            linked.symbols[start_of(order)],
            start,
            end,
            tuple(before[it] for it in span if it in before),
            plan.changed_by_calls.get(order, frozenset()),
        )
        for order, (start, end, span) in enumerate(zip(starts, plan.ends, plan.spans, strict=False))
    )
