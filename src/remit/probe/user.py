"""The person at the keyboard: gives the prompts one by one, each when the last is dealt with."""

import json
import re
import time
from collections.abc import Callable, Sequence

from remit.base.files import decode
from remit.probe.api import ScriptedApi
from remit.probe.process import ClientProcess
from remit.probe.results import words_drawn

_STREAMS = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
_CHOICES = re.compile(r"(?P<yes>\d)\. ?Yes.{0,600}?(?P<no>\d)\. ?No")
_READING_SECONDS = 1  # the client ignores a key that comes as soon as a prompt opens


class _SessionOver(Exception):
    pass


class User:
    def __init__(self, prompts: Sequence[str], interactive: bool, answers: Sequence[bool]) -> None:
        self._prompts = prompts
        self.interactive = interactive
        self._answers = list(answers)
        self._answered_to = 0  # in the client's output

    @property
    def arguments(self) -> list[str]:
        if not self._prompts:
            return []
        if self.interactive:
            return ["--", self._prompts[0]]
        return ["-p", "--", self._prompts[0]] if len(self._prompts) == 1 else ["-p", *_STREAMS]

    def converse(self, client: ClientProcess, api: ScriptedApi, timeout: float) -> int | None:
        """The client's exit status, or None if time ran out."""
        deadline = time.monotonic() + timeout

        def wait_until(condition: Callable[[], object]) -> None:
            while not condition():
                if client.poll() is not None or api.faults or time.monotonic() > deadline:
                    raise _SessionOver
                if self._answers:
                    self._answer(client, api)

        try:
            if self.interactive:
                self._type(client, api, wait_until)
                return 0  # a terminal session never ends by itself
            if len(self._prompts) > 1:
                self._stream(client, api, wait_until)
            client.input.close()
            wait_until(lambda: False)
        except (_SessionOver, BrokenPipeError):
            pass
        return client.poll()

    def _answer(self, client: ClientProcess, api: ScriptedApi) -> None:
        """Picks a choice, if a permission prompt has opened."""
        drawn = words_drawn(decode(bytes(client.output[self._answered_to :]), "replace"))
        if choices := _CHOICES.search(drawn):
            until = time.monotonic() + _READING_SECONDS
            while time.monotonic() < until:
                client.poll()
            self._answered_to = len(client.output)
            client.input.write(choices["yes" if self._answers.pop(0) else "no"].encode())
            api.expect("")

    def _type(self, client: ClientProcess, api: ScriptedApi, wait_until: "_Wait") -> None:
        api.expect("".join(self._prompts[:1]))
        wait_until(lambda: any(request.tools for request in api.requests) and api.is_idle())
        for prompt in self._prompts[1:]:
            start = len(client.output)
            client.input.write(prompt.encode())
            # An Enter that is read with the text counts as part of a paste.
            wait_until(lambda: client.output[start:])  # noqa: B023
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
