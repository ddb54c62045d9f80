"""The rules of `a8kit check`, which find run-time errors and likely mistakes in a program."""

from collections.abc import Callable

from a8kit.basic.checks import failures, paths, spelling
from a8kit.basic.checks.checked_program import CheckedProgram, Violations
from a8kit.basic.checks.failures import duplicate_label, unmatched_block
from a8kit.basic.reading import Reading
from a8kit.diagnostics import Diagnostic, diagnostic

_Rule = Callable[[CheckedProgram], Violations]

ERROR_RULES: dict[str, _Rule] = {
    "missing-line": failures.missing_line,
    "missing-label": failures.missing_label,
    "missing-dim": failures.missing_dim,
    "next-without-for": failures.next_without_for,
    "missing-data": failures.missing_data,
    "bad-value": failures.bad_value,
    "error-line": failures.error_line,
    "too-large": failures.too_large,
    "keyword-in-name": spelling.keyword_in_name,
    "never-runs": spelling.never_runs,
    "long-line": spelling.long_line,
    "altirra-word": spelling.built_in_word,
}
WARNING_RULES: dict[str, _Rule] = {
    "unreachable": paths.unreachable,
    "return-without-gosub": paths.return_without_call,
    "repeated-dim": paths.repeated_dim,
    "never-set": paths.never_set,
    "unmatched-block": unmatched_block,
    "duplicate-label": duplicate_label,
}
RULES = ERROR_RULES | WARNING_RULES
READING_RULES = {"ambiguous", "dialect", "empty", "protected", "replaced-line", "trailing-data"}
"""The rules of the warnings that reading a file can give."""


def check(reading: Reading, *, warnings: bool = False) -> list[Diagnostic]:
    """Find a program's errors, and its warnings too if `warnings` is set, in file order.

    `Diagnostic.rule` is a key of `RULES`, except in what the reader found: the mistakes that a
    `tolerant` reading holds, and its doubts about how to read the file.
    """
    reading.require_full_support()
    return check_subject(CheckedProgram(reading), warnings=warnings)


def check_subject(subject: CheckedProgram, *, warnings: bool = False) -> list[Diagnostic]:
    """Run `check`'s rules on a `CheckedProgram`, whose analysis the caller can then reuse."""
    reading = subject.reading
    found = [
        diagnostic(span, message, name, "error" if is_sure and name in ERROR_RULES else "warning")
        for name, rule in RULES.items()
        if warnings or name in ERROR_RULES
        for span, message, is_sure in rule(subject)
        # What the compiler added has no line, and the author could do nothing about it.
        if span.line or not reading.is_transformed or name == "too-large"
    ]
    found += (each for each in reading.warnings if each.rule not in RULES)
    wanted = [each for each in found if warnings or each.severity == "error"]
    # A verdict on the file as a whole comes after the lines that led to it.
    return sorted([*reading.errors, *wanted], key=lambda each: (not each.line, each))
