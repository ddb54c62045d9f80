"""The `a8kit` command. Each command's module is imported only when that command runs."""

import click

from a8kit import __version__
from a8kit.cli.shared.group import CommandGroup, LazyCommand

_COMMANDS_BY_JOB = {
    "Play and run": [
        LazyCommand("play", "emulator", "Play a program, in a window or in the terminal."),
        LazyCommand("run", "emulator", "Run a program unseen, and print its last screen."),
    ],
    "Read and write programs": [
        LazyCommand("list", "basic", "Show a program as text."),
        LazyCommand("tokenize", "basic", "Turn a listing into a file that LOAD and RUN take."),
        LazyCommand("proofread", "proofread", "Turn a magazine's page into a proved listing."),
        LazyCommand("renumber", "renumber", "Renumber the lines, and every reference to them."),
        LazyCommand("xref", "checking", "Show where each variable, line and label is used."),
    ],
    "Test and find bugs": [
        LazyCommand("check", "checking", "Find what would fail at run time, without running it."),
        LazyCommand("explore", "testing", "Play a program unaided, find errors and write tests."),
        LazyCommand("compare", "testing", "Show where two programs first behave differently."),
        LazyCommand("verify", "verify", "Play seeded games against your own rules in Python."),
        LazyCommand("debug", "debug", "Step through a program, forwards and backwards."),
    ],
    "Share": [
        LazyCommand("build", "build", "Make a disk, or an executable, that runs a program."),
        LazyCommand("minify", "minify", "Make a program smaller, or pack it into ten lines."),
    ],
    "Look after disks": [
        LazyCommand("disk", "disk", "Make, list, change, check and repair disk images."),
        LazyCommand("survey", "survey", "Catalogue a collection of disks and programs."),
    ],
    "Set up": [
        LazyCommand("doctor", "emulator", "Check the emulator and the ROMs."),
        LazyCommand("lsp", "lsp", "Be an editor's language server."),
        LazyCommand("dap", "debug", "Be an editor's debugger."),
    ],
}


_HINTS = {"ls": "disk ls", "dir": "disk ls"} | {
    verb: f"disk {verb}" for verb in ("get", "put", "extract", "repair", "undelete")
}


@click.group(
    cls=CommandGroup, jobs=_COMMANDS_BY_JOB, hints=_HINTS, epilog="Each command takes --help too."
)
@click.version_option(__version__, prog_name="a8kit")
def main() -> None:
    """Tokenize, build, run and test Atari 8-bit BASIC programs.

    A PROGRAM is a listing in any form, a tokenized file, or IMAGE.ATR:NAME.
    """
