import json
import os
import subprocess

import pytest

from remit.base import folders
from remit.hosts.claude.locations import project_slug
from tests.guarding import MAIN, write

WORKERS = '[subagents]\naccess = "worker"\n'


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"file_path": "a"}),
        ("Edit", {"file_path": "a"}),
        ("NotebookEdit", {"notebook_path": "a.ipynb"}),
        ("PowerShell", {"command": "ls"}),
        ("BrandNewTool", {}),
        ("Bash", {"command": "echo x > a"}),
        ("Monitor", {"command": "touch a"}),
        ("CronCreate", {"durable": True}),
        ("EnterWorktree", {"name": "w"}),
        ("mcp__github__create_issue", {}),
    ],
)
def test_a_read_only_subagent_is_told_to_hand_the_call_over_and_main_is_left_alone(
    guard, tool, given
):
    reason = guard.tool(tool, given).reason
    assert reason.startswith("[remit: local hook] ")
    if tool in ("Write", "Edit", "NotebookEdit", "Bash", "Monitor", "CronCreate"):
        ending = "describe the exact change in your report so that main can apply it."
    else:
        ending = "name the call and its purpose in your report so that main can make it."
    assert reason.endswith(ending)
    assert reason.count(". ") <= 2
    assert guard.tool(tool, given, MAIN).silent


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Read", {"file_path": "a"}),
        ("Grep", {"pattern": ".env"}),
        ("Glob", {"pattern": "**/.env"}),
        ("Bash", {"command": "git log --oneline | head -5 2>/dev/null"}),
        ("Monitor", {"command": "tail -f log"}),
        ("WebFetch", {"url": "https://example.com"}),
        ("CronCreate", {"durable": False}),
        ("SendMessage", {}),
        ("mcp__github__get_issue", {}),
    ],
)
def test_reading_gets_silence(guard, tool, given):
    assert guard.tool(tool, given).silent


def test_a_skills_inline_shell_is_denied_under_its_own_event_name(guard):
    answer = guard.event("PreSkillShellCommand", tool_name="Bash", tool_input={"command": "rm a"})
    assert answer.denied
    assert answer.whole["hookSpecificOutput"]["hookEventName"] == "PreSkillShellCommand"


def test_a_denial_names_the_part_the_rule_and_its_file(guard):
    guard.policy('[agent.scout]\ngit = "read"')
    reason = guard.bash("ls && git commit -m x", "scout").reason
    assert "`git commit -m x`" in reason
    assert 'git = "read" under [agent.scout] in .claude/remit.toml' in reason


def test_an_orchestrating_main_is_told_to_delegate(guard):
    guard.policy('[main]\naccess = "read-only"\nwrite = ["docs/plans/**"]\n' + WORKERS)
    assert "delegate" in guard.write("a", MAIN).reason
    assert "delegate" in guard.bash("sed -i s/a/b/ a", MAIN).reason
    assert guard.write("a", MAIN, agent_type="started-with-the-agent-flag").denied
    assert guard.write("docs/plans/p.md", MAIN).silent
    assert guard.write("a").silent


def test_declared_reads_the_definition(guard):
    guard.policy('[subagents]\naccess = "declared"')
    guard.define("reviewer", "tools: Read, Bash")
    guard.define("builder", "tools: Read, Edit")
    names = ["builder", "general-purpose", "fork", "workflow-subagent"]
    assert all(guard.write("a", name).silent for name in names)
    assert all(guard.write("a", name).denied for name in ["reviewer", "Explore", "Plan", "x", ""])


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("echo x > src/a && mkdir -p src/new && rm -rf src/old", False),
        ("cp README.md src/", False),
        ("cd src && touch a", False),
        ("mkdir -p docs && touch docs/a.md", False),
        ("find . -name '*.md' -delete", True),
        ("find docs -name '*.md' -delete", False),
        ("cp src/a README.md", True),
        ("mv README.md src/", True),
        ("touch src/../a", True),
        ("rm -rf docs", True),
        ("rm -rf src", True),
        ("touch src/generated/a", True),
        ('rm "$(cat list)"', True),
        ("make > out", True),
        ("make", False),
    ],
)
def test_write_paths_hold_in_the_shell(guard, project, command, denied):
    guard.policy(WORKERS + 'write = ["src/**", "!src/generated", "docs/**/*.md"]')
    for name in ("src/a", "docs/a.md", "docs/a.png", "README.md"):
        write(project / name)
    assert guard.bash(command).denied is denied


