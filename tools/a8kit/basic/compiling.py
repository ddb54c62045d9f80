"""Compiles a source, or a program in one BASIC to another."""

from a8kit.basic.compiler import loading
from a8kit.basic.compiler.data_numbers import with_decimal_data
from a8kit.basic.compiler.passes import compiled, is_plain
from a8kit.basic.compiler.procedures import expand_procedures
from a8kit.basic.compiler.shorthand import spelt_out
from a8kit.basic.dialects import DEFAULT, Dialect, dialect_named
from a8kit.basic.listing.rows import decode_listing
from a8kit.basic.program import Program
from a8kit.basic.reading import ReadFile, Reading
from a8kit.basic.source import detection
from a8kit.basic.source.directives import SOURCE_DIALECT, TARGETS
from a8kit.basic.source.expressions import regrouped
from a8kit.basic.source.labels import resolve_labels
from a8kit.basic.source.reader import Source, read_source
from a8kit.basic.source_map import SourceMap
from a8kit.basic.syntax import tree
from a8kit.diagnostics import ProgramError, refusal


def compile_source(
    data: str | bytes,
    name: str,
    read_file: ReadFile,
    *,
    encoding: str | None = None,
    dialect: str | None = None,
    target: str | None = None,
    heeds_own_target: bool = True,
) -> Reading | None:
    """Compile a source to the program that it stands for, or give None if the text is no source.

    `read_file` gives the files that it includes. Mistakes raise a `ProgramError`.
    """
    included: dict[str, bytes] = {}

    def include(path: str) -> bytes:
        if path not in included:
            included[path] = read_file(path)
        return included[path]

    document = decode_listing(data, name, encoding)
    if not detection.may_be_source(document):
        return None
    richest = dialect_named(SOURCE_DIALECT)
    source = read_source(document, name, richest, include, encoding)
    if not detection.is_source(document, source):
        return None
    if source.errors:
        raise ProgramError(source.errors)
    warnings = list(source.warnings)
    written = with_decimal_data(turbo_lines(source), richest, warnings.append)
    target = target or (source.target if heeds_own_target else None)

    def with_constants_up_to(longest: int) -> Reading:
        defined = source.constants.defined
        lines, variables = loading.with_long_strings(written, defined, longest, richest)
        if dialect:
            written_in = _compilable(dialect, name)
        else:
            own = [it for it in lines if not any(map(loading.is_load, it.statements))]
            written_in = richest if target or not is_plain(own) else DEFAULT
        whole = tree.Tree(written_in, tuple(loading.with_loads(lines, richest)))
        if written_in is not richest:
            whole = regrouped(whole)
        source_map = SourceMap(whole, source.texts, defined=defined | variables)
        unlowered = Reading(
            name, Program((), ()), tuple(warnings), included=included, transformed_map=source_map
        )
        result = compiled(unlowered, _compilable(target, name) if target else written_in)
        # With no target of either kind it is for machine code, whose compiler has its own limit.
        if variables and (target or heeds_own_target):
            loading.require_room(result, [defined[it] for it in variables])
        return result

    try:
        return with_constants_up_to(loading.LONGEST_CONSTANT)
    except ProgramError as error:
        if all(it.rule != "limit" for it in error.diagnostics):
            raise
    # A string that fits a line alone may not fit the one that it is used in.
    return with_constants_up_to(loading.PIECE_SIZE)


def turbo_lines(source: Source) -> list[tree.LineNode]:
    """A source's lines with its labels, blocks and procedures as Turbo-BASIC XL has them."""
    dialect = dialect_named(SOURCE_DIALECT)
    return expand_procedures(spelt_out(resolve_labels(source.lines), dialect), dialect)


def for_target(reading: Reading, target: str) -> Reading:
    """The same program for another BASIC: "atari" or "turbo"."""
    if dialect_named(target) is reading.dialect:
        return reading
    reading.require_no_errors()
    _compilable(reading.dialect.name, reading.name)
    result = _compilable(target, reading.name)
    if reading.dialect is DEFAULT:
        # Every other BASIC has Atari BASIC's tokens.
        return reading.transformed(reading.tree._replace(dialect=result))
    return compiled(reading, result)


def _compilable(name: str, file: str) -> Dialect:
    dialect = dialect_named(name)
    if dialect.name not in TARGETS:
        titles = " and ".join(dialect_named(each).title for each in TARGETS)
        raise refusal(file, f"{dialect.title} can't be compiled: only {titles} can", "target")
    return dialect
