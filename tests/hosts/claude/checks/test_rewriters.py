import pytest


def add_other_hook(patient, matcher, script):
    patient.write("my hooks/other.sh", f"#!/bin/sh\ntouch {patient.project}/ran\n{script}")
    handler = {"type": "command", "command": 'sh "${CLAUDE_PROJECT_DIR}/my hooks/other.sh"'}
    hooks = {"PreToolUse": [{"matcher": matcher, "hooks": [handler]}]}
    patient.write(".claude/settings.json", {"hooks": hooks})


@pytest.mark.parametrize(
    ("matcher", "words"),
    [("Task", "spawns"), ("*", "spawns"), ("Work.*", "spawns"), ("Read|Bash", "commands")],
)
def test_a_hook_that_rewrites_the_same_calls_is_named_but_never_run(patient, matcher, words):
    add_other_hook(patient, matcher, "jq '{hookSpecificOutput: {updatedInput: .tool_input}}'")
    finding = patient.finding("other hooks")
    assert f'other.sh"` in .claude/settings.json may rewrite {words}' in finding
    assert not (patient.project / "ran").exists()


@pytest.mark.parametrize(("matcher", "script"), [("*", "cat >> log"), ("WebFetch", "updatedInput")])
def test_other_hooks_are_left_in_peace(patient, matcher, script):
    add_other_hook(patient, matcher, script)
    assert patient.passes("other hooks")


def test_a_hook_that_rewrites_a_call_as_it_approves_it_is_named(patient):
    handlers = [{"hooks": [{"type": "command", "command": "echo updatedInput"}]}]
    patient.write(".claude/settings.json", {"hooks": {"PermissionRequest": handlers}})
    assert "may rewrite" in patient.finding("other hooks")
