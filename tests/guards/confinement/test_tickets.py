"""A command that should be confined never runs bare, and no other is confined."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from remit.cli import confined
from remit.guards.confinement import gate, ticketing
from remit.ledger import log, tickets
from remit.ledger.session import Session
from tests.guarding import MAIN, write
from tests.guards.confinement.shells import Client
from tests.sandbox.machine import require_overlays

pytestmark = pytest.mark.sandbox
MESS = "sh mess.sh"


@pytest.fixture
def client(guard, home, tmp_path_factory, monkeypatch):
    require_overlays()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "ticket-cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "it's é $HOME"))
    monkeypatch.setattr(confined, "WAIT_SECONDS", 0)
    write(guard.project / "mess.sh", 'touch junk; printf "%s" "$1"; exit ${CODE:-0}')
    client = Client(guard, home)
    client.start()
    return client


def has_junk(client):
    return (client.guard.project / "junk").exists()


def is_ticketless_refused():
    return confined.wait(Session("session")) == tickets.REFUSED


def has_gate():
    gate = Path(tickets.gate_path(Session("session")))
    return gate.exists() and bool(gate.read_text())


@pytest.mark.parametrize("program", ["bash", "zsh"])
def test_awkward_text_finds_its_ticket_even_when_it_quotes_a_bare_one(client, program):
    client.program = shutil.which(program) or pytest.skip(f"{program} is not installed")
    bare = client.call("echo 'bare' *.sh", MAIN)
    text = f"é\\ [a-z]* '' ;; esac !\n\x01 && eval 'x' {client.script(bare.command)[-90:]}"
    call = client.call(f"{MESS} \"$(cat <<'END'\n{text}\nEND\n)\"")
    assert call.answer.silent
    assert bare.run().done.stdout == "bare mess.sh\n"
    assert "discarded: junk" in call.finish().context
    assert client.record.read_text() == f"{client.guard.project}\n"
    assert (call.done.stdout, call.done.stderr) == (text, "")
    assert not has_junk(client)
    assert bare.end().silent
    assert not has_gate()
    assert json.loads(Path(log.folder(), log.CURRENT).read_text())["verdict"] == "confine"


@pytest.mark.parametrize("order", [(MAIN, "scout"), ("scout", MAIN)])
def test_of_two_roles_with_one_text_the_second_gets_a_comment(client, order):
    calls = {by: client.call(MESS, by) for by in order}
    first, second = calls.values()
    assert first.answer.silent
    assert second.command.startswith("# remit: ")
    assert second.command.partition("\n")[2] == MESS
    again = second.tell("PreToolUse", tool_input={"command": MESS})  # by a second registration
    assert again.updated == second.answer.updated
    calls["scout"].run()
    assert not has_junk(client)
    calls[MAIN].run()
    assert has_junk(client)


def test_equal_tickets_are_interchangeable_and_one_may_be_refused(client):
    refused, background, plain = (client.call(MESS, agent_id=name) for name in "abc")
    assert refused.answer.silent and background.answer.silent and plain.answer.silent
    told = background.end(backgroundTaskId="b1").context  # before its shell has started
    assert "may not reach a server" in told
    plain.run()
    batch = [{"tool_name": "Bash", "tool_use_id": refused.fields["tool_use_id"]}]
    assert refused.tell("PostToolBatch", tool_calls=batch).silent
    assert "discarded: junk" in plain.end().context
    assert is_ticketless_refused()
    background.run()
    assert not has_junk(client)
    assert "discarded: junk" in client.guard.read("a", agent_id="b").context
    assert not has_gate()


def test_a_command_that_was_changed_on_its_way_is_refused_and_the_session_falls_back(client):
    call = client.call(MESS)
    done = client.shell(f"{MESS} changed")
    assert (done.returncode, has_junk(client)) == (tickets.REFUSED, False)
    assert "it has no ticket" in done.stderr
    assert "did not find its ticket" in call.end(done.returncode).context
    assert "remit run --" in client.call(MESS).answer.reason


def test_the_users_own_command_runs_once_the_confined_one_has_started(client):
    client.call(MESS).run()
    assert client.shell("echo mine").stdout == "mine\n"


def test_main_still_works_if_remit_is_removed_while_a_ticket_is_open(client, monkeypatch):
    monkeypatch.setattr("sys.executable", "/nowhere/python")
    assert client.call(MESS).run().done.returncode != 0
    assert has_gate() and not has_junk(client)
    assert client.shell("echo mine").stdout == "mine\n"


def test_a_ticket_ends_with_a_call_that_the_user_stopped(client, home):
    transcript = write(home / "session.jsonl")
    call = client.call(MESS, transcript_path=str(transcript))
    client.guard.event("UserPromptSubmit", MAIN, prompt="It may still wait for permission")
    assert is_ticketless_refused()
    result = {"type": "tool_result", "tool_use_id": call.fields["tool_use_id"], "is_error": True}
    row = json.dumps({"message": {"content": [result]}})
    write(home / "session/subagents/workflows/run/agent-a0123456789abcdef.jsonl", row)
    assert not is_ticketless_refused()
    client.guard.event("UserPromptSubmit", MAIN, prompt="Go on")
    assert not has_gate()


@pytest.mark.parametrize("response", [{}, {"backgroundTaskId": "b1"}])
def test_the_user_and_the_parent_hear_of_a_command_that_ran_bare(client, monkeypatch, response):
    monkeypatch.setattr(ticketing, "START_SECONDS", -1)
    assert "outside the sandbox" in client.call(MESS).end(**response).context
    heard = client.guard.read("a", MAIN)
    assert "`sh mess.sh` seems to have run outside the sandbox" in heard.notice
    assert "outside the sandbox" in heard.context
    assert client.guard.read("a", MAIN).silent
    assert client.call(MESS).answer.denied
    assert "remit run --" in client.guard.event("SubagentStart").context


def test_a_failure_is_explained_and_so_once_is_one_that_a_pipe_may_hide(client):
    client.guard.policy('version = 1\n[subagents]\nsecrets = ["*.key"]\n')
    write(client.guard.project / "a.key")
    assert client.call("sh -c ./absent 2>/dev/null; true").finish().context.count("no regression")
    assert client.call("sh -c ./absent 2>/dev/null; true").finish().silent
    told = client.call(f"CODE=1 {MESS}").finish().context
    for words in ('remote = "local"', 'secrets = ["!a.key"]', "[agent.general-purpose]"):
        assert words in told


def test_the_agent_hears_that_its_server_has_ended_and_that_unix_sockets_are_closed(client):
    client.guard.policy('version = 1\n[subagents]\nremote = "local"\n')
    told = client.call(f"sleep 60 & CODE=1 {MESS}").finish().context
    assert "background jobs ended with it" in told and "connect by TCP" in told


def test_an_untested_client_is_trusted_once_a_shell_has_found_its_ticket(client):
    client.guard.environment["AI_AGENT"] = "claude-code_9-9-9_harness"
    client.call("ls").end()
    assert client.call(MESS).answer.denied
    client.call("ls").finish()
    assert client.call(MESS).answer.silent


def hook_settings(command, matcher="Bash"):
    return {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": [{"command": command}]}]}}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda client: client.env_file.write_text("export A=1\n"),
        lambda client: client.guard.environment.update(REMIT_HOOK_ENTRY=""),
        lambda client: client.guard.environment.update(CLAUDE_CODE_SHELL_PREFIX="wrap"),
        lambda client: write(
            client.guard.project / ".claude/settings.json",
            json.dumps(hook_settings(str(write(client.record, "print(updatedInput)")))),
        ),
        lambda client: write(
            client.guard.project / ".claude/settings.json", '{"sandbox": {"enabled": true}}'
        ),
    ],
)
def test_without_a_precondition_the_denial_and_its_line_remain(client, spoil):
    assert "remit run" not in client.guard.event("SubagentStart").context
    spoil(client)
    assert client.call(MESS).answer.reason.endswith(f"run -- {MESS}")
    assert "remit run" in client.guard.event("SubagentStart").context


@pytest.mark.parametrize(("module", "name"), [(gate, "publish"), (ticketing, "limits_for")])
def test_a_fault_leaves_the_denial_standing(client, monkeypatch, module, name):
    monkeypatch.setattr(module, name, None)
    assert client.call(MESS).answer.denied
    assert not client.call(MESS, MAIN).answer.denied


def test_a_damaged_book_lets_no_waiting_command_run_bare(client):
    call = client.call(MESS)
    write(Path(Session("session").folder, "tickets.json"), "{")
    client.call("ls", MAIN)
    assert call.run().done.returncode == tickets.REFUSED
    assert not has_junk(client)
    client.guard.event("UserPromptSubmit", MAIN, prompt="Go on")
    assert not has_gate()


def test_audit_mode_confines_nothing(client):
    client.guard.policy('version = 1\nmode = "audit"\n')
    assert client.call(MESS).finish().silent
    assert has_junk(client)


def test_the_line_is_written_once_and_after_what_others_wrote(client):
    line = client.env_file.read_text()
    client.env_file.write_text("export A=1")
    client.start()
    client.start()
    assert client.env_file.read_text() == "export A=1\n" + line


def test_a_command_of_one_word_finds_its_ticket(client):
    (client.guard.project / "mess.sh").chmod(0o755)
    call, bare = client.call("./mess.sh"), client.call("ls", MAIN)
    assert "mess.sh" in bare.run().done.stdout
    assert "discarded: junk" in call.finish().context


def test_a_shell_that_saw_the_gate_just_before_the_last_ticket_closed_goes_on(client):
    client.call(MESS).finish()
    script = "test() { true; }; " + client.script("echo ran")
    assert subprocess.run(["bash", "-c", script], capture_output=True).stdout == b"ran\n"


def test_the_agent_hears_that_a_killed_run_may_have_kept_nothing(client):
    call, session = client.call(MESS), Session("session")
    [ticket] = tickets.book(session).read().tickets
    with tickets.Runs(session, ticket.pool).start():
        pass
    assert "may not have been kept" in call.end(137).context


def test_no_line_is_suggested_that_opens_a_secret_outside_the_project(client, home):
    write(home / ".ssh/id_rsa", "key")
    told = client.call(f"CODE=1 {MESS}").finish().context
    assert "hidden: ~/.ssh" in told
    assert 'secrets = ["!PATH"]' in told


def test_an_agent_that_ends_before_its_shell_starts_leaves_anothers_run_alone(client):
    client.call(MESS, agent_id="stopped")
    call = client.call(MESS, agent_id="other").run()
    client.guard.event("SubagentStop", agent_id="stopped")
    assert "discarded: junk" in call.end().context


@pytest.mark.parametrize("response", [{"code": 143}, {"backgroundTaskId": "b1"}])
def test_a_command_that_is_stopped_while_remit_starts_raises_no_alarm(
    client, monkeypatch, response
):
    monkeypatch.setattr(ticketing, "START_SECONDS", -1)
    monkeypatch.setattr(gate, "_START", "import os; os.kill(os.getpid(), 15)")
    assert "stopped while it started" in client.call(MESS).run().end(**response).context
    assert not has_junk(client)
    assert client.call(MESS).answer.silent


def test_a_readers_copy_of_a_folder_has_its_secret_empty(client, tmp_path):
    client.guard.policy('version = 1\n[subagents]\nsecrets = ["config/live.yml"]\n')
    for name in ("live.yml", "test.yml"):
        write(client.guard.project / "config" / name, "text")
    client.guard.environment["TMPDIR"] = str(tmp_path)
    client.call(f"cp -r config {tmp_path}/copy").finish()
    copies = {file.name: file.read_text() for file in (tmp_path / "copy").iterdir()}
    assert copies == {"live.yml": "", "test.yml": "text"}


def test_a_worker_that_goes_into_a_nested_worktree_keeps_its_paths_there(client):
    worker = 'access = "worker"\nwrite = ["src/**"]\nunproven = "sandbox"\nsecrets = ["*.key"]'
    client.guard.policy(f"version = 1\n[subagents]\n{worker}\n")
    write(client.guard.project / "src/test.key", "tracked")
    commit = "git -c user.name=T -c user.email=t@example.com commit -qm first"
    subprocess.run(f"git add . && {commit} && git worktree add -q inner", shell=True, check=True)
    call = client.call(f"cd inner && {MESS} && sh copy.sh")
    write(client.guard.project / "inner/copy.sh", "cp src/test.key src/copy")
    assert "discarded: inner/junk." in call.finish().context
    assert (client.guard.project / "inner/src/copy").read_text() == "tracked"
