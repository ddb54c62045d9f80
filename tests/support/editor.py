"""An editor's side of the Language Server Protocol, on pygls's client, without async tests."""

import asyncio

from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import from_fs_path

from support.processes import A8KIT

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}
_RICH = types.TextDocumentClientCapabilities(
    hover=types.HoverClientCapabilities(content_format=[types.MarkupKind.Markdown]),
    document_symbol=types.DocumentSymbolClientCapabilities(
        hierarchical_document_symbol_support=True
    ),
    code_action=types.CodeActionClientCapabilities(
        code_action_literal_support=types.ClientCodeActionLiteralOptions(
            types.ClientCodeActionKindOptions([types.CodeActionKind.RefactorRewrite])
        )
    ),
)


class Editor:
    """It counts positions by itself, so that the server's counting is checked against another."""

    def __init__(self, folder, *options, encoding="utf-16", is_plain=False):
        self.folder = folder
        self.codec, self.unit = _CODECS[encoding]
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.texts, self.published, self.messages, self.version = {}, {}, [], 0
        self.applied = []
        self.new_text = asyncio.Event()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def publish(params):
            self.published[params.uri] = params
            self.new_text.set()

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def show(params):
            self.messages.append(params.message)

        @self.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply(params):
            self.applied.append(params.edit)
            return types.ApplyWorkspaceEditResult(applied=True)

        self.run(self.client.start_io(A8KIT, "lsp", *options))
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        able = types.ClientCapabilities(general=general, text_document=None if is_plain else _RICH)
        hello = types.InitializeParams(able)
        self.capabilities = self.run(self.client.initialize_async(hello)).capabilities
        self.client.initialized(types.InitializedParams())

    def run(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 60))

    def quit(self):
        self.run(self.client.shutdown_async(None))
        self.client.exit(None)
        self.run(self.client.stop())
        self.loop.close()

    def uri(self, name):
        return from_fs_path(str(self.folder / name))

    def open(self, text, name="a.bas"):
        self.version += 1
        self.texts[name] = text
        item = types.TextDocumentItem(self.uri(name), "atari-basic", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self.findings(name)

    def close_all(self):
        for name in self.texts:
            document = types.TextDocumentIdentifier(self.uri(name))
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
        self.texts.clear()
        self.messages.clear()

    def type(self, old, new, name="a.bas"):
        """Replace the first `old`, and give the findings."""
        start = self.texts[name].index(old)
        where = types.Range(self._position(start, name), self._position(start + len(old), name))
        self.texts[name] = self.texts[name].replace(old, new, 1)
        self.version += 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri(name)),
                [types.TextDocumentContentChangePartial(where, new)],
            )
        )
        return self.findings(name)

    def findings(self, name):
        """The rule and the underlined text of each, once the latest version has been checked."""
        while getattr(self.published.get(self.uri(name)), "version", None) != self.version:
            self.new_text.clear()
            self.run(self.new_text.wait())
        found = self.published[self.uri(name)].diagnostics
        return [(each.code, self.at(each.range, name)) for each in found]

    def _position(self, offset, name):
        *above, line = self.texts[name][:offset].split("\n")
        return types.Position(len(above), len(line.encode(self.codec)) // self.unit)

    def _offset(self, position, name):
        lines = self.texts[name].split("\n")
        before = lines[position.line].encode(self.codec)[: position.character * self.unit]
        start = sum(len(line) + 1 for line in lines[: position.line])
        return start + len(before.decode(self.codec))

    def at(self, where, name="a.bas"):
        return self.texts[name][self._offset(where.start, name) : self._offset(where.end, name)]

    def edited(self, edits, name="a.bas"):
        text = self.texts[name]
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (self._offset(it, name) for it in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    def ask(self, method, cursor=None, name="a.bas", **further):
        """`cursor` is some of the text, with | where the cursor is."""
        if cursor:
            offset = self.texts[name].index(cursor.replace("|", "")) + cursor.index("|")
            further["position"] = self._position(offset, name)
        method = f"textDocument/{method}"
        document = types.TextDocumentIdentifier(self.uri(name))
        return self.request(
            method, types.METHOD_TO_TYPES[method][2](text_document=document, **further)
        )

    def request(self, method, params):
        async def send():
            return await self.client.protocol.send_request_async(method, params)

        return self.run(send())
