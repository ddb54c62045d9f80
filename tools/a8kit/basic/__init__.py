"""Atari BASIC programs: text to tokens and back, checks, renumbering. Nothing here does I/O.

Each name is imported on first use, so that a command pays only for what it needs.
"""

from typing import TYPE_CHECKING

from a8kit.lazy import importer

if TYPE_CHECKING:
    from a8kit.basic.analysis.xref import CrossReference, cross_reference
    from a8kit.basic.checks import check
    from a8kit.basic.listing.checksums import typo2_code
    from a8kit.basic.listing.lister import list_atascii, list_line
    from a8kit.basic.listing.text_form import list_program
    from a8kit.basic.minifier import Minified, minify
    from a8kit.basic.program import Line, Program, Statement
    from a8kit.basic.read import read_program, tokenize
    from a8kit.basic.reading import Reading
    from a8kit.basic.renumbering import Renumbering, renumber
    from a8kit.diagnostics import Diagnostic, ProgramError

__all__ = [
    "CrossReference",
    "Diagnostic",
    "Line",
    "Minified",
    "Program",
    "ProgramError",
    "Reading",
    "Renumbering",
    "Statement",
    "check",
    "cross_reference",
    "list_atascii",
    "list_line",
    "list_program",
    "minify",
    "read_program",
    "renumber",
    "tokenize",
    "typo2_code",
]

_MODULES = {
    "CrossReference": "analysis.xref",
    "Diagnostic": ".diagnostics",
    "Line": "program",
    "Minified": "minifier",
    "Program": "program",
    "ProgramError": ".diagnostics",
    "Reading": "reading",
    "Renumbering": "renumbering",
    "Statement": "program",
    "check": "checks",
    "cross_reference": "analysis.xref",
    "list_atascii": "listing.lister",
    "list_line": "listing.lister",
    "list_program": "listing.text_form",
    "minify": "minifier",
    "read_program": "read",
    "renumber": "renumbering",
    "tokenize": "read",
    "typo2_code": "listing.checksums",
}

if not TYPE_CHECKING:
    __getattr__ = importer(__name__, _MODULES)
