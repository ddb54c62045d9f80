"""Coverage, the profile and the debugger."""
