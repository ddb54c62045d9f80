"""What editors talk to: the language server and the debug adapter."""
