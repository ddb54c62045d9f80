"""`a8kit lsp`: the language server.

`server` speaks the protocol, `workspace` holds the open files, and `analysis` reads one program.
`completion`, `hover`, `outline`, `colours`, `names` and `editing` answer the requests. `text`
converts positions, and `reference` has the texts for hover.
"""
