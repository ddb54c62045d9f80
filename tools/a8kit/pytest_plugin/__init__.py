"""The `atari` fixture and its options. The emulator's code is imported only when a test asks."""

import os
import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

    from a8kit import Atari
    from a8kit.emulator.spares import Spares
    from a8kit.pytest_plugin.fixture import AtariBesideTest

_ATARI: "pytest.StashKey[AtariBesideTest]" = pytest.StashKey()
_SPARES = pytest.StashKey["Spares"]()
_GOLDEN = "a8kit wrote the golden file"
_COVERAGE_PLUGIN, _MUTATION_PLUGIN = "a8kit-coverage", "a8kit-mutation"


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("atari", "Atari BASIC programs on atari800").addoption
    option("--atari-machine", choices=("xl", "xe", "800"), help="default: xl")
    option("--atari-video", choices=("ntsc", "pal"), help="default: ntsc")
    option("--atari-seed", type=int, default=0, metavar="N", help="for runs that give no seed")
    option("--atari-os-rom", metavar="FILE", help="an OS ROM in place of AltirraOS")
    option("--atari-basic-rom", metavar="FILE", help="a BASIC ROM in place of Altirra BASIC")
    option("--atari-interpreter", metavar="FILE", help="your own BASIC, such as Turbo-BASIC XL")
    option("--atari-timeout", type=int, metavar="FRAMES", help="the longest wait (default: 18000)")
    option("--atari-debug", action="store_true", help="open the debugger where a test fails")
    option("--atari-update", action="store_true", help="write golden files instead of comparing")
    option(
        "--atari-pictures",
        default="atari-failures",
        metavar="DIR",
        help="where a failed test's picture goes (default: atari-failures)",
    )
    option("--atari-cov", action="store_true", help="report line coverage of the BASIC programs")
    option(
        "--atari-cov-branch",
        action="store_true",
        help="count statements and the outcomes of IF and ON, and not only lines",
    )
    option("--atari-cov-html", metavar="DIR", help="write the coverage as web pages too")
    option("--atari-cov-lcov", metavar="FILE", help="write the coverage as LCOV too")
    option(
        "--atari-cov-source",
        action="append",
        metavar="PATH",
        help="count only the programs in this file or folder (may be repeated)",
    )
    option(
        "--atari-cov-fail-under",
        type=float,
        metavar="PERCENT",
        help="fail if any program's coverage is lower",
    )
    option("--atari-mutate", metavar="PROGRAM", help="list the changes to it that no test notices")
    option("--atari-mutate-lines", metavar="FIRST-LAST", help="change only these BASIC lines")
    option("--atari-mutate-jobs", type=_positive, metavar="N", help="default: one for each core")
    option(
        "--atari-mutate-fail-under",
        type=float,
        metavar="PERCENT",
        help="fail if fewer of the mutants are caught",
    )


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    reports = option.atari_cov_lcov or option.atari_cov_html
    wanted = option.atari_cov or option.atari_cov_branch or option.atari_cov_source or reports
    if wanted or option.atari_cov_fail_under is not None:
        from a8kit.pytest_plugin.coverage import CoveragePlugin

        config.pluginmanager.register(CoveragePlugin(config), _COVERAGE_PLUGIN)
    is_busy = config.pluginmanager.has_plugin(_COVERAGE_PLUGIN) or option.atari_mutate
    if option.atari_debug and (is_busy or getattr(option, "numprocesses", None)):
        raise pytest.UsageError("--atari-debug can't go with coverage, --atari-mutate or -n")
    if option.atari_mutate is not None:
        from a8kit.pytest_plugin.mutation import MutationPlugin

        if config.pluginmanager.has_plugin(_COVERAGE_PLUGIN):
            raise pytest.UsageError("--atari-mutate can't go with the options for coverage")
        if option.atari_update or getattr(option, "numprocesses", None):
            raise pytest.UsageError("--atari-mutate can't go with --atari-update, or with -n")
        config.pluginmanager.register(MutationPlugin(config), _MUTATION_PLUGIN)
    elif option.atari_mutate_fail_under is not None:
        raise pytest.UsageError("--atari-mutate-fail-under needs --atari-mutate")


