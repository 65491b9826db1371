"""`remote = "local"`, `destructive`, and source that is changed through a forge."""

import pytest

from remit.guards.access.rule import find_objection
from remit.model.events import ToolCall
from remit.policy.loading import load_policy
from remit.shell import analyse
from tests.guarding import MAIN, write

POST = "curl -d a=1 localhost:3000"
WORKER = '[subagents]\naccess = "worker"\n'


@pytest.mark.parametrize(
    ("policy", "denied"),
    [
        (WORKER, False),
        (WORKER + 'unproven = "sandbox"', True),
        (WORKER + 'remote = "read"', True),
        ("", True),
        ('[subagents]\nremote = "local"', False),
    ],
)
def test_a_worker_that_may_run_any_script_may_change_a_local_service(guard, policy, denied):
    guard.policy(policy)
    assert guard.bash(POST).denied == denied
    assert guard.bash("curl -d a=1 example.com").denied


def test_destroying_is_allowed_until_the_policy_denies_it(guard):
    guard.policy(WORKER)
    assert not guard.bash("pkill node").denied
    guard.policy(WORKER + 'destructive = "deny"\n[agent.general-purpose]\naccess = "full"')
    reason = guard.bash("pkill node").reason
    assert "kills processes by name" in reason
    assert 'destructive = "deny" under [subagents]' in reason
    assert guard.bash("remit run --network -- dropdb app").denied
    assert "never by name" in guard.event("SubagentStart").context


def test_allow_commands_waives_the_one_command_that_it_names(guard):
    guard.policy(WORKER + 'destructive = "deny"\nallow_commands = ["supabase db reset"]')
    assert not guard.bash("npx supabase@2 db reset").denied
    assert guard.bash("npx supabase@2 db reset --linked").denied


def test_a_browser_is_driven_only_while_it_shows_a_local_page(guard):
    def use(tool, by="general-purpose", **given):
        return not guard.tool(f"mcp__playwright__browser_{tool}", given, by).denied

    guard.policy(WORKER)
    assert use("navigate", url="http://localhost:3000")
    assert use("navigate_back")
    assert use("click")
    assert use("navigate", MAIN, url="https://example.com")
    assert use("snapshot")
    assert not use("click")
    assert use("navigate", url="http://localhost:3000")
    assert use("click")
    assert use("navigate_back")
    assert not use("click")


def test_a_commit_through_a_forge_keeps_to_the_roles_paths_from_any_folder(guard):
    put = "cd /tmp && gh api -X PUT repos/a/b/contents/"
    guard.policy('[subagents]\nremote = "write"\nwrite = ["docs/**"]')
    assert not guard.bash(put + "docs/a.md").denied
    assert "`src/a.py` through the forge" in guard.bash(put + "src/a.py").reason
    assert guard.bash("gh api repos/a/b/git/trees -f a=b").denied
    guard.policy(WORKER + 'remote = "write"')
    assert not guard.bash("gh api repos/a/b/git/trees -f a=b").denied


def test_a_managed_policy_binds_both_keys(tmp_path):
    own = write(tmp_path / "own", WORKER + 'destructive = "allow"\nallow_commands = ["pkill *"]')
    managed = write(tmp_path / "managed", '[subagents]\nremote = "read"\ndestructive = "deny"')
    role = load_policy([str(own)], str(managed)).agent_role("any", bool)
    for command, rule in ((POST, "remote"), ("pkill node", "destructive")):
        objection = find_objection(
            role, ToolCall(tool="Bash"), analyse(command, "/project", {}), None
        )
        assert (objection.rule, objection.role) == (rule, role.bound)
