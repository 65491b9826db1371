"""Turns and checks that the tests of the guard share."""

import time

from remit.probe import call

DENIAL = "[remit: local hook]"
NESTING = '[subagents]\naccess = "read-only"\n'  # the default preset lets no subagent spawn


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def wait_for_row(workspace, text, transcripts):
    """A scripted model answers long before the client has written its transcript."""
    pattern = f"projects/*/{transcripts}.jsonl"
    files = workspace.config.glob
    wait_until(lambda: any(text.encode() in one.read_bytes() for one in files(pattern)))


def write(workspace, name):
    return call("Write", file_path=str(workspace.project / name), content="text\n")


def denied(result, script="main"):
    """For each of a script's calls, whether Remit denied it."""
    return [one.is_error and DENIAL in one.text for one in result.outcomes(script)]


def made(workspace):
    """The files in the project that are new or changed, outside `.claude`."""
    status = workspace.command("git", "status", "--porcelain", "-uall", "--", ":!.claude")
    return {line[3:] for line in status.stdout.splitlines()}


def define(workspace, name, front_matter=""):
    text = f"---\nname: {name}\ndescription: For a test.\n{front_matter}\n---\nDo the task.\n"
    workspace.write(f".claude/agents/{name}.md", text)
