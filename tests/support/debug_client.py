"""An editor's side of the Debug Adapter Protocol, on the client of Microsoft's debugpy.

debugpy frames the messages and pairs each response with its request. It also ships the protocol's
JSON schema, and every response and event that the adapter sends is checked against that.
"""

import json
import queue
from collections import defaultdict
from importlib.resources import files

from debugpy.common.messaging import JsonIOStream, JsonMessageChannel
from jsonschema import Draft4Validator

_SCHEMA_FILE = (
    files("debugpy") / "_vendored/pydevd/_pydevd_bundle/_debug_adapter/debugProtocol.json"
)
_SCHEMA = json.loads(_SCHEMA_FILE.read_bytes())
_PATIENCE = 60


def _check_against_schema(message):
    if message["type"] == "response" and not message["success"]:
        definition = "ErrorResponse"
    else:
        name = message.get("command") or message["event"]
        definition = name[0].upper() + name[1:] + message["type"].title()
    Draft4Validator(_SCHEMA | {"$ref": f"#/definitions/{definition}"}).validate(message)


class _RecordingStream(JsonIOStream):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.received = []

    def read_json(self, decoder=None):
        message = super().read_json(decoder)
        # debugpy's own kind of dict prints and fails in its own ways, so keep plain data.
        self.received.append(json.loads(json.dumps(message)))
        return message


class _Events:
    """debugpy calls `event` from a thread of its own."""

    def __init__(self):
        self.queues = defaultdict(queue.Queue)

    def event(self, message):
        self.queues[message.event].put(message.body)


class DebugClient:
    def __init__(self, process):
        self.process, self._events = process, _Events()
        self._stream = _RecordingStream.from_process(process)
        self._channel = JsonMessageChannel(self._stream, self._events)
        self._channel.start()

    def close(self):
        self._channel.close()
        self._channel.wait()
        for message in self._stream.received:
            _check_against_schema(message)

    def ask(self, command, **arguments):
        """The body of the response. A refusal raises debugpy's MessageHandlingError."""
        responses = queue.Queue()
        request = self._channel.send_request(command, arguments)
        request.on_response(responses.put)
        responses.get(timeout=_PATIENCE)
        return request.wait_for_response()

    def event(self, name):
        return self._events.queues[name].get(timeout=_PATIENCE)

    @property
    def events(self):
        """The names of all the events so far, in order."""
        return [it["event"] for it in self._stream.received if it["type"] == "event"]

    def move(self, command, **arguments):
        """Make a request that runs the program, and give the reason for its stop and the stack."""
        self.ask(command, threadId=1, **arguments)
        return self.event("stopped")["reason"], self.ask("stackTrace", threadId=1)["stackFrames"]

    def launch(self, path, **arguments):
        assert self.ask("initialize", adapterID="a8kit")["supportsStepBack"]
        self.ask("launch", program=str(path), display="none", **arguments)
        self.event("initialized")

    def variables(self, reference=1):
        found = self.ask("variables", variablesReference=reference)["variables"]
        return {it["name"]: it for it in found}
