"""Putting questions to `codex app-server`, which speaks JSON lines."""

import json
import time
from collections.abc import Mapping

from remit.probe.api import ScriptedApi
from remit.probe.process import ClientProcess
from remit.probe.results import Json

_GREETING = {"initialize": {"clientInfo": {"name": "remit", "version": "1"}}}


class Questioner:
    """Calls each method with its parameters. `replies` then holds each reply, by method."""

    interactive = False

    def __init__(self, calls: Mapping[str, Json]) -> None:
        self._calls = {**_GREETING, **calls}
        self.replies: dict[str, Json] = {}

    def converse(self, client: ClientProcess, api: ScriptedApi, timeout: float) -> int | None:
        deadline = time.monotonic() + timeout
        for method, parameters in self._calls.items():
            line = json.dumps({"id": method, "method": method, "params": parameters})
            try:
                client.input.write(line.encode() + b"\n")
            except BrokenPipeError:
                break
            while method not in self.replies:
                if client.poll() is not None or time.monotonic() > deadline:
                    return client.poll()
                self._read(client)
        return 0

    def _read(self, client: ClientProcess) -> None:
        *lines, _ = client.output.split(b"\n")
        messages = (json.loads(line) for line in lines if line.startswith(b"{"))
        self.replies = {one["id"]: one for one in messages if one.get("id") in self._calls}
