"""The protocol's messages: JSON, each after a header that gives its length."""

import json
import os
import queue
import re
import threading
from typing import Any, BinaryIO

Json = dict[str, Any]

_LONGEST_MESSAGE, _LONGEST_HEADER = 1 << 24, 1 << 10


class Connection:
    """The link to an editor.

    A thread reads the requests, so that one can be noticed while the program runs.
    """

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.requests: queue.Queue[Json | None] = queue.Queue()
        """The incoming requests, then None once the editor disconnects or sends a bad header."""
        self._outgoing = outgoing
        self._sent = 0
        stream = os.fdopen(os.dup(incoming), "rb")
        threading.Thread(target=self._read_all, args=[stream], daemon=True).start()

    def _read_all(self, stream: BinaryIO) -> None:
        try:
            while (message := _read(stream)) is not None:
                if message.get("type") == "request":
                    self.requests.put(message)
        finally:
            self.requests.put(None)

    def respond(self, request: Json, body: Json | None, failure: str | None = None) -> None:
        result = {"body": body or {}} if failure is None else {"message": failure, "body": {}}
        self._send(
            type="response",
            request_seq=request.get("seq", 0),
            command=request.get("command", ""),
            success=failure is None,
            **result,
        )

    def tell(self, event: str, **body: Any) -> None:
        self._send(type="event", event=event, body=body)

    def _send(self, **message: Any) -> None:
        self._sent += 1
        content = json.dumps({"seq": self._sent, **message}).encode()
        data = b"Content-Length: %d\r\n\r\n%b" % (len(content), content)
        while data:
            data = data[os.write(self._outgoing, data) :]


def _read(stream: BinaryIO) -> Json | None:
    length = None
    while (header := stream.readline(_LONGEST_HEADER)).strip():
        if found := re.fullmatch(rb"content-length: *([0-9]{1,9})\s*", header.lower()):
            length = int(found[1])
    if length is None or length > _LONGEST_MESSAGE:
        return None
    try:
        message = json.loads(stream.read(length))
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}
