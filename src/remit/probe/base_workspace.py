"""A throwaway home and project, and the running of any client in them."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar, Literal, Protocol, Self

from remit.base.errors import RemitError
from remit.base.files import decode, read_text
from remit.probe import recorder
from remit.probe.api import ScriptedApi
from remit.probe.process import ClientProcess
from remit.probe.results import Json, Result

Isolation = Literal["required", "preferred", "off"]
# From the scripted API's address to the client's arguments and further variables.
Launch = Callable[[str], tuple[list[str], Mapping[str, str]]]

API_KEY = "dummy-key-for-the-scripted-api"
_PATH = "/usr/local/bin:/usr/bin:/bin"


class Conversation(Protocol):
    interactive: bool  # whether it needs a terminal

    def converse(self, client: ClientProcess, api: ScriptedApi, timeout: float) -> int | None:
        """The client's exit status, or None if time ran out."""


class BaseWorkspace:
    """`client` is the path of the program. Without a `root`, a temporary one is made and removed.

    `isolation` says whether sessions get a network namespace that has only loopback. Without one,
    the proxy variables send all other traffic to the scripted API, which refuses it.
    """

    _PROGRAM: ClassVar[str]
    _CONFIG: ClassVar[str]  # the client's folder in the home

    def __init__(
        self,
        client: str | os.PathLike[str],
        root: str | os.PathLike[str] | None = None,
        *,
        isolation: Isolation = "preferred",
    ) -> None:
        self.client = Path(client).absolute()
        if not (self.client.is_file() and os.access(self.client, os.X_OK)):
            raise RemitError(f"{client} is not a program; give the path of {self._PROGRAM}")
        self._isolation = isolation
        self._is_temporary = root is None
        self.root = Path(root or tempfile.mkdtemp(prefix="remit-")).resolve()
        self.project = self.root / "project"
        self.home = self.root / "home"
        self.config = self.home / self._CONFIG
        temp = self.root / "tmp"
        for folder in (self.project, self.config, temp):
            folder.mkdir(parents=True, exist_ok=True)
        self.environment = {
            "PATH": _PATH,
            "LANG": "C.UTF-8",
            "HOME": str(self.home),
            **dict.fromkeys(("TMPDIR", "TMUX_TMPDIR"), str(temp)),
        }
        self._prepare()

    def _prepare(self) -> None:
        """Point the client at its folder, and answer the questions of its first run."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._is_temporary:
            shutil.rmtree(self.root, ignore_errors=True)

    def write(self, path: str | os.PathLike[str], content: str | Json) -> Path:
        """Write text or JSON at a path from the project. Text that starts `#!` is executable."""
        file = self.project / path
        if not file.resolve().is_relative_to(self.root):
            raise ValueError(f"{path} is outside the workspace")
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
        if text.startswith("#!"):
            file.chmod(0o755)
        return file

    def _new_records(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="session-", dir=self.root))

    def _session(
        self,
        launch: Launch,
        api: ScriptedApi,
        user: Conversation,
        records: Path,
        cwd: str | os.PathLike[str],
        timeout: float,
    ) -> Result:
        with open(records / "stderr", "wb") as stderr:
            isolate = self._isolation != "off"
            client = ClientProcess(terminal=user.interactive, isolate=isolate, stderr=stderr)
        try:
            with api.serving(client.listener):
                if self._isolation == "required" and not client.isolated:
                    raise RemitError("this system does not allow a private network namespace")
                host, port = client.listener.getsockname()
                url = f"http://{host}:{port}"
                arguments, variables = launch(url)
                proxies = {} if client.isolated else _proxies(url, host)
                environment = {**self.environment, **variables, **proxies}
                client.start([str(self.client), *arguments], self.project / cwd, environment)
                returncode = user.converse(client, api, timeout)
        finally:
            client.close()
        if api.faults:
            raise api.faults[0]
        return Result(
            requests=list(api.requests),
            hooks=recorder.calls(records),
            stdout=decode(bytes(client.output), "replace"),
            stderr=read_text(records / "stderr", "replace"),
            returncode=returncode,
            isolated=client.isolated,
        )


def _proxies(url: str, host: str) -> dict[str, str]:
    proxies = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "ALL_PROXY": url, "NO_PROXY": host}
    return proxies | {name.lower(): value for name, value in proxies.items()}
