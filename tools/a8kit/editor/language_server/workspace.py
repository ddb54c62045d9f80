"""The files that the editor has open, and the program that each one is a part of."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls import uris

from a8kit.diagnostics import A8Error, Diagnostic, Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.text import EditorText, decoded
from a8kit.files.programs import read_included, require_includable
from a8kit.files.project import Project
from a8kit.text import decode

_INCLUDE = re.compile(r'(?im)^\s*\$ *include *"([^"\n\0]+)"')
_MAX_NEIGHBOURS = 200
"""How many files of a folder are searched for the one that includes a file."""
_MAX_SOURCES = 1000
"""How many of a project's includes are followed. Through a link, they may have no end."""


class _ProjectSummary(NamedTuple):
    """What the server needs from a project's a8kit.toml, as it was last saved."""

    main: str | None = None
    target: str | None = None
    mistakes: tuple[Diagnostic, ...] = ()


class Workspace:
    """The open files, and the programs that they belong to.

    A file goes by its path, as in a `Span`. One that was never saved goes by its URI.
    """

    def __init__(self, dialect: str | None) -> None:
        self.dialect = dialect
        self.encoding = "utf-16"
        self.texts: dict[str, EditorText] = {}
        self.versions: dict[str, int] = {}
        self._uris: dict[str, str] = {}
        self._main_files: dict[str, str] = {}
        self._programs: dict[str, DocumentAnalysis] = {}
        self._outdated: set[str] = set()
        self._projects: dict[str, _ProjectSummary] = {}

    def name(self, uri: str) -> str:
        path = uris.to_fs_path(uri) if uri.startswith("file:") else None
        return os.path.normpath(path) if path else uri

    def uri(self, name: str) -> str:
        return self._uris.get(name) or uris.from_fs_path(name) or name

    def location(self, program: DocumentAnalysis, span: Span) -> types.Location:
        return types.Location(self.uri(span.file), program.text(span.file).range(span))

    def put(self, uri: str, text: EditorText, version: int) -> None:
        name = self.name(uri)
        before = self.texts.get(name)
        self.texts[name], self.versions[name], self._uris[name] = text, version, uri
        if not before or _includes(name, before.content) != _includes(name, text.content):
            self._main_files.clear()
        self._outdate(name)

    def close(self, uri: str) -> None:
        name = self.name(uri)
        self.texts.pop(name, None)
        self.versions.pop(name, None)
        self._main_files.clear()
        self._outdate(name)

    def require_editable(self, name: str) -> None:
        """Refuse a closed file that an editor would damage by opening and saving it."""
        if name not in self.texts and decode(read_included(name), name).is_raw:
            raise A8Error(
                f"{name} is in ATASCII, and saving it from here would damage it: "
                "make text of it first, with `a8kit disk get --text` or `a8kit list`"
            )

    def forget_disk(self) -> None:
        """Forget what was read from disk, since closed files may have been changed or created."""
        self._main_files.clear()
        self._projects.clear()
        self._outdated |= {
            main
            for main, program in self._programs.items()
            if main not in self.texts
            or not (program.reading and program.reading.listing)
            or program.target != self._project(main).target
        }

    def _project(self, name: str) -> _ProjectSummary:
        if name not in self._projects:
            self._projects[name] = _summarize_project(name)
        return self._projects[name]

    def program_to_run(self, name: str) -> str | None:
        """The main file of an open file's program. For any other file, that of its project."""
        return self.program(name).name if name in self.texts else self._project(name).main

    def is_project_source(self, name: str) -> bool:
        """Whether a file is its project's main program, or is included by that."""
        return name in self._sources_of_project(name)

    def _sources_of_project(self, name: str) -> list[str]:
        main = self._project(name).main
        sources = [main] if main else []
        for source in sources:
            included = dict.fromkeys(_includes(source, self._content(source)))
            sources += [it for it in included if it not in sources][: _MAX_SOURCES - len(sources)]
        return sources

    def _outdate(self, name: str) -> None:
        self._outdated |= {
            main
            for main, program in self._programs.items()
            if name == main or name in program.included
        }

    def program(self, name: str) -> DocumentAnalysis:
        """The whole program that an open file belongs to."""
        if name not in self._main_files:
            self._main_files[name] = self._find_main_file(name)
        program = self._analysis(self._main_files[name])
        return program if name in (program.name, *program.included) else self._analysis(name)

    def _analysis(self, main: str) -> DocumentAnalysis:
        earlier = self._programs.get(main)
        if not earlier or main in self._outdated:
            text = self.texts.get(main) or EditorText(self._content(main), self.encoding)
            cache = earlier.cache if earlier else None
            read, target = partial(self._read, main), self._project(main).target
            self._programs[main] = DocumentAnalysis(main, text, read, self.dialect, cache, target)
            self._outdated.discard(main)
        return self._programs[main]

    def _read(self, main: str, name: str) -> bytes:
        require_includable(main, name)
        if name in self.texts:
            return self.texts[name].content.encode(errors="replace")
        # An editor doesn't count a byte-order mark as a character of the first line.
        return read_included(name).removeprefix(codecs.BOM_UTF8)

    def _content(self, name: str) -> str:
        if name in self.texts:
            return self.texts[name].content
        with suppress(A8Error):
            return decoded(read_included(name), name)
        return ""

    def _find_main_file(self, name: str) -> str:
        """Find the outermost file that includes this one. If none does, it is its own main file.

        Alone, an included file would seem to lack the labels and the DIMs of the others.
        """
        if name in (sources := self._sources_of_project(name)):
            return sources[0]
        chain = [name]
        while includer := next(
            (
                other
                for other in (*self.texts, *_neighbours(chain[-1]))
                if other not in chain and chain[-1] in _includes(other, self._content(other))
            ),
            None,
        ):
            chain.append(includer)
        return chain[-1]

    def findings(self) -> dict[str, list[types.Diagnostic]]:
        """The editor's diagnostics for each file of each program that has a file open."""
        programs = {program.name: program for program in map(self.program, self.texts)}
        self._programs = programs
        found: dict[str, list[types.Diagnostic]] = {name: [] for name in self.texts}
        for program in programs.values():
            for finding in dict.fromkeys(program.findings):
                file = finding.file if finding.file in program.included else program.name
                found.setdefault(file, []).append(_diagnostic(finding, program.text(file)))
        for mistake in sorted({it for name in self.texts for it in self._project(name).mistakes}):
            text = EditorText(self._content(mistake.file), self.encoding)
            found.setdefault(mistake.file, []).append(_diagnostic(mistake, text))
        return found


