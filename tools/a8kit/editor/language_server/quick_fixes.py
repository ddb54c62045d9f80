"""Offers the mends of `a8kit proofread` for the lines of a listing."""

from collections.abc import Iterator

from lsprotocol import types

from a8kit.diagnostics import ProgramError
from a8kit.editor.language_server.text import EditorText
from a8kit.proofread.proofreading import proofread
from a8kit.text import decode


def quick_fixes(
    text: EditorText, where: types.Range, dialect: str | None
) -> Iterator[tuple[str, types.TextEdit, bool]]:
    """Yield each fix for the lines in a range: its title, its edit, and whether it is sure."""
    wanted = range(text.place(where.start)[0], text.place(where.end)[0] + 1)
    try:
        lines = proofread(decode(text.content, ""), "", dialect=dialect).lines
    except ProgramError:
        return
    for line in lines:
        first, last = line.rows[0], line.rows[-1]
        # One edit can't join rows without deleting what stands between them.
        if not set(wanted) & set(line.rows) or last - first >= len(line.rows):
            continue
        rows = types.Range(
            text.position(first, 1), text.position(last, len(text.rows[last - 1]) + 1)
        )
        is_changed = bool(line.mends or (last > first and not line.suggestions))
        for mended in [line.text] if is_changed else line.suggestions:
            edit = types.TextEdit(rows, f"{line.code} {mended}".lstrip())
            yield f"Change to {mended}", edit, is_changed
