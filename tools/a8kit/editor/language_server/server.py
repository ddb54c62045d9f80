"""The protocol's side of the server: a short handler for each message."""

import asyncio
import logging
import sys
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from a8kit import __version__
from a8kit.basic.renumbering import renumber
from a8kit.diagnostics import A8Error, ProgramError
from a8kit.editor.language_server import colours
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.completion import complete
from a8kit.editor.language_server.editing import formatted, rename
from a8kit.editor.language_server.hover import explain, without_markup
from a8kit.editor.language_server.lifetime import end_with
from a8kit.editor.language_server.names import Mention, names_of
from a8kit.editor.language_server.outline import flattened, outline
from a8kit.editor.language_server.quick_fixes import quick_fixes
from a8kit.editor.language_server.text import EditorText
from a8kit.editor.language_server.workspace import Workspace

_SETTLING_SECONDS = 0.001
"""The delay before a check, so that edits which arrived during the last check are applied first."""
_RENUMBER = "Renumber from 10 in steps of 10"
_SHOW_WARNING, _APPLY_RENUMBERING = "a8kit.showWarning", "a8kit.applyRenumbering"

_AtCursor = (
    types.DefinitionParams
    | types.ReferenceParams
    | types.DocumentHighlightParams
    | types.PrepareRenameParams
    | types.RenameParams
    | types.HoverParams
    | types.CompletionParams
)


class RefusalError(JsonRpcException):
    """The request was understood but can't be done. The editor shows the message."""

    CODE = types.LSPErrorCodes.RequestFailed.value


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        # pygls's own handler takes some ATASCII graphics, such as code 12, for line ends, and
        # then moves the change's range to suit.
        did_change(params)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("a8kit", __version__, protocol_cls=_Protocol)
        self.files = Workspace(None)
        self.was_shut_down = False
        self.exit_status = 0
        self._published: dict[str, tuple[int | None, list[types.Diagnostic]]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_SETTLING_SECONDS, self._publish)

    def _publish(self) -> None:
        findings = self.files.findings()
        now = {name: (self.files.versions.get(name), found) for name, found in findings.items()}
        for name in {**now, **self._published}:
            version, found = now.get(name, (None, []))
            if self._published.get(name) != now.get(name):
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(self.files.uri(name), found, version)
                )
        self._published = now

    def client_can(self, capability: str) -> Any:
        """What the editor has declared for one of the capabilities of text documents, or None."""
        found: Any = self.client_capabilities.text_document
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def program(self, document: types.TextDocumentIdentifier) -> tuple[DocumentAnalysis, str]:
        """The program that a document is part of, and the document's name in it."""
        file = self.files.name(document.uri)
        if file not in self.files.texts:
            raise RefusalError(f"{document.uri} is not open")
        return self.files.program(file), file

    def cursor(self, params: _AtCursor) -> tuple[DocumentAnalysis, str, int, int]:
        program, file = self.program(params.text_document)
        return program, file, *program.text(file).place(params.position)

    def mention(self, params: _AtCursor) -> tuple[DocumentAnalysis, Mention | None]:
        program, file, row, column = self.cursor(params)
        return program, names_of(program).at(file, row, column)


server = Server()


def serve(dialect: str | None) -> int:
    """Answer an editor on standard input and output, until it says to stop or goes away.

    Return the exit status, which the protocol wants to be 1 if `exit` came without `shutdown`.
    """
    # pygls warns of harmless things, such as the cancelling of a request that has been answered.
    logging.basicConfig(stream=sys.stderr, level=logging.ERROR)
    server.files.dialect = dialect
    server.start_io()
    return server.exit_status


@server.feature(types.SHUTDOWN)
def shut_down(params: None) -> None:
    server.was_shut_down = True