def _summarize_project(name: str) -> _ProjectSummary:
    if not Path(name).is_absolute():
        return _ProjectSummary()
    try:
        project = Project.of(name)
        project.settle({}, ["files", "drives", "interpreter"])
        return _ProjectSummary(project.main and os.path.normpath(project.main), project.target)
    except A8Error as error:
        return _ProjectSummary(mistakes=error.diagnostics)


def _includes(name: str, content: str) -> list[str]:
    paths = _INCLUDE.findall(content) if "include" in content.lower() else []
    return [os.path.normpath(os.path.join(os.path.dirname(name), path)) for path in paths]


def _neighbours(name: str) -> Iterator[str]:
    """The files that may be sources, in the same folder and the one above."""
    if not Path(name).is_absolute():
        return
    endings = (Path(name).suffix.lower() or ".bas", ".bas", ".lst", ".txt", ".tbs")
    for folder in dict.fromkeys([os.path.dirname(name), os.path.dirname(os.path.dirname(name))]):
        with suppress(OSError):
            names = sorted(each for each in os.listdir(folder) if each.lower().endswith(endings))
            yield from (os.path.join(folder, each) for each in names[:_MAX_NEIGHBOURS])


def _diagnostic(finding: Diagnostic, text: EditorText) -> types.Diagnostic:
    span = Span(finding.file, finding.line, finding.column, finding.end_column)
    if not finding.line:
        span = Span(finding.file, 1, 1, len(text.rows[0]) + 1)
    is_error = finding.severity == "error"
    return types.Diagnostic(
        text.range(span),
        finding.message,
        types.DiagnosticSeverity.Error if is_error else types.DiagnosticSeverity.Warning,
        code=finding.rule,
        source="a8kit",
    )
