"""The person at the keyboard: gives the prompts one by one, each when the last is dealt with."""

import json
import time
from collections.abc import Callable, Sequence

from remit.probe.api import ScriptedApi
from remit.probe.process import ClientProcess

_STREAMS = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]


class _SessionOver(Exception):
    pass


class User:
    def __init__(self, prompts: Sequence[str], interactive: bool) -> None:
        self._prompts = prompts
        self._interactive = interactive

    @property
    def arguments(self) -> list[str]:
        if not self._prompts:
            return []
        if self._interactive:
            return ["--", self._prompts[0]]
        return ["-p", "--", self._prompts[0]] if len(self._prompts) == 1 else ["-p", *_STREAMS]

    def converse(self, client: ClientProcess, api: ScriptedApi, timeout: float) -> int | None:
        """The client's exit status, or None if time ran out."""
        deadline = time.monotonic() + timeout

        def wait_until(condition: Callable[[], object]) -> None:
            while not condition():
                if client.poll() is not None or api.faults or time.monotonic() > deadline:
                    raise _SessionOver

        try:
            if self._interactive:
                self._type(client, api, wait_until)
                return 0  # a terminal session never ends by itself
            if len(self._prompts) > 1:
                self._stream(client, api, wait_until)
            client.input.close()
            wait_until(lambda: False)
        except (_SessionOver, BrokenPipeError):
            pass
        return client.poll()

    def _type(self, client: ClientProcess, api: ScriptedApi, wait_until: "_Wait") -> None:
        api.expect("".join(self._prompts[:1]))
        wait_until(lambda: any(request.tools for request in api.requests) and api.is_idle())
        for prompt in self._prompts[1:]:
            client.input.write(prompt.encode())
            # An Enter that arrives with the text counts as part of a paste.
            api.expect("")
            wait_until(api.is_idle)
            client.input.write(b"\r")
            api.expect(prompt)
            wait_until(api.is_idle)

    def _stream(self, client: ClientProcess, api: ScriptedApi, wait_until: "_Wait") -> None:
        for prompt in self._prompts:
            start = len(client.output)
            line = {"type": "user", "message": {"role": "user", "content": prompt}}
            client.input.write(json.dumps(line).encode() + b"\n")
            api.expect(prompt)
            wait_until(lambda: b'"type":"result"' in client.output[start:] and api.is_idle())  # noqa: B023


_Wait = Callable[[Callable[[], object]], None]