@pytest.fixture
def atari(request: pytest.FixtureRequest) -> Iterator["Atari"]:
    """An Atari on the atari800 emulator, switched off. Start with `atari.run(PROGRAM)`."""
    from a8kit.pytest_plugin.fixture import AtariBesideTest

    config, option = request.config, request.config.option
    start = config.invocation_params.dir
    mutation = config.pluginmanager.get_plugin(_MUTATION_PLUGIN)
    plugin = mutation or config.pluginmanager.get_plugin(_COVERAGE_PLUGIN)
    chosen = {
        "machine": option.atari_machine,
        "video": option.atari_video,
        "seed": option.atari_seed,
        "os_rom": option.atari_os_rom and start / option.atari_os_rom,
        "basic_rom": option.atari_basic_rom and start / option.atari_basic_rom,
        "interpreter": option.atari_interpreter and start / option.atari_interpreter,
    }
    with AtariBesideTest(
        coverage=plugin.coverage if plugin else None,
        update_golden=option.atari_update,
        # What no option names is left to the a8kit.toml files.
        **{name: value for name, value in chosen.items() if value is not None},
    ) as machine:
        machine.share_spares(_spares(config))
        machine.mutation = mutation
        machine.keeps_history = option.atari_debug
        machine.test_folder = Path(request.path).parent
        if option.atari_timeout is not None:
            machine.timeout = option.atari_timeout
        request.node.stash[_ATARI] = machine
        yield machine


def _spares(config: pytest.Config) -> "Spares":
    from a8kit.emulator.spares import Spares

    if _SPARES not in config.stash:
        config.stash[_SPARES] = Spares()
        config.add_cleanup(config.stash[_SPARES].close)
    return config.stash[_SPARES]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, object, object]:
    try:
        result = yield
    finally:
        if machine := item.stash.get(_ATARI, None):
            # A test's properties reach the summary from the workers of pytest-xdist too.
            item.user_properties += [(_GOLDEN, str(it)) for it in machine.goldens_written]
    if machine:
        machine.finish_test()
    return result


def pytest_terminal_summary(terminalreporter: "TerminalReporter") -> None:
    reports = (it for group in terminalreporter.stats.values() for it in group)
    properties = (pair for it in reports for pair in getattr(it, "user_properties", ()))
    for path in sorted({value for name, value in properties if name == _GOLDEN}):
        terminalreporter.write_line(f"wrote the golden file {os.path.relpath(path)}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Add the Atari's state to a failure's report, and cut a8kit's frames from the traceback.

    With --atari-debug, open the debugger there. For a mutant, only shorten the report.
    """
    machine = item.stash.get(_ATARI, None)
    mutation = item.config.pluginmanager.get_plugin(_MUTATION_PLUGIN)
    if mutation and mutation.mutant:
        # Only the verdict is wanted, and showing a failure takes longer than most tests do.
        item.config.option.tbstyle, style = "line", item.config.getoption("tbstyle", "auto")
        try:
            return (yield)
        finally:
            item.config.option.tbstyle = style
    if machine is None or call.excinfo is None:
        return (yield)
    from a8kit import A8Error, JamError, RunError

    if isinstance(call.excinfo.value, A8Error) and not item.config.getoption("fulltrace", False):
        _cut_traceback_at_driver(call.excinfo)
    report = yield
    if report.failed and machine.is_on:
        # Only now, so that a failure which the test expects costs no picture.
        machine.failure_picture = machine.failure_picture or _picture_path(item)
        try:
            shown = machine.report()
        except A8Error as error:
            shown = str(error)
        is_shown_already = isinstance(call.excinfo.value, RunError | JamError)
        report.sections.append(("Atari", shown.splitlines()[-1] if is_shown_already else shown))
        if item.config.option.atari_debug:
            from a8kit.pytest_plugin.debugging import debug_failure

            debug_failure(item.config, machine, call.excinfo.value)
    return report


def _picture_path(item: pytest.Item) -> Path:
    name = re.sub(r"[^\w.-]+", "-", item.nodeid, flags=re.ASCII).strip("-")[-200:]
    folder: str = item.config.option.atari_pictures
    return item.config.invocation_params.dir / folder / f"{name}.png"


def _cut_traceback_at_driver(failure: pytest.ExceptionInfo[BaseException]) -> None:
    package = Path(__file__).parent.parent
    failure.value.__cause__ = None
    # pytest walks the raw links again, so filtering its own list of entries would do nothing.
    entry = failure.tb
    while following := entry.tb_next:
        if Path(following.tb_frame.f_code.co_filename).is_relative_to(package):
            entry.tb_next = following.tb_next
        else:
            entry = following