def test_an_exception_for_a_name_stops_only_trees_that_hold_one(guard, project):
    guard.policy(WORKERS + 'write = ["**", "!*.lock"]')
    write(project / "build/a.o")
    write(project / "web/deep/yarn.lock")
    assert guard.bash("rm -rf build").silent
    assert guard.bash("rm -rf web").denied


def test_a_link_does_not_lead_out_of_the_write_paths(guard, project):
    guard.policy(WORKERS + 'write = ["src/**"]')
    (project / "src").mkdir()
    (project / "src/link").symlink_to("../README.md")
    assert guard.write("src/link").denied
    assert guard.bash("rm src/link").silent


def test_write_paths_apply_within_each_worktree(guard, project, tmp_path):
    guard.policy(WORKERS + 'write = ["src/**"]')
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "first"], check=True)
    for top in (project / ".claude/worktrees/w", tmp_path / "apart"):
        subprocess.run([*git, "worktree", "add", "-q", "--detach", top], check=True)
        assert guard.write(top / "src/a").silent
        assert guard.write(top / "README.md").denied


@pytest.mark.parametrize(
    "path",
    [
        ".claude/remit.toml", ".claude/remit.local.toml", ".claude/settings.json",
        ".claude/settings.local.json", ".claude/agents/deep/x.md", "sub/.claude/agents/x.md",
        ".git/config", ".git/hooks/pre-commit", ".git/modules/m/config", ".Claude/Settings.JSON",
        ".GIT/HOOKS/x", "src/../.git/config", "~/.claude/settings.json", "~/.claude/remit.toml",
        "~/.claude.json", "~/.gitconfig", "~/.cache/remit/x", "~/.local/state/remit/x",
        folders.PACKAGE + "/hook.py", " .git/config ",
    ],
)  # fmt: skip
def test_no_restricted_role_changes_a_protected_file(guard, path):
    guard.policy(WORKERS + 'write = ["//**"]\nallow_tools = ["*"]')
    assert "no restricted role" in guard.write(path).reason


def test_protected_files_are_safe_from_trees_and_links_but_ordinary_cleaning_passes(guard, project):
    guard.policy(WORKERS + 'allow_commands = ["rm *"]')
    (project / ".claude/settings.json").symlink_to(write(project / "shared.json", "{}"))
    (project / "innocent").symlink_to(".git/config")
    for command in ("rm -rf .claude", "rm -rf .", "rm -rf .git", "echo > innocent"):
        assert guard.bash(command).denied, command
    assert guard.write("shared.json").denied
    assert guard.bash("find . -name '*.toml' -delete").denied
    assert guard.bash("find . -name '*.pyc' -delete").silent
    assert guard.write(".github/config").silent
    assert guard.write(".claude/skills/s/SKILL.md").silent


