"""Targets for what Copilot CLI sends and keeps."""

from pathlib import Path

from benchmarks.fuzz.messages import hook_target
from benchmarks.fuzz.target import DATA, Target, as_windows_saves, json_lines
from remit.hosts.common.locations import locate_from
from remit.hosts.copilot.definitions import all_definitions
from tests.guarding import MAIN, Guard, write
from tests.hosts.copilot.captured import SESSION, Copilot


def copilot_payloads(folder):
    """The answer is JSON or nothing, and never a plain `allow`."""
    text = (DATA.parent / "hosts/copilot/payloads.jsonl").read_text()
    payloads = text.replace("/mnt/project", str(folder)).splitlines()
    return hook_target(folder, payloads, COPILOT_CLI="1", COPILOT_PROJECT_DIR=str(folder))


def copilot_agents(folder):
    """An agent file reads the same as Windows saves it, and frees no type that outranks it."""
    copilot = Copilot(Guard(folder), Path.home())
    copilot.policy('[subagents]\naccess = "declared"\nmax_model = "sonnet"\nmax_effort = "low"')
    write(copilot.home / ".copilot/agents/users.md", "---\ndescription: d\ntools: [read]\n---\n")
    path, locations = write(folder / ".github/agents/a.agent.md"), locate_from(str(folder), {})

    def read(data):
        path.write_bytes(data)
        return all_definitions(locations, f"{copilot.home}/.copilot")

    others = read(b"")

    def check(data):
        found = read(data)
        assert found == read(as_windows_saves(data))
        assert {name: found[name] for name in others} == others
        for name in found.keys() - others.keys():
            assert "fault" not in copilot.spawn(name).notice
            assert copilot.tool("Write", {"path": "a"}, name).denied != found[name].can_edit

    seeds = [
        "---\nname: Nice Name\ndescription: d\ntools: ['edit/editFiles', read]\n---\nWork.",
        "---\nname: users\nmodel:\n  - claude-opus-4.5\n  - gpt-5.4\nreasoning-effort: high\n---",
        "---\ndescription: >-\n  d\nmodel: inherit\ntools: '*'\ndisallowedTools: Edit, Write\n---",
    ]
    return Target(check, seeds, "--- name: tools: model: explore task |- [] ~ * max")


def copilot_transcripts(folder):
    """Whatever precedes the row that names main's model, a spawn is capped by that one."""
    copilot = Copilot(Guard(folder), Path.home())
    copilot.policy('[subagents]\nmax_model = "sonnet"\nmax_effort = "low"\ncheck_reports = true')
    path = write(copilot.home / f".copilot/session-state/{SESSION}/events.jsonl")
    agent = {"agentId": copilot.payload("SubagentStop")["agent_id"]}

    def row(kind, by=MAIN, **data):
        return {"type": kind, "data": data, **(by or {})}

    def check(data):
        path.write_bytes(data)
        answers = [copilot.spawn(), copilot.spawn("task"), copilot.event("SubagentStop")]
        assert not any("after a fault" in answer.notice for answer in answers)
        for model, is_above in ("claude-opus-4.5", True), ("claude-haiku-4.5", False):
            last = row("session.resume", selectedModel=model)
            path.write_bytes(data + b"\n" + json_lines(last).encode())
            assert copilot.spawn().denied == is_above

    rows = [
        row("session.start", selectedModel="claude-sonnet-4.5", reasoningEffort="medium"),
        row("session.model_change", agent, newModel="claude-opus-4.5", reasoningEffort="high"),
        row("session.usage_record", usage={"isByok": True}),
        row("assistant.message", agent, content="", toolRequests=[{"name": "bash"}]),
    ]
    seeds = [json_lines(*rows), json_lines(rows[0])]
    return Target(check, seeds, "\\ud800 \\u0000 session.resume xhigh auto", is_json=True)


TARGETS = [copilot_payloads, copilot_agents, copilot_transcripts]
