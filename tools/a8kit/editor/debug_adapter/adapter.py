"""Answers an editor's requests, and runs the program between them."""

import os
import queue
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, cast

from a8kit.debugger.commands import Commands, describe
from a8kit.diagnostics import A8Error
from a8kit.editor.debug_adapter.connection import Connection, Json
from a8kit.editor.debug_adapter.inspection import Inspection
from a8kit.editor.debug_adapter.window import Window
from a8kit.emulator.atari import Atari
from a8kit.emulator.evaluation import show
from a8kit.emulator.live.window import has_display
from a8kit.emulator.stepping.conditions import Breakpoint, Stop
from a8kit.emulator.stepping.debugger import Debugger
from a8kit.files.project import find_program
from a8kit.files.settings import Options

_CAPABILITIES = {
    "supportsConfigurationDoneRequest": True,
    "supportsConditionalBreakpoints": True,
    "supportsDataBreakpoints": True,
    "supportsEvaluateForHovers": True,
    "supportsSetVariable": True,
    "supportsStepBack": True,
    "supportsTerminateRequest": True,
    "exceptionBreakpointFilters": [{"filter": "trapped", "label": "Trapped errors"}],
}
_REASONS = {
    "breakpoint": "breakpoint",
    "watch": "data breakpoint",
    "step": "step",
    "error": "exception",
    "start": "entry",
}
_MOVES = {
    "continue": Debugger.resume,
    "next": Debugger.step_over,
    "stepIn": Debugger.step,
    "stepOut": Debugger.step_out,
    "stepBack": Debugger.step_back,
    "reverseContinue": Debugger.resume_back,
}
_THREAD = 1
_FOR_EVER = 1 << 40
_SECONDS_BETWEEN_LOOKS = 0.05


class _SessionOverError(Exception):
    pass


def serve() -> None:
    """Answer an editor until it disconnects or dies. The emulator ends with that."""
    connection = Connection(sys.stdin.fileno(), os.dup(sys.stdout.fileno()))
    # A stray line on standard output would break the protocol.
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    with ExitStack() as cleanup, suppress(_SessionOverError, BrokenPipeError):
        _Adapter(connection, cleanup).run()


