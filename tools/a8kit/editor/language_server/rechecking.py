"""Checks a listing again after a change, reusing what was worked out for its unchanged lines."""

from a8kit.basic.analysis.lint import check_subject
from a8kit.basic.analysis.rules import Subject
from a8kit.basic.diagnostics import Diagnostic
from a8kit.basic.read import read_program
from a8kit.basic.reading import Reading


class Rechecker:
    def read(self, content: str, name: str, dialect: str | None) -> Reading:
        return read_program(content, name, dialect=dialect, tolerant=True)

    def subject(self, reading: Reading) -> Subject:
        return Subject(reading)

    def check(self, subject: Subject) -> list[Diagnostic]:
        return check_subject(subject, warnings=True)
