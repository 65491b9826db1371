"""Which host is calling."""

from collections.abc import Mapping

from remit.hosts.claude.host import ClaudeCode
from remit.hosts.codex.host import Codex
from remit.hosts.protocol import Host

USUAL_TRAITS = ClaudeCode.traits  # for `--help`, which is written before any host is detected


def detect(environment: Mapping[str, str], payload: object = None) -> Host:
    """Without a payload, as on the command line, the project is that of the current folder."""
    if environment.get("REMIT_HOST") == "codex":
        return Codex(environment, payload)
    return ClaudeCode(environment, payload)


def detect_detached(environment: Mapping[str, str]) -> Host:
    """The same, but blind to the client that this command may have been run from."""
    return ClaudeCode.detached(environment)
