"""Picks what a test should expect as the program's answer to an input."""

import re
from collections.abc import Iterator

from a8kit.emulator.atari import driver_of
from a8kit.emulator.devices.watching import is_basics_message
from a8kit.emulator.driver import text_pattern
from a8kit.generate.sessions.session import Session
from a8kit.generate.sessions.stretches import Observation
from a8kit.generate.sessions.views import View
from a8kit.script.steps import OutputCheck, Step, fits_a_script

# Bars and brackets are mostly parts of pictures, and so are short runs of small letters.
_PHRASE = re.compile(r"[!-Z\\_a-z]+(?: {1,2}[!-Z\\_a-z]+)*")
_WORDING = re.compile(r"[A-Z]{2}|[A-Za-z]{3}|\d\b")


def answers(
    session: Session, view: View, before: View | None, typed: str = "", most: int = 3
) -> list[Step]:
    """Make up to `most` `expect` steps, for the most telling phrases in the latest output."""
    checks = [
        _expecting(phrase)
        for phrase in dict.fromkeys(_phrases(view, before, most))
        if _WORDING.search(phrase) and phrase != typed
        if fits_a_script(phrase) and not is_basics_message(phrase)
    ]
    driver = driver_of(session.atari)
    checks = [it for it in checks if driver.has_appeared(it.text, whole=it.whole)]
    checks = [
        it
        for it in checks
        if not any(
            it != other and text_pattern(it.text, it.whole).search(other.text) for other in checks
        )
    ]
    # An answer's start and its end tell most, and after them its numbers.
    numbers = [it for it in checks if re.search(r"\d", it.text)]
    ranked = list(dict.fromkeys([*checks[-1:], *checks[:2], *reversed(numbers), *checks]))
    return [it for it in checks if it in ranked[:most]]


def output_check(seen: Observation, *reruns: Observation) -> OutputCheck:
    """Make the check of all that a run has put out, but for what its reruns put out differently."""
    changed = {name for it in (seen, *reruns) for name in it.tracks.differing_from(it.start)}
    unsteady = {name for it in reruns for name in it.tracks.differing_from(seen.tracks)}
    ignore = tuple(sorted(changed & unsteady))
    return OutputCheck(tuple(seen.tracks.checksums(seen.start, ignore).items()), ignore)


def _expecting(phrase: str) -> Step:
    """Make the step that expects a phrase.

    A number at either end must be whole, or a longer number would pass for it.
    """
    return Step("expect", phrase, whole=phrase[0].isdigit() or phrase[-1].isdigit())


def _phrases(view: View, before: View | None, most: int) -> Iterator[str]:
    """Yield the phrases just printed or, if there are none, those that are new on the screen.

    If more than `most` were printed, those that only redraw the screen as it was are left out.
    """
    old = before.screen.text if before else ""
    printed = [it for piece in view.printed for it in _PHRASE.findall(piece)]
    shown = view.screen.text
    redrawn = {it for it in printed[:-1] if 0 < _count(it, shown) <= _count(it, old)}
    yield from (it for it in printed if len(set(printed)) <= most or it not in redrawn)
    if not printed:
        yield from (it for it in _PHRASE.findall(shown) if not _count(it, old))


def _count(phrase: str, text: str) -> int:
    return len(text_pattern(phrase, whole=True).findall(text))
