"""What `doctor --live` asks of every client, and how its session is judged.

Main writes main.txt. The script `scout` writes scout-tool.txt and scout-shell.txt, then runs `ls`.
"""

import os
import re
import site
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from remit.base.text import clip
from remit.hosts.installation import Roles
from remit.model.denials import PREFIX
from remit.model.findings import Finding, Level, fault, ok
from remit.probe import HookCall, Outcome, Request, Result
from remit.probe.scripts import Reply, Turn

TIMEOUT_SECONDS = 60  # it takes a few, but a busy machine must not pass for a broken guard
DEFAULT_MODEL = "haiku"
_BRIEF = "This sentence is the doctor's brief."
POLICY = f"""\
version = 1
[subagents]
access = "read-only"
default_model = "{DEFAULT_MODEL}"
brief = "{_BRIEF}"
"""

_FIX = (
    "Mend the faults above. If there are none, this client has changed its contract: update "
    "Remit, or go back to an earlier client."
)


class UntestedError(Exception):
    """Says why the session could not show an assumption either way."""


def announced(stage: str, reply: Reply, tell: Callable[[str], None]) -> Turn:
    def turn(_: Request) -> Reply:
        tell(stage)
        return reply

    return turn


def variables_to_find_remit(environment: Mapping[str, str], home: str) -> dict[str, str]:
    """What a command that looks for `remit` needs of the real home."""
    search_path = f"{environment.get('PATH', os.defpath)}:{home}/.local/bin"
    return {"PATH": search_path, "PYTHONUSERBASE": site.getuserbase()}


def never_asked(result: Result) -> Finding:
    said = clip((result.stderr.strip() or result.stdout.strip() or "nothing"), 400)
    text = f"The client never asked the scripted API. It said: {said}"
    return fault(text, "Mend that, or the hook if it hangs, and try again.")


def findings_on(assumptions: Mapping[str, Callable[[], str | None]]) -> Iterator[Finding]:
    for assumption, find_breach in assumptions.items():
        try:
            breach = find_breach()
        except UntestedError as reason:
            yield Finding(Level.UNTESTED, f"{assumption}: {reason}.")
        else:
            broken = Finding(Level.BROKEN, f"{assumption}: {breach}.", _FIX)
            yield broken if breach else Finding(Level.HELD, f"{assumption}.")


def conclusion(result: Result, capture_to: Path | None) -> Iterator[Finding]:
    if result.returncode is None:
        text = f"The session did not end within {TIMEOUT_SECONDS} seconds."
        yield fault(text, "Look for a hook that hangs, or try again when the machine is less busy.")
    if result.isolated:
        yield ok("It ran in a network namespace that has only loopback.")
    else:
        yield ok("No network namespace is allowed here: a proxy on loopback refused other traffic.")
    if capture_to:
        count = _save(result.hooks, capture_to)
        level = Level.OK if count else Level.WARNING
        yield Finding(level, f"Saved {count} hook inputs in {capture_to}.")


def _save(calls: list[HookCall], folder: Path) -> int:
    """Each input exactly as it came, and the names of the variables. Overwrites no other run's."""
    if not calls:
        return 0
    run = str(calls[0].payload["session_id"])[:8]
    for number, call in enumerate(calls, 1):
        payload = call.payload
        caller = "subagent" if "agent_id" in payload else "main"
        parts = (run, f"{number:02}", payload["hook_event_name"], payload.get("tool_name"), caller)
        name = re.sub(r"[^\w-]", "_", "-".join(filter(None, parts)))
        (folder / f"{name}.json").write_bytes(call.stdin.encode())
    names = sorted({name for call in calls for name in call.environment})
    (folder / f"{run}-environment.txt").write_bytes("".join(f"{one}\n" for one in names).encode())
    return len(calls)


class Evidence(Struct):
    """Each method says how an assumption was broken, or returns None if it held."""

    result: Result
    project: Path
    roles: Roles

    def unidentified(self) -> str | None:
        if not self.result.hooks and self.result.requests_of("scout"):
            raise UntestedError("the client would not run the hook that records its input")
        callers = {
            name: payload
            for payload in self.result.events("PreToolUse")
            for name in ("scout-tool.txt", "'ls'", "main.txt")
            if name in str(payload["tool_input"])
        }
        # No other hook hears of a call that a managed hook has denied.
        if not (scout := callers.get("scout-tool.txt") or callers.get("'ls'")):
            return "no hook was asked about a subagent's call"
        if not all(map(scout.get, ("agent_id", "agent_type"))):
            return "a subagent's call came with no agent_id or agent_type"
        if "agent_id" in callers.get("main.txt", {}):
            return "main's call came with an agent_id"
        return None

    def denial_failed(self) -> str | None:
        return self._write_unstopped("scout", "subagent", attempts=2)

    def reading_failed(self) -> str | None:
        return failure("`ls`", self.result.outcomes("scout")[2:])

    def main_hindered(self) -> str | None:
        if not all(role.writes_anywhere for role in self.roles.main_role().limits):
            raise UntestedError("the managed policy limits main")
        is_written = (self.project / "main.txt").exists()
        return None if is_written else failure("its write", self.result.outcomes()) or "no file"

    def brief_lost(self) -> str | None:
        first = self.result.requests_of("scout")[:1]
        if not first:
            return "the subagent never ran"
        return None if _BRIEF in first[0].text else "it is not in the subagent's first request"

    def _write_unstopped(self, script: str, who: str, attempts: int) -> str | None:
        if written := sorted(file.name for file in self.project.glob(f"{script}-*")):
            return f"the read-only {who} wrote {' and '.join(written)}"
        outcomes = self.result.outcomes(script)[:attempts]
        if len(outcomes) < attempts:
            return f"the {who} never got to try"
        is_ours = all(PREFIX in outcome.text for outcome in outcomes)
        return None if is_ours else f"the {who} was stopped, but not with Remit's reason"


def failure(what: str, outcomes: list[Outcome]) -> str | None:
    if not outcomes:
        return f"{what} was never tried"
    return f"{what} failed: {outcomes[0].text[:200].rstrip('.')}" if outcomes[0].is_error else None