def test_a_hosts_folder_is_judged_by_what_it_holds_and_what_is_put_there(guard, project):
    guard.policy(WORKERS + 'git = "full"')
    for path in (".github/workflows/a", "plain/workflows/a", "armed/Hooks/a", "b/.github/hooks/a"):
        write(project / path)
    (project / "link").symlink_to("plain")
    for command in (
        "rm -rf .github", "git rm -r .github", "mv .github old", "chmod -R u+w .github",
        "find .github -name '*.bak' -delete", "mkdir -p .github && cp -r plain/. .github",
        "cp -r plain c/.github", "mv plain c/.github",
    ):  # fmt: skip
        assert guard.bash(command).silent, command
    for command in (
        "rm -rf b/.github", "mv b/.github old", "cp -r armed/. .github", "mv armed c/.github",
        "mv link c/.github", "cp -r absent/. .github", "cp -r plain/. $MORE .github",
        "cp -r armed/. plain; cp -r plain/. .github", "make; cp -r plain/. .github",
        "tar xf a.tar -C .github",
    ):  # fmt: skip
        assert guard.bash(command).denied, command


def test_a_copy_that_merges_is_judged_by_the_entries_that_it_brings(guard, project):
    guard.policy(WORKERS)
    for path in (".github/hooks/a", "plain/.github/workflows/a", "armed/.github/agents/a"):
        write(project / path)
    write(project / "repo/.git/refs/heads/main")
    write(project / "hooks/b")
    for command in ("cp -a plain/. .", "rsync -a plain/ .", "rsync -a plain/.github/ .github"):
        assert guard.bash(command).silent, command
    for command in (
        "cp -a armed/. .", "cp -a repo/. .", "rsync -a armed/.github/ .github/",
        "rsync -a --delete plain/.github/ .github", "rsync -a hooks new/.github",
        "rsync -a host:a/ new/.github", "rsync -aR hooks/ new/.github",
        "cp -r repo/.git/. .git/", "tar xf a.tar -C .git",
    ):  # fmt: skip
        assert guard.bash(command).denied, command
    assert "in the temp folder" in guard.bash("tar xf a.tar -C .github").reason


def test_git_may_restore_a_hosts_folder_in_which_it_tracks_nothing_protected(guard, project):
    guard.policy(WORKERS + 'git = "full"')
    write(project / ".github/workflows/a")
    write(project / "b/.github/hooks/a")
    history = "git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a"
    subprocess.run(["sh", "-ec", f"{history}; git rm -qr b"], cwd=project, check=True)
    for command in ("git restore .github", "git checkout HEAD -- .github/"):
        assert guard.bash(command).silent, command
    for command in (
        "git checkout HEAD -- b/.github", "git restore -s other .github",
        "git reset other -- .github && git restore .github",
    ):  # fmt: skip
        assert guard.bash(command).denied, command


def test_no_restricted_role_plants_a_mod_but_a_worker_may_write_skills(guard, project):
    guard.policy(WORKERS + 'write = ["//**"]')
    write(project / ".claude/skills/plugin/.claude-plugin/plugin.json", "{}")
    write(project / ".claude/skills/plain/SKILL.md")
    (project / ".claude/skills/linked").symlink_to(write(project / "shared/SKILL.md").parent)
    for path in (
        ".claude/skills/new/hooks/mod.js", ".claude/Skills/.new/.claude-plugin/plugin.json",
        "app/.claude/skills/new/hooks/hooks.json", ".claude/skills/plugin/lib/imported.js",
        "shared/hooks/mod.js", "~/.claude/skills/new/hooks/a", "~/.claude/dev-mods/id/new/a",
    ):  # fmt: skip
        assert guard.bash(f"echo > {path}").denied, path
    for command in (
        "mv staged .claude/skills/new", "cp -r staged .claude/skills", "ln -s ../a app/.claude",
        "ln -s ../../staged .claude/skills/new", "tar xf a.tar -C .claude/skills/plain",
        "rm -r .claude/skills/plugin",
    ):  # fmt: skip
        assert guard.bash(command).denied, command
    for command in (
        "mkdir -p .claude/skills/new/scripts", "echo > .claude/skills/README.md",
        "mv a.md .claude/skills/plain/", "rm -r .claude/skills/plain", "echo > shared/SKILL.md",
    ):  # fmt: skip
        assert guard.bash(command).silent, command
    assert guard.write(".claude/skills/README.md").silent


