from tests.guarding import MAIN, write

EDITORS = '[subagents]\naccess = "worker"\n'


def test_an_edit_is_undone_though_the_same_edit_then_failed(copilot, remit):
    copilot.policy(EDITORS)
    file = write(copilot.project / "b.txt", "x")
    copilot.event("SubagentStart")
    copilot.event("PreToolUse", tool="Edit")
    file.write_text("y")
    copilot.event("PostToolUse", tool="Edit")
    copilot.event("PreToolUse", tool="Edit")
    copilot.event("PostToolUseFailure", tool="Edit")
    copilot.event("SubagentStop")
    assert "b.txt" in copilot.event("PostToolUse", MAIN, "Agent").context
    assert remit("undo", copilot.payload("SubagentStop")["agent_id"]).returncode == 0
    assert file.read_text() == "x"


def test_a_command_is_followed_to_its_end_or_in_the_background_to_its_agents(copilot):
    copilot.policy(EDITORS)
    copilot.event("SubagentStart")
    running = {"text_result_for_llm": "<command started in background with shellId: 0>"}
    ended = copilot.payload("PostToolUse", tool="Bash")["tool_result"]
    for name, result in (("late.txt", running), ("users.txt", ended)):
        command = {"command": f"touch {name}"}
        copilot.tool("Bash", command)
        copilot.tool("Bash", command, event="PostToolUse", tool_result=result)
        write(copilot.project / name)
    copilot.event("SubagentStop")
    assert copilot.send(copilot.payloads[-1]).silent  # the client would drop it from this news
    receipt = copilot.event("PreToolUse", MAIN, "Grep").context
    assert "late.txt" in receipt
    assert "users.txt" not in receipt


def test_a_nested_agents_receipt_goes_to_its_parent(copilot):
    nested = copilot.payload("SubagentStart", "task")
    copilot.send(nested)
    identity = {key: nested[key] for key in ("agent_id", "parent_agent_id")}
    assert copilot.tool("Bash", {"command": "rm a"}, "task", **identity).denied
    copilot.event("SubagentStop", "task")
    assert copilot.event("PostToolUse", MAIN, "Bash").silent
    assert "rm a" in copilot.event("PostToolUse", tool="Agent").context


def test_a_proposed_edit_keeps_the_files_line_ends(copilot, remit):
    file = copilot.project / "a.txt"
    file.write_bytes(b"a\r\nb\r\n")
    assert copilot.tool("Edit", {"path": str(file), "old_str": "a\nb", "new_str": "c\nd"}).denied
    copilot.event("SubagentStop")
    assert remit("apply", copilot.payload("SubagentStop")["agent_id"]).returncode == 0
    assert file.read_bytes() == b"c\r\nd\r\n"


def test_the_note_on_a_nested_agent_goes_with_the_old_sessions(copilot, monkeypatch):
    def notes():
        return [*copilot.home.rglob("nested-agent*")]

    copilot.event("SubagentStart", "task")
    copilot.event("SessionStart", MAIN)
    assert notes()
    monkeypatch.setattr("remit.ledger.session.KEPT_DAYS", -1)
    copilot.event("SessionStart", MAIN)
    assert not notes()
