"""A model's API that plays scripts and remembers what it was asked."""

import json
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, Protocol

from remit.probe.results import Json, Request
from remit.probe.scripts import SIDE, Reply, Script, blocks_of, named_in

Billing = Callable[[Request], Json]

SETTLED_SECONDS = 1.5  # time for the hooks that follow a last reply
ABANDONED_SECONDS = 10  # a denied spawn or a stopped agent never plays its script out
_JSON = "application/json"


class Dialect(Protocol):
    """One maker's wire format. A module will do."""

    PATH: str  # where a reply is asked for
    FIXED_ANSWERS: dict[str, Json]  # by path
    USAGE: Json

    def request(self, body: Json) -> Request: ...

    def unscripted(self, request: Request) -> str: ...

    def encode(self, request: Request, reply: Reply) -> str:
        """An event stream if the request asks for one, and otherwise JSON."""


class ScriptedApi:
    def __init__(
        self, dialect: Dialect, scripts: Mapping[str, Script], billing: Billing | None = None
    ) -> None:
        self.dialect = dialect
        self.requests: list[Request] = []
        self.faults: list[BaseException] = []  # raised by a script's own functions
        self._scripts = scripts
        self._billing = billing
        self._unfinished: set[str] = set()
        self._answering: list[Request] = []
        self._last_heard = time.monotonic()

    def answer(self, body: Json) -> str:
        request = self.dialect.request(body)
        self._answering.append(request)
        try:
            billed = self._billing(request) if self._billing else {}
            request.usage.update(self.dialect.USAGE, **billed)
            self.requests.append(request)
            turns = self._scripts.get(request.script, [])
            turn = turns[request.step] if request.step < len(turns) else self.dialect.unscripted
            reply = turn(request) if callable(turn) else turn
            self.expect(json.dumps(reply))
            is_last = request.step >= len(turns) - 1
            if is_last and all(block["type"] != "tool_use" for block in blocks_of(reply)):
                self._unfinished.discard(request.script)
            elif request.script != SIDE:
                self._unfinished.add(request.script)
            return self.dialect.encode(request, reply)
        finally:
            self._answering.remove(request)

    def expect(self, text: str) -> None:
        """Note that the client was just given `text`, and may start the scripts that it names."""
        self._unfinished.update(named_in(text))
        self._last_heard = time.monotonic()

    def is_idle(self) -> bool:
        patience = ABANDONED_SECONDS if self._unfinished else SETTLED_SECONDS
        return not self._answering and time.monotonic() - self._last_heard > patience

    @contextmanager
    def serving(self, listener: socket.socket) -> Iterator[None]:
        with _Server(self, listener) as server:
            threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield
            finally:
                server.shutdown()


class _Server(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, api: ScriptedApi, listener: socket.socket) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.api = api

    def handle_error(self, request: Any, client_address: Any) -> None:
        fault = sys.exception()
        if fault and not isinstance(fault, ConnectionError):  # the client may hang up at will
            self.api.faults.append(fault)


class _Handler(BaseHTTPRequestHandler):
    """Refuses all but the scripted API, so it also serves as a proxy that leads nowhere."""

    server: _Server

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        size = int(self.headers.get("Content-Length", 0))
        data = self.rfile.read(size)
        if len(data) < size:
            raise ConnectionAbortedError
        path, api = self.path.partition("?")[0], self.server.api
        if path == api.dialect.PATH:
            body = json.loads(data)
            self._send(api.answer(body), "text/event-stream" if body.get("stream") else _JSON)
        elif path in api.dialect.FIXED_ANSWERS:
            self._send(json.dumps(api.dialect.FIXED_ANSWERS[path]), _JSON)
        else:
            self.send_error(404)

    def _send(self, text: str, content_type: str) -> None:
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)
