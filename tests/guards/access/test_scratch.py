"""What each role may write in the temp folder, and whom `remit run --as` may name."""

import subprocess

import pytest

from tests.guarding import MAIN, write

POLICY = """
[main]
access = "read-only"
[agent.reviewer]
access = "read-only"
[agent.critic]
access = "read-only"
[agent.worker]
access = "worker"
[agent.hermit]
access = "read-only"
write = ["!//tmp/**"]
"""


@pytest.fixture
def temp(guard, tmp_path):
    guard.policy(POLICY)
    guard.environment["TMPDIR"] = str(tmp_path)
    write(tmp_path / "old", "someone's")
    return tmp_path


def carry_out(guard, command, by="reviewer", run=True):
    """One whole call, from the hook's verdict to the results. Returns the output."""
    assert guard.bash(command, by, tool_use_id="call").silent
    script = ["bash", "-c", command if run else ":"]
    output = subprocess.check_output(script, text=True, env=guard.environment).strip()
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "call"}
    guard.event("PostToolBatch", by, tool_calls=[call | {"tool_response": output}])
    return output


@pytest.mark.parametrize("by", ["reviewer", "worker", MAIN])
def test_every_role_makes_temp_files_and_changes_them_later(guard, temp, by):
    carry_out(guard, f"mkdir {temp}/new && echo a > {temp}/new/a && echo b > {temp}/b", by)
    carry_out(guard, f"sed -i s/b/c/ {temp}/b", by)
    assert guard.write(temp / "b", by).silent
    assert guard.bash(f"rm -rf {temp}/c; mkdir {temp}/c; tar xf a.tar -C {temp}/c", by).silent
    assert guard.bash(f"rm -r {temp}/new", by).silent


@pytest.mark.parametrize(
    "command",
    [
        "echo x > {0}/old",
        "rm -rf {0}/*",
        "mv {0}/old {0}/new",
        "tar xf a.tar -C {0}",
        "ln README.md {0}/new",
        "ln -s {0}/old {0}/new && echo x > {0}/new",
        "mkdir {0}/new && tar xf a.tar -C {0}/new && echo x > {0}/new/link",
        "ln -s ~/.ssh/id_rsa {0}/new && cat {0}/new",
        "cp -l README.md {0}/new",
        "find {0} -name old -delete",
        "echo x > ~/new",
    ],
)
def test_a_reader_changes_nothing_that_it_did_not_make(guard, temp, project, command):
    write(project / "README.md")
    assert guard.bash(command.format(temp), "reviewer").denied


def test_a_copy_that_is_changed_and_tested_in_one_call_is_only_unproven(guard, temp):
    change = f"cp -r src {temp}/new && sed -i s/a/b/ {temp}/new/a.py"
    assert "two calls" in guard.bash(change, "reviewer").reason
    reason = guard.bash(f"{change} && pytest {temp}/new", "reviewer").reason
    assert "`pytest" in reason and "two calls" not in reason


def test_another_reader_is_told_where_to_go_and_a_worker_passes(guard, temp):
    carry_out(guard, f"echo a > {temp}/a")
    assert f"a new name directly in {temp}" in guard.bash(f"rm {temp}/a", "critic").reason
    assert guard.write(temp / "a", "worker").silent


def test_a_name_that_someone_else_has_taken_over_is_theirs(guard, temp):
    carry_out(guard, f"echo a > {temp}/removed")
    carry_out(guard, f"echo a > {temp}/refused", run=False)
    (temp / "removed").unlink()
    for name in ("removed", "refused"):
        assert guard.write(write(temp / name), "reviewer").denied


def test_what_mktemp_made_is_the_roles_own(guard, temp):
    others = write(temp / "tmp.0123456789")
    made = carry_out(guard, f"mktemp -d; ls {others}").split()[0]
    assert guard.write(f"{made}/a", "reviewer").silent
    assert guard.write(others, "reviewer").denied


def test_the_policy_can_take_scratch_away(guard, temp):
    assert "/scratchpad" in guard.bash(f"touch {temp}/new", "hermit").reason
    assert "Do not create" in guard.event("SubagentStart", "hermit").context
    assert f"directly in {temp}" in guard.event("SubagentStart", "reviewer").context


def test_an_agent_runs_only_as_itself_and_under_its_own_policy(guard, temp):
    assert guard.bash("remit run --as reviewer -- pytest", "reviewer").silent
    for command in (
        "remit run --as worker -- pytest",
        "remit run --as=main -- pytest",
        "remit run --as reviewer --network -- pytest",
        "remit run --as $(cat who) -- pytest",
        f"cd {temp} && remit run --as reviewer -- pytest",
        f"CLAUDE_CONFIG_DIR={temp} remit run --as reviewer -- pytest",
        f"env CLAUDE_PROJECT_DIR={temp} remit run --as reviewer -- pytest",
        "TMPDIR=/srv remit run --as reviewer -- pytest",
        "remit run --as reviewer -- remit run --as worker -- pytest",
    ):
        assert guard.bash(command, "reviewer").denied, command