def test_nor_through_a_skills_folder_that_is_a_link(guard, project):
    guard.policy(WORKERS)
    (project / ".claude/skills").symlink_to(write(project / "all/old/SKILL.md").parent.parent)
    assert guard.write("all/new/hooks/mod.js").denied
    assert guard.bash("mv staged all/new").denied
    assert guard.write("all/new/SKILL.md").silent


def test_every_role_may_write_the_hosts_scratchpad_plans_and_memory(guard, project, home):
    write(project / ".claude/settings.json", json.dumps({"plansDirectory": "plans"}))
    slug = project_slug(str(project))
    for path in (
        home / ".claude/plans/p.md",
        home / f".claude/projects/{slug}/memory/MEMORY.md",
        home / ".claude/agent-memory/general-purpose/m.md",
        f"/tmp/claude-{os.getuid()}/{slug}/session/scratchpad/a",
        ".claude/agent-memory-local/general-purpose/m.md",
        "plans/p.md",
    ):
        assert guard.write(path).silent, path
    assert guard.write("/srv/pad/a", scratchpad_dir="/srv/pad").silent
    for path in ("plans/run.sh", ".claude/agent-memory/other/m.md", home / ".claude/plans/../x"):
        assert guard.write(path).denied, path


def test_memory_may_be_written_wherever_a_variable_moves_it(guard, project, home):
    guard.environment["CLAUDE_CODE_PROJECT_DIR_NAME"] = "../../src"  # the client ignores this
    assert guard.write(home / "src/memory/m.md").denied
    guard.environment["CLAUDE_CODE_PROJECT_DIR_NAME"] = "my_work"
    assert guard.write(home / ".claude/projects/my_work/memory/m.md").silent
    guard.environment["CLAUDE_CODE_REMOTE_MEMORY_DIR"] = "/srv/all"
    assert guard.write("/srv/all/projects/my_work/memory/m.md").silent
    guard.environment["CLAUDE_COWORK_MEMORY_PATH_OVERRIDE"] = str(project)
    assert guard.write("m.md").silent and guard.write("m.py").denied


def test_a_worker_may_write_the_temp_folder_outside_the_project_and_home(guard, project, home):
    assert guard.write(write(project.parent / "someones-note")).denied
    guard.policy(WORKERS + 'write = ["src/**"]')
    assert guard.write("/tmp/note").silent
    assert all(guard.write(path).denied for path in (project / "a", home / ".bashrc", "/srv/a"))
    assert guard.bash(f"rm -rf {project.parent}").denied


def test_spawn_defaults_to_no_higher_access(guard):
    guard.policy('[agent.builder]\naccess = "worker"\n[agent.boss]\naccess = "full"')
    assert guard.spawn("builder", by="Explore").denied
    assert guard.spawn("Plan", by="Explore").silent
    assert guard.spawn("builder", by="builder").silent
    assert guard.spawn("BOSS", by="builder").denied


def test_spawn_lists_types_however_they_are_spelt(guard):
    guard.policy('[main]\nspawn = ["explore", "team:*"]')
    assert guard.spawn("Explore").silent
    assert guard.spawn("team:coder").silent
    assert guard.spawn("General Purpose").denied
    assert guard.tool("Task", {"prompt": "no type means general-purpose"}, MAIN).denied


def test_deny_tools_wins_except_over_the_tools_that_agents_report_through(guard):
    guard.policy('[subagents]\nallow_tools = ["mcp__db__*"]\ndeny_tools = ["*drop*"]')
    assert guard.tool("mcp__db__insert", {}).silent
    assert guard.tool("mcp__db__drop_table", {}).denied
    guard.policy('[subagents]\ndeny_tools = ["*"]')
    assert guard.read("a").denied
    for tool in ("ToolSearch", "StructuredOutput", "SubagentHandback"):
        assert guard.tool(tool, {}).silent