@server.feature(types.EXIT)
def note_exit(*params: object) -> None:
    server.exit_status = 0 if server.was_shut_down else 1


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    encoding = server.workspace.position_encoding or "utf-16"
    server.files.encoding = types.PositionEncodingKind(encoding).value
    end_with(params.process_id)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    server.files.put(
        document.uri, EditorText(document.text, server.files.encoding), document.version
    )
    server.check_soon()


def did_change(params: types.DidChangeTextDocumentParams) -> None:
    files, document = server.files, params.text_document
    text = files.texts[files.name(document.uri)]
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            text = text.changed(change.range, change.text)
        else:
            text = EditorText(change.text, files.encoding)
    files.put(document.uri, text, document.version)
    server.check_soon()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
    server.files.forget_disk()
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    server.files.forget_disk()
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.files.close(params.text_document.uri)
    server.check_soon()


@server.feature("a8kit/program")
def program_for_file(params: Any) -> dict[str, object]:
    """Say what to run for a `uri`, and whether that file is a source of its project."""
    files, name = server.files, server.files.name(params.uri)
    files.forget_disk()  # The news that a8kit.toml has just been saved may still be on its way.
    return {"program": files.program_to_run(name), "isSource": files.is_project_source(name)}


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.DefinitionParams) -> types.Location | None:
    program, mention = server.mention(params)
    if not mention:
        return None
    names = names_of(program)
    found = names.definition(mention.leads_to) or names.definition(mention.name)
    return server.files.location(program, found.span) if found else None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def references(params: types.ReferenceParams) -> list[types.Location]:
    program, mention = server.mention(params)
    if not mention:
        return []
    names = names_of(program)
    left_out = None if params.context.include_declaration else names.definition(mention.name)
    found = (each for each in names.of(mention.name) if each != left_out)
    return [server.files.location(program, each.span) for each in found]


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def highlight(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    program, mention = server.mention(params)
    if not mention:
        return []
    file, kinds = mention.span.file, types.DocumentHighlightKind
    return [
        types.DocumentHighlight(
            program.text(file).range(each.span),
            kinds.Write if each.role in ("write", "define") else kinds.Read,
        )
        for each in names_of(program).of(mention.name)
        if each.span.file == file
    ]


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: types.PrepareRenameParams) -> types.Range | None:
    program, mention = server.mention(params)
    if not mention or mention.name.kind == "line":
        return None
    return program.text(mention.span.file).range(mention.span)


@server.feature(types.TEXT_DOCUMENT_RENAME)
def rename_everywhere(params: types.RenameParams) -> types.WorkspaceEdit | None:
    # The edits must fit the closed files as they are now, and editors don't report every change.
    server.files.forget_disk()
    program, mention = server.mention(params)
    if not mention:
        return None
    try:
        for file in {each.span.file for each in names_of(program).of(mention.name)}:
            server.files.require_editable(file)
        changes = rename(program, mention.name, params.new_name)
    except A8Error as error:
        raise RefusalError(str(error)) from None
    return types.WorkspaceEdit(
        {
            server.files.uri(file): [
                types.TextEdit(program.text(file).range(span), new) for span, new in edits
            ]
            for file, edits in changes.items()
        }
    )


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(
    params: types.DocumentSymbolParams,
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    symbols = outline(*server.program(params.text_document))
    if server.client_can("document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return flattened(symbols, params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["@"]))
def completion(params: types.CompletionParams) -> types.CompletionList:
    return types.CompletionList(is_incomplete=False, items=complete(*server.cursor(params)))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.HoverParams) -> types.Hover | None:
    program, file, row, column = server.cursor(params)
    if not (found := explain(program, file, row, column)):
        return None
    span, markdown = found
    if types.MarkupKind.Markdown in (server.client_can("hover.content_format") or ()):
        content = types.MarkupContent(types.MarkupKind.Markdown, markdown)
    else:
        content = types.MarkupContent(types.MarkupKind.PlainText, without_markup(markdown))
    return types.Hover(content, program.text(file).range(span))


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, colours.LEGEND)
def semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens:
    return types.SemanticTokens(colours.colours(*server.program(params.text_document)))


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def formatting(
    params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams,
) -> list[types.TextEdit]:
    program, file = server.program(params.text_document)
    indent = " " * params.options.tab_size if params.options.insert_spaces else "\t"
    return program.text(file).edits_to(formatted(program, file, indent))


