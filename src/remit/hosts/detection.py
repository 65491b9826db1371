"""Which host is calling.

Several clients run the hooks in Claude Code's settings, and any of them may have been started from
another's shell, with its variables. So only the payload can show that a caller is not Claude Code.
"""

from collections.abc import Iterable, Mapping

from remit.hosts.claude.host import ClaudeCode
from remit.hosts.codex.host import Codex
from remit.hosts.copilot import checks as copilot_checks
from remit.hosts.copilot.host import Copilot
from remit.hosts.protocol import Host
from remit.hosts.unsupported import Unsupported
from remit.model.findings import Finding

USUAL_TRAITS = ClaudeCode.traits  # for `--help`, which is written before any host is detected


def detect(environment: Mapping[str, str], payload: object = None) -> Host:
    """Without a payload, as on the command line, the project is that of the current folder.

    The user may have exported REMIT_HOST, so it has no say over a payload. Only Codex's hook line
    sets REMIT_HOOK_HOST.
    """
    chosen = environment.get("REMIT_HOST") if payload is None else None
    if "codex" in (chosen, environment.get("REMIT_HOOK_HOST")) or Codex.has_sent(payload):
        return Codex(environment, payload)
    fields = payload if isinstance(payload, dict) else {}
    if "cursor_version" in fields:
        return Unsupported("Cursor", environment)
    if "timestamp" not in fields or ClaudeCode.has_sent(fields):
        return ClaudeCode(environment, payload)
    if Copilot.has_sent(fields, environment):
        return Copilot(environment, fields)
    return Unsupported("This host", environment)  # such as VS Code's own agent


def detect_detached(environment: Mapping[str, str]) -> Host:
    """The same, but blind to the client that this command may have been run from."""
    host = detect(environment)
    return ClaudeCode.detached(environment) if isinstance(host, ClaudeCode) else host


def host_of_sandbox(environment: Mapping[str, str], agent_type: str) -> Host:
    """For `remit run --as`: the first that defines the type, so an agent cannot pick a freer."""
    hosts = (ClaudeCode.detached(environment), Codex(environment), Copilot(environment))
    return next((host for host in hosts if host.agents.definition(agent_type)), hosts[0])


def check_other_clients(host: Host) -> Iterable[Finding]:
    """For `doctor`: those on this machine that would run the host's hooks too."""
    is_shared = isinstance(host, ClaudeCode)
    return copilot_checks.check(host.locations, host.environment) if is_shared else ()