def test_remote_none_stops_the_web_and_mcp(guard):
    guard.policy('[subagents]\nremote = "none"')
    assert guard.tool("WebSearch", {"query": "q"}).denied
    assert guard.tool("mcp__github__get_issue", {}).denied
    assert guard.bash("curl https://example.com").denied


def test_a_teammates_name_never_selects_its_role(guard):
    guard.policy('[agent.builder]\naccess = "worker"')
    named_builder = {"by": "builder", "agent_id": "abuilder-69b5f87fb7771364"}
    assert guard.write("a", **named_builder).denied
    guard.spawn("Explore", {"name": "builder"})
    assert guard.write("a", **named_builder).denied
    guard.spawn("builder", {"name": "alice"})
    assert guard.write("a", by="alice", agent_id="aalice-69b5f87fb7771364").silent


def test_an_old_clients_teammate_is_told_by_its_name_alone(guard):
    guard.policy('[agent.builder]\naccess = "worker"')
    guard.environment["AI_AGENT"] = "claude-code_2-1-173_harness"
    guard.environment["CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS"] = "1"
    assert guard.write("a", "builder").silent
    guard.spawn("Explore", {"name": "builder"})
    assert guard.write("a", "builder").denied


def test_gits_own_data_answers_to_the_git_level(guard):
    guard.policy(WORKERS)
    for command in ("rm -rf .git/objects", "echo x > .git/HEAD", "rm .git/index"):
        assert "Rule: access" in guard.bash(command).reason
    assert guard.bash("rm .git/index.lock; echo x >> .git/info/exclude").silent
    guard.policy(WORKERS + 'git = "full"')
    assert guard.bash("echo x > .git/HEAD").silent


def test_an_archive_is_not_unpacked_over_an_exception(guard):
    guard.policy(WORKERS + 'write = ["src/**", "!src/gen"]')
    assert guard.bash("tar xf a.tar -C src").denied
    assert guard.bash("tar xf a.tar -C src/vendor").silent


def test_nobody_is_told_to_hand_over_what_the_other_may_not_do_either(guard):
    guard.policy('[main]\naccess = "read-only"\ngit = "push"\n' + WORKERS)
    assert "ask the user" in guard.bash("git rebase main", MAIN).reason
    assert "the user can make it" in guard.bash("git rebase main").reason
    assert "main can make it" in guard.bash("git push").reason
    assert "delegate" in guard.bash("npm install", MAIN).reason


def test_an_agent_is_told_that_an_orchestrator_can_delegate_or_ask(guard):
    guard.policy('[main]\naccess = "read-only"\nask = ["git"]\n[subagents]\naccess = "declared"')
    reason = guard.bash("touch a.py", "Explore").reason
    assert reason.endswith("so that main can have another agent apply it.")
    assert "which gives this agent read-only access" in reason
    assert guard.bash("git rebase main", "Explore").reason.endswith("if the user agrees.")


def test_a_runners_subcommand_is_not_blamed_for_what_it_runs(guard):
    guard.policy('[subagents]\nunproven = "deny"')
    assert "] `uv run pytest` runs code" in guard.bash("ls && uv run pytest").reason
    assert "] `frob` in `frob x` runs code" in guard.bash("frob x").reason


def test_a_read_only_agent_is_not_offered_a_milder_write(guard):
    assert "in your report" in guard.bash("git add -A").reason
    assert "directly in /tmp" in guard.bash("git diff > /var/tmp/a.diff").reason
    assert "use a pipe" not in guard.bash("git diff > a.diff").reason


def test_a_tool_list_takes_the_hosts_whole_server_form_and_any_letter_case(guard):
    guard.policy('[subagents]\ndeny_tools = ["mcp__github", "webfetch"]')
    assert guard.tool("mcp__github__get_issue", {}).denied
    assert guard.tool("WebFetch", {}).denied
    assert guard.tool("mcp__githubby__get_issue", {}).silent