@server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
def range_formatting(params: types.DocumentRangeFormattingParams) -> list[types.TextEdit]:
    start, end = params.range.start, params.range.end
    # A selection of whole lines ends at the start of the next.
    last = end.line - (end.character == 0 and end.line > start.line)
    return [edit for edit in formatting(params) if start.line <= edit.range.start.line <= last]


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions([types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]),
)
def code_actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    # Editors ask by themselves whenever the cursor moves, and these are too slow for that.
    is_automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
    fixes = _quick_fixes(params) if params.context.diagnostics or not is_automatic else []
    renumbering = [] if is_automatic else _renumbering_actions(params)
    return [*fixes, *renumbering]


def _is_wanted(kind: types.CodeActionKind, params: types.CodeActionParams) -> bool:
    return any(map(kind.value.startswith, params.context.only or [""]))


def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    kind = types.CodeActionKind.QuickFix
    program, file = server.program(params.text_document)
    takes_edits = server.client_can("code_action.code_action_literal_support")
    if not (_is_wanted(kind, params) and takes_edits) or program.is_source:
        return []
    uri = params.text_document.uri
    fixes = quick_fixes(program.text(file), params.range, program.named_dialect)
    return [
        types.CodeAction(title, kind, edit=types.WorkspaceEdit({uri: [edit]}), is_preferred=is_sure)
        for title, edit, is_sure in fixes
    ]


def _renumbering_actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    kind = types.CodeActionKind.RefactorRewrite
    if not _is_wanted(kind, params):
        return []
    program, _ = server.program(params.text_document)
    if program.is_source or not program.reading:
        return []
    if not server.client_can("code_action.code_action_literal_support"):
        return [types.Command(_RENUMBER, _APPLY_RENUMBERING, arguments=[params.text_document.uri])]
    return [_renumbering(params.text_document)]


def _renumbering(document: types.TextDocumentIdentifier) -> types.CodeAction | types.Command:
    """The edits that renumber a listing, or else a command that says why there are none."""
    program, file = server.program(document)
    if program.is_source or not program.reading:
        return _warning("Nothing was renumbered: it is no longer a listing")
    action = types.CodeAction(_RENUMBER, types.CodeActionKind.RefactorRewrite)
    try:
        result = renumber(program.reading)
    except ProgramError as error:
        first = error.diagnostics[0]
        reason = f"row {first.line}: {first.message}" if first.line else first.message
        return _warning(f"Nothing was renumbered: {reason}")
    text = program.text(file)
    edits = text.edits_to(EditorText(result.data.decode()))
    action.edit = types.WorkspaceEdit({document.uri: edits})
    if result.warnings:
        warnings = "; ".join(f"row {each.line}: {each.message}" for each in result.warnings)
        action.command = _warning(f"Renumbered, but {warnings}")
    return action


@server.command(_APPLY_RENUMBERING)
def apply_renumbering(uri: str) -> None:
    """Renumber for an editor that takes only commands as code actions."""
    action = _renumbering(types.TextDocumentIdentifier(uri))
    if isinstance(action, types.CodeAction) and action.edit:
        server.workspace_apply_edit(types.ApplyWorkspaceEditParams(action.edit, _RENUMBER))
    warning = action.command if isinstance(action, types.CodeAction) else action
    if warning and warning.arguments:
        show_warning(str(warning.arguments[0]))


def _warning(message: str) -> types.Command:
    """Make a command that shows a warning. The editor runs it after a code action's edits."""
    return types.Command(_RENUMBER, _SHOW_WARNING, arguments=[message])


@server.command(_SHOW_WARNING)
def show_warning(message: str) -> None:
    server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