class _Adapter:
    def __init__(self, connection: Connection, cleanup: ExitStack) -> None:
        self._connection, self._cleanup = connection, cleanup
        self._client: Json = {}
        self._launched: tuple[Commands, Inspection] | None = None
        self._window: Window | None = None
        self._stops_on_entry = self._is_running = self._is_pause_wanted = False
        self._has_terminated = False
        self._is_debugging = True
        """False for the editor's "Run Without Debugging"."""
        self._breakpoints: dict[str, list[Breakpoint]] = {}
        self._after_response: Callable[[], None] | None = None

    def run(self) -> None:
        while True:
            try:
                wait = _SECONDS_BETWEEN_LOOKS if self._window else None
                self._answer(self._connection.requests.get(timeout=wait))
            except queue.Empty:
                assert self._window
                self._window.take_events()
                if self._window.is_closed:
                    self._end()

    def _answer(self, request: Json | None) -> None:
        if request is None:
            raise _SessionOverError
        command = request.get("command")
        try:
            body = self._handler(str(command))(request.get("arguments") or {})
            self._connection.respond(request, body)
        except A8Error as error:
            self._connection.respond(request, None, str(error))
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            self._connection.respond(request, None, f"{command} has bad arguments: {error!r}")
        if command == "disconnect":
            raise _SessionOverError
        following, self._after_response = self._after_response, None
        if following:
            following()

    def _handler(self, command: str) -> Callable[[Json], Json | None]:
        at_any_time: dict[str, Callable[[Json], Json | None]] = {
            "initialize": self._initialize,
            "launch": self._launch,
            "threads": lambda _: {"threads": [{"id": _THREAD, "name": "BASIC"}]},
            "disconnect": lambda _: None,
            "terminate": self._terminate,
        }
        if command in at_any_time:
            return at_any_time[command]
        inspection = self._session[1]
        handlers: dict[str, Callable[[Json], Json | None]] = {
            "setBreakpoints": self._set_breakpoints,
            "setDataBreakpoints": self._set_watches,
            "setExceptionBreakpoints": self._set_filters,
            "configurationDone": lambda _: self._start(self._first_move),
            "pause": self._pause,
            "evaluate": self._evaluate,
            "stackTrace": inspection.stack_trace,
            "scopes": inspection.scopes,
            "variables": inspection.variables,
            "setVariable": inspection.set_variable,
            "dataBreakpointInfo": inspection.data_breakpoint_info,
            "source": inspection.source,
        }
        if command in _MOVES:
            return lambda _: self._start(partial(_MOVES[command], self._debugger))
        if command not in handlers:
            raise A8Error(f"a8kit has no request {command[:40]!r}")
        return handlers[command]

    @property
    def _session(self) -> tuple[Commands, Inspection]:
        if self._launched is None:
            raise A8Error("no program has been launched")
        return self._launched

    @property
    def _debugger(self) -> Debugger:
        return self._session[0].debugger

    # Starting and ending

    def _initialize(self, arguments: Json) -> Json:
        self._client = arguments
        return _CAPABILITIES

    def _launch(self, arguments: Json) -> None:
        display = arguments.get("display", "window" if has_display() else "none")
        if display not in ("window", "none"):
            raise A8Error('display is "window" or "none"')
        # An editor knows its files by their whole paths.
        project, program = find_program(arguments.get("program") or os.getcwd())
        if not (program and (arguments.get("program") or project.main)):
            raise A8Error('the launch configuration needs a "program", or a8kit.toml a main')
        if self._launched:
            raise A8Error("a program has been launched already")
        names = (*Options.__annotations__, "files", "drives")
        options: dict[str, Any] = {
            it: arguments[it] for it in names if arguments.get(it) not in (None, "")
        }
        atari = self._cleanup.enter_context(Atari())
        atari.run(program, **project.interpreted().settle(options, project.keys_for(program)))
        first_line, first_column = (
            int(self._client.get(f"{it}StartAt1", True)) for it in ("lines", "columns")
        )
        self._launched = Commands(atari), Inspection(atari, first_line, first_column)
        self._is_debugging = not arguments.get("noDebug")
        self._stops_on_entry = self._is_debugging and bool(arguments.get("stopOnEntry"))
        if display == "window":
            try:
                self._window = Window(atari.debug().machine, program)
            except A8Error as error:
                self._print(f"{error}. The screen is among the variables.")
        debugger = self._debugger
        debugger.timeout, debugger.should_pause = _FOR_EVER, self._between_stops
        debugger.is_live = self._window is not None
        # Only now is there a program to put breakpoints in.
        self._after_response = partial(self._connection.tell, "initialized")

    def _first_move(self) -> Stop:
        if not self._stops_on_entry:
            return self._debugger.resume()
        stop = self._debugger.step()
        return stop._replace(reason="start") if stop.reason == "step" else stop

    def _terminate(self, _: Json) -> None:
        self._after_response = self._end

    def _end(self) -> None:
        self._is_pause_wanted = self._is_running
        if self._window:
            self._window.close()
            self._window = None
        if not self._has_terminated:
            self._connection.tell("terminated")
        self._has_terminated = True

    def _print(self, text: str) -> None:
        self._connection.tell("output", category="console", output=f"{text}\n")

    # Breakpoints

    def _set_breakpoints(self, arguments: Json) -> Json:
        debugger, inspection = self._debugger, self._session[1]
        source = arguments["source"]
        is_listed = source.get("sourceReference")
        file = debugger.listing.reading.name if is_listed else source["path"]
        for old in self._breakpoints.pop(file, []):
            with suppress(A8Error):
                debugger.remove(old)
        answers = []
        for wanted in arguments.get("breakpoints", []):
            try:
                self._require_supported(wanted)
                row, column = inspection.row_and_column(file, wanted)
                condition = wanted.get("condition") or None
                new = debugger.break_at_row(row, column, file=file, condition=condition)
            except A8Error as error:
                answers.append({"verified": False, "message": str(error)})
            else:
                self._breakpoints.setdefault(file, []).append(new)
                answers.append({"verified": True, **inspection.position(new.place)})
        return {"breakpoints": answers}

    def _set_watches(self, arguments: Json) -> Json:
        for old in self._debugger.watches:
            self._debugger.remove(old)
        answers: list[Json] = []
        for wanted in arguments["breakpoints"]:
            try:
                self._require_supported(wanted)
                condition = wanted.get("condition") or None
                self._debugger.watch(wanted["dataId"], condition=condition, local=False)
                answers.append({"verified": True})
            except A8Error as error:
                answers.append({"verified": False, "message": str(error)})
        return {"breakpoints": answers}

    def _require_supported(self, breakpoint: Json) -> None:
        """Refuse a breakpoint that would stop the program at other times than it asks."""
        if not self._is_debugging:
            raise A8Error("the program is running without debugging")
        if breakpoint.get("hitCondition") or breakpoint.get("logMessage"):
            raise A8Error("a8kit has no hit counts or log messages")
        if breakpoint.get("accessType", "write") != "write":
            raise A8Error("only changes can be watched, not reads")

    def _set_filters(self, arguments: Json) -> None:
        is_wanted = self._is_debugging and "trapped" in arguments["filters"]
        self._debugger.catch_trapped_errors(is_wanted)

    # Running

    def _require_stopped(self) -> None:
        if self._has_terminated:
            raise A8Error("the program has been terminated")
        if self._is_running:
            raise A8Error("the program is running: pause it first")

    def _start(self, move: Callable[[], Stop]) -> Json:
        self._require_stopped()
        self._after_response = partial(self._move, move)
        return {"allThreadsContinued": True}

    def _pause(self, _: Json) -> None:
        self._is_pause_wanted = self._is_running

    def _move(self, move: Callable[[], Stop]) -> None:
        self._is_running, self._is_pause_wanted = True, False
        try:
            stop = move()
        except A8Error as error:
            stop = Stop("paused", None, str(error))
        self._is_running = False
        self._report(stop)

    def _between_stops(self) -> bool:
        """Answer pending requests while the program runs, and return whether it should pause."""
        if self._window:
            self._window.keep_up()
            if self._window.is_closed:
                self._end()
        while not self._connection.requests.empty():
            self._answer(self._connection.requests.get())
            self._debugger.heed_changes()
        return self._is_pause_wanted

    def _report(self, stop: Stop) -> None:
        if self._has_terminated:
            return
        has_failed = stop.reason == "error" and not self._is_debugging
        if stop.reason == "end" or has_failed:
            self._print(self._session[0].atari.screen.text)
            if has_failed:
                self._print(describe(stop, self._debugger))
            self._connection.tell("exited", exitCode=int(has_failed))
            self._end()
            return
        if stop.message:
            hint = ". Give it input here, as in: enter 5, press START, stick up, fire"
            self._print(stop.message + (hint if stop.reason == "input" else ""))
        self._connection.tell(
            "stopped",
            reason=_REASONS.get(stop.reason, "pause"),
            threadId=_THREAD,
            allThreadsStopped=True,
            **({"description": stop.message, "text": stop.message} if stop.message else {}),
        )
        if self._window:
            self._window.paint(is_stopped=True)

    def _evaluate(self, arguments: Json) -> Json:
        """Answer a request to evaluate an expression.

        The debug console takes the commands of `a8kit debug` too, but a variable wins over a
        command of the same name.
        """
        commands, text = self._session[0], arguments["expression"].strip()
        is_variable = text.upper() in map(str.upper, self._debugger.variables)
        if arguments.get("context") != "repl" or is_variable or not commands.knows(text):
            return {"result": show(self._debugger.evaluate(text)), "variablesReference": 0}
        self._require_stopped()
        if not commands.is_move(text):
            return {"result": commands.run(text), "variablesReference": 0}
        self._after_response = partial(self._move_by_command, text)
        return {"result": "", "variablesReference": 0}

    def _move_by_command(self, text: str) -> None:
        # The editor didn't ask for this move, so it must be told that what it shows is stale.
        self._connection.tell("continued", threadId=_THREAD, allThreadsContinued=True)
        self._move(lambda: cast(Stop, self._session[0].run(text)))
