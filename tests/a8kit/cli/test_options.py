"""The commands are one tool: an option means the same in each, and --help shows them by job."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import a8kit
from a8kit.cli import main
from support.interface import commands

COMMANDS = dict(commands())
READERS = {"tokenize", "list", "check", "renumber", "xref", "minify"}
STARTERS = {"run", "play", "debug", "explore", "compare", "verify"}
# The help of these says what is written, replaced, counted or converted, which varies.
WORDED_FOR_EACH_COMMAND = {
    "--output",
    "--force",
    "--frames",
    "--games",
    "--script",
    "--seed",
    "--target",
    "--text",
    "--raw",
}


def options_by_flag():
    found = defaultdict(dict)
    for name, command in COMMANDS.items():
        for option in command.params:
            if isinstance(option, click.Option):
                found[option.opts[-1]][name] = option
    return found


def takers(flag):
    names = options_by_flag()[flag]
    return {name.removeprefix("a8kit ") for name in names if name.startswith("a8kit ")}


def test_an_option_has_the_same_values_default_and_help_in_every_command():
    for flag, options in options_by_flag().items():
        records = {
            option.get_help_record(click.Context(COMMANDS[name]))
            for name, option in options.items()
        }
        assert all(option.help for option in options.values()), flag
        assert len(records) == 1 or flag in {*WORDED_FOR_EACH_COMMAND, "--terminal"}, flag


def test_every_output_is_also_dash_o():
    assert all("-o" in option.opts for option in options_by_flag()["--output"].values())


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--dialect", {*READERS, *STARTERS, "build", "lsp", "proofread"}),
        ("--target", {*READERS, *STARTERS, "build"}),
        ("--encoding", {*READERS, "proofread"}),
        ("--escapes", READERS),
        ("--with-disk", {*STARTERS, "build"}),
        ("--interpreter", {*STARTERS, "build", "minify"}),
        ("--seed --file --drive --pace --cartridge", STARTERS),
        ("--machine --video --os-rom --basic-rom", {*STARTERS, "survey", "doctor"}),
    ],
)
def test_commands_of_a_kind_take_the_same_options(flags, names):
    assert [flag for flag in flags.split() if takers(flag) != names] == []


def test_every_report_takes_json():
    reports = {"list", "check", "xref", "minify", "build", "run", "explore", "compare", "survey"}
    reports |= {
        "proofread",
        "verify",
        "doctor",
        "disk ls",
        "disk extract",
        "disk check",
        "disk repair",
    }
    assert takers("--json") >= reports


@pytest.mark.parametrize("name", sorted({*READERS, *STARTERS, "build"}))
def test_wrong_usage_gives_2_and_bad_input_gives_1(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = [name, *["missing.bas"] * (2 if name == "compare" else 1)]
    arguments += ["-o", "out"] * (name in takers("--output"))
    arguments += ["--oracle", "rules.py"] * (name == "verify")
    for wrong in (["--dialect", "cobol"], ["--target", "altirra"]):
        result = CliRunner().invoke(main, [*arguments, *wrong])
        assert (result.exit_code, wrong[1] in result.stderr) == (2, True)
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, "missing.bas: " in result.output) == (1, True)


def test_compare_takes_the_seed_of_rnd_and_the_target_as_run_does(listing):
    program = str(listing("10 PRINT INT(RND(0)*1000)"))
    number = CliRunner().invoke(main, ["run", program, "--seed", "5"]).stdout.split()[0]
    turbo = str(listing("10 REPEAT", "20 UNTIL 1", f"30 PRINT {number}", name="turbo.lst"))
    script = str(listing("wait for prompt", name="script.txt"))
    arguments = ["compare", program, turbo, "--script", script, "--target", "atari", "--seed"]
    assert [CliRunner().invoke(main, [*arguments, seed]).exit_code for seed in "56"] == [0, 1]


def test_help_lists_each_command_once_under_its_job_on_one_line():
    sections = CliRunner().invoke(main, ["--help"], terminal_width=78).stdout.split("\n\n")
    jobs = {
        heading: [row.split()[0] for row in rows]
        for heading, *rows in map(str.splitlines, sections)
        if heading.endswith(":") and heading != "Options:"
    }
    assert jobs["Play and run:"] == ["play", "run"]
    assert jobs["Share:"] == ["build", "minify"]
    listed = sorted(name for names in jobs.values() for name in names)
    assert listed == sorted(
        {*READERS, *STARTERS, *["build", "proofread", "disk", "survey", "doctor", "lsp", "dap"]}
    )


def test_help_imports_no_command():
    code = "import sys, a8kit.cli; a8kit.cli.main(['--help'], standalone_mode=False)\n"
    code += "print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1]
    ours = set(re.findall(r"\ba8kit\.([\w.]+)", modules))
    assert {it for it in ours if not it.startswith("cli.shared")} == {"cli", "diagnostics", "lazy"}


@pytest.mark.parametrize("name", ["package.json", "package-lock.json"])
def test_the_vs_code_extension_has_the_same_version(name):
    manifest = Path(__file__).parents[3] / "tools" / "vscode" / name
    assert json.loads(manifest.read_text(encoding="utf-8"))["version"] == a8kit.__version__
