"""What the user's Codex says about its hooks. Only it can tell which of them it trusts."""

import os
import re
import shutil
from pathlib import Path

import msgspec
from msgspec import Struct

from remit.base.text import clip
from remit.hosts.codex.settings import codex_home
from remit.hosts.protocol import Host
from remit.model.events import Json
from remit.probe.codex.workspace import CodexWorkspace

COMMAND = "codex"


class Hook(Struct, frozen=True, rename="camel"):
    event_name: str
    source_path: str
    enabled: bool
    trust_status: str
    command: str | None = None
    matcher: str | None = None
    is_async: bool = msgspec.field(default=False, name="async")
    timeout_sec: float = 600


class Survey(Struct, frozen=True):
    client: Path | None
    failure: str = ""  # why there are no answers
    version: str = ""
    hooks: list[Hook] = []  # those that it has loaded
    complaints: list[str] = []  # about files that hold hooks
    config: Json = {}
    is_project_untrusted: bool = False


def take(host: Host, given: Path | None) -> Survey:
    """Codex runs on its real folder, but with no key or network, and its databases elsewhere."""
    search_path, where = host.environment.get("PATH", os.defpath), host.locations
    folders = [folder for folder in search_path.split(":") if folder.startswith("/")]
    path = given or shutil.which(COMMAND, path=":".join([*folders, f"{where.home}/.local/bin"]))
    if not path:
        return Survey(None, f"no `{COMMAND}` is on PATH")
    home = codex_home(host.environment)
    # An npm install starts through `node`, and Codex does not start without its folder.
    variables = {"PATH": search_path} | ({"CODEX_HOME": home} if os.path.isdir(home) else {})
    calls: dict[str, Json] = {
        "hooks/list": {"cwds": [where.launch]},
        "config/read": {"cwd": where.launch, "includeLayers": True},
    }
    with CodexWorkspace(path) as space:
        replies, said = space.ask(calls, cwd=where.launch, environment=variables)
    try:
        return _read(space.client, {name: one["result"] for name, one in replies.items()})
    except (LookupError, TypeError, msgspec.ValidationError):
        errors = [str(one["error"].get("message")) for one in replies.values() if "error" in one]
        cause = clip(next(iter(errors), said.strip() or "nothing usable"), 400).rstrip(".")
        return Survey(space.client, f"{space.client} said: {cause}")


def _read(client: Path, results: dict[str, Json]) -> Survey:
    listing, read = results["hooks/list"]["data"][0], results["config/read"]
    version = re.search(r"\d+\.\d+\.\d+", results["initialize"]["userAgent"])
    return Survey(
        client,
        version=version[0] if version else "",
        hooks=msgspec.convert(listing["hooks"], list[Hook]),
        complaints=[*listing["warnings"], *(error["message"] for error in listing["errors"])],
        config=read["config"],
        is_project_untrusted=any(layer.get("disabledReason") for layer in read["layers"]),
    )
