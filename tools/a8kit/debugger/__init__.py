"""`a8kit debug`: the debugger at a prompt."""
