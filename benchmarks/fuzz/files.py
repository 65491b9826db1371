"""Targets for the files that people and hosts write."""

import json
import os
from pathlib import Path

import msgspec

from benchmarks.fuzz.target import DATA, Target, as_windows_saves, json_lines
from remit.base.errors import RemitError
from remit.base.files import decode
from remit.hosts.claude.live_transcripts import LiveTranscripts
from remit.hosts.claude.past.sessions import ClaudePast
from remit.hosts.claude.permissions import rule_against
from remit.hosts.claude.rewriters import handlers_before_calls
from remit.hosts.claude.settings import read_settings
from remit.hosts.claude.setup.registration import expected_entries
from remit.hosts.common.entries import entries_in, with_entries
from remit.hosts.common.frontmatter import read_front_matter
from remit.hosts.common.hooks_file import HooksFile
from remit.hosts.past import Selection
from remit.model.effects import Step
from remit.policy import schema
from remit.policy.validation import validate
from tests.guarding import MAIN, Guard
from tests.history.past import PastSession, reply, use


def frontmatter(folder):
    """A definition reads the same as Windows saves it."""

    def check(data):
        assert read_front_matter(data) == read_front_matter(as_windows_saves(data))

    seeds = [
        "---\nname: scout\ndescription: >-\n  Finds: things\ntools: [Read, 'Grep']\n---\nBody",
        '---\r\nname: "a\\n"\r\ntools:\r\n  - Bash # why\r\nmodel: ~\r\n---',
    ]
    return Target(check, seeds, "--- name: tools: |- >+")


def policy(folder):
    """It is refused in one printable line, or fits the schema and lets the hook work."""
    guard = Guard(folder)
    path = guard.policy("")

    def check(data):
        try:
            document = validate(data)
        except RemitError as error:
            assert str(error).isprintable()
            return
        msgspec.convert(document, schema.Policy)
        assert validate(as_windows_saves(data)) == document
        path.write_bytes(data)
        guard.event("SessionStart", MAIN)
        guard.event("SubagentStart", "implementer")
        guard.bash("cat .env > src/a", "implementer")

    files = [*DATA.glob("*.toml"), *DATA.parent.glob("release1/data/policies/*.toml")]
    seeds = [part for file in files for part in file.read_text().split("\n\n")]
    return Target(check, seeds, '[agent."*"] inf nan 1e9 -1 \\u0000 """ {a=1} 1979-05-27 !** ~/')


def settings(folder):
    """Registering, and unregistering again, changes only Remit's entries."""
    path, ours = folder / "settings.json", expected_entries("project")[:3]

    def register(entries):
        edit = HooksFile(str(path)).registering(entries)
        path.write_text(edit.after)
        return json.loads(edit.after.strip() or "{}")

    def others(found):
        hooks = {event: groups for event, groups in found.get("hooks", {}).items() if groups}
        return {**found, "hooks": hooks}

    def check(data):
        path.write_bytes(data)
        before = read_settings(str(path))
        handlers_before_calls(before)
        rule_against(Step(["rm", None, "-c", "a b"]), [before], "/home")
        try:
            registered = register(ours)
        except RemitError:
            assert path.read_bytes() == data
            return
        assert sorted(map(str, entries_in(registered))) == sorted(map(str, ours))
        assert others(register([])) == others(
            with_entries(json.loads(decode(data).strip() or "{}"), [])
        )

    group = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    usual = {"permissions": {"deny": ["Bash(rm:*)"]}, "hooks": {"PreToolUse": [group]}, "n": 1.0}
    seeds = [json.dumps(usual), json.dumps(usual, indent="\t"), "{}"]
    return Target(check, seeds, '"hooks" \\ud800 1e999 \\u0000', is_json=True)


def transcripts(folder):
    """Whatever precedes a sound reply, it is counted once."""
    session = PastSession(folder).main().agent("a", "Explore")
    last = json_lines(reply(id="last", usage={"input_tokens": 987_654_321})).encode()
    agent = Path(session.path.with_suffix(""), "subagents/agent-a.jsonl")

    def check(data):
        for path in session.path, agent:
            path.write_bytes(data + b"\n" + last)
        agent.with_suffix(".meta.json").write_bytes(data.partition(b"\n")[0])
        past, replies = ClaudePast(os.environ, str(folder)), []
        for found in past.sessions(Selection()):
            past.reader(Selection()).subagents(found, replies.append)
            past.reader(Selection()).billed(found)
            list(past.reader(Selection()).calls(found))
        assert [each.used.input for each in replies].count(987_654_321) == 1
        assert [*LiveTranscripts().replies(str(agent), 0)][-1][1] == "last"

    origin = {"agentType": "Explore", "spawnDepth": 1, "toolUseId": "t", "parentAgentId": "a"}
    cost = {"type": "cost-state", "modelUsage": {"opus": {"costUSD": 1.5, "inputTokens": 3}}}
    spawn = use("Agent", "t", subagent_type="Explore", model="haiku")
    fields = {"cwd": str(folder), "version": "2.1.358", "requestSessionId": "s2", "effort": "low"}
    seeds = [json_lines(origin, reply(spawn, **fields), cost), json_lines(reply(use("Bash")))]
    return Target(check, seeds, "\\ud800 \\u0000 0001-01-01T00:00:00+23:59", is_json=True)


TARGETS = [frontmatter, policy, settings, transcripts]
