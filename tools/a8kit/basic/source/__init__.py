"""The source form: BASIC as basicParser reads it, with optional line numbers and directives."""
