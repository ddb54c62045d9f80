"""Explains what is under the pointer: a keyword, an address, a variable or a target."""

import re
from collections.abc import Iterator

from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.numbers import format_number
from a8kit.basic.source.addresses import STANDARD_NAMES
from a8kit.basic.syntax import tree
from a8kit.basic.tokens import shown_variable
from a8kit.diagnostics import Span, counted
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.names import Mention, names_of
from a8kit.editor.language_server.reference import describe, describe_address
from a8kit.editor.language_server.text import holds, keyword_span, word_span

_TAKE_AN_ADDRESS = ("PEEK", "DPEEK", "USR")


def explain(program: DocumentAnalysis, file: str, row: int, column: int) -> tuple[Span, str] | None:
    """Return the span under the pointer and its hover text in Markdown, or None."""
    found = [
        (span, words)
        for instruction in program.symbols.instructions
        if holds(instruction.statement.span, file, row, column)
        for span, words in (*_words(program, instruction), *_addresses(program, instruction))
        if span.column <= column < span.end_column
    ]
    if mention := names_of(program).at(file, row, column):
        found = [(mention.span, words) for words in _name(program, mention)] + found
    paragraphs = dict.fromkeys(words for _span, words in found)
    return (found[0][0], "\n\n".join(paragraphs)) if found else None


def without_markup(markdown: str) -> str:
    """The plain text of what `explain` gives."""
    marked = r"(?ms)^(`{3,})\n(.*?)\n\1$|`([^`\n]+)`|\*\*([^*\n]+)\*\*"
    return re.sub(marked, lambda found: found[2] or found[3] or found[4] or "", markdown)


def _code(text: str) -> str:
    """Wrap text in a Markdown code block that no backticks in the text can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _words(program: DocumentAnalysis, instruction: Instruction) -> Iterator[tuple[Span, str]]:
    statement = instruction.statement
    text = program.text(statement.span.file)
    words = [(keyword_span(statement, text), statement.keyword)]
    for node in (node for part in statement.parts for node in tree.walk(part)):
        if isinstance(node, tree.Call):
            words.append((word_span(node, text), node.function))
        elif isinstance(node, tree.Binary | tree.Prefix):
            words.append((word_span(node, text), node.operator))
        elif isinstance(node, tree.Punctuation) and node.name[0].isalpha():
            words.append((node.span, node.name))
    for span, word in words:
        if entry := describe(word, program.symbols.dialect):
            yield span, f"{_code(entry.usage)}\n{entry.meaning}"


def _addresses(program: DocumentAnalysis, instruction: Instruction) -> Iterator[tuple[Span, str]]:
    """Yield each known address's description, for both its expression and the keyword taking it."""
    statement = instruction.statement
    text = program.text(statement.span.file)
    taken = [
        (keyword_span(statement, text), node)
        for role, node in instruction.arguments
        if role == "address"
    ]
    for node in (node for part in statement.parts for node in tree.walk(part)):
        if isinstance(node, tree.Call) and node.function in _TAKE_AN_ADDRESS:
            taken += [(word_span(node, text), first) for first in node.arguments[:1]]
    for word, node in taken:
        address = program.symbols.values.whole_value(node)
        if address is not None and (meaning := describe_address(address)):
            yield from ((word, meaning), (node.span, meaning))


def _constant(program: DocumentAnalysis, name: str) -> Iterator[str]:
    value = program.source.constants.defined.get(name)
    if isinstance(value, tree.Number):
        yield f"`@{name}` is {format_number(value.bcd)}."
    elif value:
        yield f"`@{name}` is a string of {counted(len(value.value), 'character')}."
    elif name in STANDARD_NAMES and (meaning := describe_address(STANDARD_NAMES[name])):
        yield meaning


def _name(program: DocumentAnalysis, mention: Mention) -> Iterator[str]:
    names, name = names_of(program), mention.name
    if name.kind == "variable":
        kind = {"$": "a string", "(": "an array"}.get(name.text[-1], "a number")
        kind += f" of the procedure `{name.procedure}`" if name.procedure else ""
        value = None if name.procedure else program.symbols.values.constants.get(name.text)
        kind += "" if value is None else f" that is only ever set to {value}"
        yield f"`{shown_variable(name.text)}`: {kind}."
    if name.kind == "constant":
        yield from _constant(program, name.text)
    definition = names.definition(mention.leads_to or name)
    if definition and definition.span.file_and_line != mention.span.file_and_line:
        file, row = definition.span.file_and_line
        yield _code(program.text(file).rows[row - 1].strip())
