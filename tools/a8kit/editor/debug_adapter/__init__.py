"""`a8kit dap`: the debugger for editors, over the Debug Adapter Protocol."""
