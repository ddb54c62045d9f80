"""`a8kit lsp`. `server` speaks the protocol, `workspace` holds the open files, and `analysis`
reads one program. Each of the other modules answers one kind of request from an `Analysis`.
"""
