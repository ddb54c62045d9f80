"""What a search did not reach, told in the terms of the file that the author wrote."""

from collections.abc import Iterator

from a8kit.basic import Reading
from a8kit.testing.search.goals import Goal, Goals

_OPPOSITE = {"true": "false", "false": "true"}


def gaps(goals: Goals, reached: int, reading: Reading) -> list[Goal]:
    """What follows a statement or a branch that was missed, in the same line, goes unsaid."""
    outcomes = [(goal, bool(reached >> index & 1)) for index, goal in enumerate(goals.all)]
    if reading.is_transformed:
        outcomes = _as_written(goals, outcomes, reading)
    return list(_first_misses(outcomes))


def _first_misses(outcomes: list[tuple[Goal, bool]]) -> Iterator[Goal]:
    has_run, line = True, None
    for goal, is_reached in outcomes:
        if goal.starts_line:
            has_run, line = True, goal.line
        if has_run and not is_reached and (goal.branch or goal.line == line):
            yield goal
            line = None
        if goal.branch is None:
            has_run = is_reached


def _as_written(
    goals: Goals, outcomes: list[tuple[Goal, bool]], reading: Reading
) -> list[tuple[Goal, bool]]:
    """A line is a row of the source. The compiler's own statements are left out, and one of the
    author's that became several is reached if any of them is.
    """
    places, files = reading.source_map.places, list(reading.source_map.texts)
    written: dict[tuple[int, int, int, str], tuple[Goal, bool]] = {}
    for where, (goal, is_reached) in zip(goals.places, outcomes, strict=True):
        if place := places.get(where):
            span, branch = place.span, goal.branch
            branch = _OPPOSITE.get(branch, branch) if branch and place.is_negated else branch
            text = place.text if span.file == files[0] else f"{place.text} (in {span.file})"
            key = files.index(span.file), span.line, span.column, branch or ""
            is_reached |= key in written and written[key][1]
            written[key] = Goal(span.line, text, branch, starts_line=False), is_reached
    keys = sorted(written)
    firsts = {key[:2]: key for key in reversed(keys)}
    return [
        (written[key][0]._replace(starts_line=key == firsts[key[:2]]), written[key][1])
        for key in keys
    ]
