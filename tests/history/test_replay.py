import os
import re
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from remit.cli.app import build
from remit.decide import judge
from remit.guards.context import Context
from remit.history.replay import Replay
from remit.history.selection import select_sessions
from remit.hosts.common import locations
from remit.hosts.detection import detect
from remit.hosts.past import Selection
from remit.hosts.past_detection import detect_past
from remit.policy.presets import preset_text
from tests.guarding import write
from tests.history.past import PastSession, reply, use

pytestmark = pytest.mark.usefixtures("no_sandbox")


def bash(command):
    return use("Bash", command=command)


@pytest.fixture(autouse=True)
def shared_cache(home, tmp_path_factory, monkeypatch):
    """Compiling the program tables for each test would take longer than all the rest."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "replay-cache"))


@pytest.fixture
def policy(project):
    path = project / ".claude/remit.toml"
    path.parent.mkdir()
    path.write_text("version = 1\n")
    return path


def calls():
    past = detect_past(os.environ)
    reader = past.reader(Selection())
    return [call for each in select_sessions(past, Selection()) for call in reader.calls(each)]


def replayed():
    trial = Replay()
    for event, variables in calls():
        trial.add(event, variables)
    return trial


def denied_by_the_files():
    """What the hook's own loader and decision make of the files on disk."""
    denied = []
    for event, variables in calls():
        context = Context.load(detect(dict(variables)))
        assert not context.policy.problems
        denied.append(bool(judge(event, context).denial))
    return denied


def paste(lines):
    """As a person does: a new table goes at the end, and a key under the table that is there."""
    for file, toml in lines.items():
        text = Path(file).read_text() if os.path.exists(file) else ""
        for block in toml.split("\n\n"):
            header, _, keys = block.strip().partition("\n")
            if header not in text:
                text += f"\n{block}\n"
                continue
            before, _, after = text.partition(header + "\n")
            own, gap, rest = after.partition("\n[")
            settings = re.split(r"\n(?=\w)", own)  # a list can take several lines
            kept = [each for each in settings if each.split(" = ")[0] not in tomllib.loads(keys)]
            text = "\n".join([before + header, keys, *kept]) + "\n" + gap + rest
        Path(file).parent.mkdir(exist_ok=True)
        Path(file).write_text(text)


SCRIPT = "export const meta = {name: 'a', description: 'b'}\nawait agent('x', {agentType: 'scout'})"
CASES = [
    ("", bash("npm test -- --watch"), 'allow_commands = ["npm test *"]'),
    ("", bash("cd api && frob check src/a.py | head"), 'allow_commands = ["frob check *"]'),
    ("", bash("python3 tools/gen.py a"), 'allow_commands = ["python3 tools/gen.py *"]'),
    ("", bash("frob --token hunter2"), 'allow_commands = ["frob *"]'),
    ("", bash("git commit -m x"), 'git = "commit"'),
    ("", bash("git stash"), 'allow_commands = ["git stash"]'),
    ("", bash("gh pr create --fill"), 'allow_commands = ["gh pr create *"]'),
    ("", bash("frob > out/a.log"), 'write = ["out/**"]\nallow_commands = ["frob *"]'),
    ("", bash("touch ~/notes.md"), 'write = ["~/notes.md"]'),
    ("", bash("touch /srv/site/a"), 'write = ["//srv/site/**"]'),
    ("", use("Write", file_path="README.md"), 'write = ["/README.md"]'),
    ("", use("Edit", file_path="src/api/v1/a.py"), 'write = ["src/api/**"]'),
    ("", use("Edit", file_path="![id] {a,b}/*.py"), r'write = ["/!\\[id] ?a,b}/**"]'),
    ("", use("Edit", file_path='é"\n\x1b/a'), r'write = ["é\"\U0000000A\U0000001B/**"]'),
    ("", use("Edit", file_path="a\u202e\x9b\tb/c"), r'write = ["a\u202e\u009b\tb/**"]'),
    ("", use("mcp__jira__create_issue"), 'allow_tools = ["mcp__jira__create_issue"]'),
    ("", use("Read", file_path="api/.env"), 'secrets = ["!api/.env"]'),
    ('write = ["docs/**"]', bash("touch src/a"), 'write = ["docs/**", "src/**"]'),
    ('write = ["**", "!*.lock"]', bash("touch a/b.lock"), 'write = ["**", "!*.lock", "a/b.lock"]'),
    ('allow_commands = ["make"]', bash("frob"), 'allow_commands = ["make", "frob *"]'),
    ('remote = "none"', use("WebFetch", url="https://example.com"), 'remote = "read"'),
    ('spawn = ["Plan"]', use("Agent", subagent_type="Explore"), 'spawn = ["Plan", "Explore"]'),
    ('deny_commands = ["ls *", "wc"]', bash("ls"), 'deny_commands = ["wc"]'),
    ('deny_tools = ["Web*"]', use("WebSearch"), "deny_tools = []"),
    ('deny_tools = ["mcp__jira"]', use("mcp__jira__get_issue"), "deny_tools = []"),
    ('max_model = "haiku"', use("Agent", subagent_type="scout"), 'max_model = "opus"'),
    ('default_effort = "required"', use("Workflow", script=SCRIPT), 'default_effort = "medium"'),
    ("spawn = []", use("Workflow", script=SCRIPT), 'spawn = ["*"]'),
    ('default_model = "required"', use("Agent", subagent_type="scout"), 'default_model = "sonnet"'),
]


@pytest.mark.parametrize(("keys", "call", "line"), CASES, ids=[case[2] for case in CASES])
def test_pasting_a_groups_lines_makes_its_calls_pass(project, policy, keys, call, line):
    policy.write_text(f"version = 1\n[agent.scout]\n{keys}\n" if keys else "version = 1\n")
    PastSession(project).agent("a", "scout", reply(call))
    (group,) = replayed().groups
    ((file, toml),) = group.lines.items()
    assert (file, tomllib.loads(toml)) == (str(policy), {"agent": {"scout": tomllib.loads(line)}})
    assert toml.replace("\n", "").isprintable()
    assert denied_by_the_files() == [True]
    paste(group.lines)
    assert denied_by_the_files() == [False]


def test_the_merged_lines_allow_every_group_that_needs_no_care(project, policy):
    safe = ["touch src/a/b", "touch src/c", "git commit -m x"]
    wide = ["npm test", "git push", "npm publish", "kill 1", "cat .env", "touch ~/a", "printenv"]
    narrow = 'access = "worker"\nwrite = ["docs/**"]\ngit = "read"\nunproven = "deny"\n'
    policy.write_text(f"version = 1\n[subagents]\n{narrow}")
    session = PastSession(project)
    for agent_type in ("Explore", 'kit:a."b"]\n[main'):
        session.agent(str(len(agent_type)), agent_type, reply(*map(bash, safe + wide)))
    allowed, lines = replayed().together()
    assert allowed == 2 * len(safe)
    paste(lines)
    assert denied_by_the_files() == ([False] * len(safe) + [True] * len(wide)) * 2
    document = tomllib.loads(policy.read_text())
    assert document["agent"]["Explore"]["write"] == ["docs/**", "src/**"]
    assert "main" not in document


def test_no_line_that_lets_a_reader_write_or_run_code_is_called_safe(project):
    commands = ["touch src/a", "kill 1", "npm publish", "git commit -m x", "node /tmp/a.js"]
    others = [use("mcp__jira__create_issue"), use("Edit", file_path="src/b.py")]
    PastSession(project).agent("a", "Explore", reply(*map(bash, commands), *others))
    trial = replayed()
    assert sum(group.calls for group in trial.groups) == 7
    assert all(group.cautions for group in trial.groups)
    assert trial.together() == (0, {}) and trial.advice.best() == {}


def test_an_access_level_comes_before_any_path(project, policy):
    policy.write_text(preset_text("explore"))
    session = PastSession(project)
    for agent_type in ("general-purpose", "gone", "Explore"):
        edits = [use("Edit", file_path=f"part{number}/a.py") for number in range(len(agent_type))]
        session.agent(agent_type, agent_type, reply(*edits))
    (declared, many), (worker, few) = replayed().advice.best().items()
    assert (declared.command, many) == ("remit init --preset declared --force", 15)
    assert (worker.command, few) == (None, 4)
    assert list(worker.lines.values()) == ['[agent.gone]\naccess = "worker"\n']
    printed = CliRunner().invoke(build(), ["replay"]).output
    assert printed.index("--preset declared") < printed.index("Explore, write")
    assert "general-purpose, write" not in printed
    policy.write_text(preset_text("declared"))
    paste(worker.lines)
    assert denied_by_the_files().count(True) == len("Explore")


def test_a_preset_is_advised_only_where_init_would_replace_the_default_one(project, home):
    def advised(*arguments):
        return "remit init" in CliRunner().invoke(build(), ["replay", *arguments]).output

    edit = reply(use("Edit", file_path="a.py"))
    PastSession(home / "other", "far").agent("a", "general-purpose", edit)
    assert not advised("--all")
    PastSession(project).agent("b", "general-purpose", reply(use("Edit", file_path="a.py")))
    assert advised()
    assert not advised("--policy", str(write(home / "tried.toml", preset_text("explore"))))
    write(home / ".claude/remit.toml", "[subagents]\nmax_calls = 9")
    assert not advised()


def test_a_ceiling_that_is_raised_twice_is_cited_as_written_and_needs_care(project, policy):
    policy.write_text('[subagents]\nmax_model = "sonnet"')
    PastSession(project).main(reply(use("Agent", subagent_type="Plan", model="fable")))
    [group] = replayed().groups
    assert 'max_model = "sonnet" under [subagents]' in group.reason and group.cautions


def test_a_project_that_is_not_there_is_not_taken_for_the_one_around_it(project, policy):
    PastSession(project).main(reply(bash("ls")))
    assert "No sessions of" in CliRunner().invoke(build(), ["replay", "--project", "typo"]).output


def test_a_default_spawn_rule_is_spelt_out_so_that_nothing_is_lost(project, policy):
    spawns = [use("Agent", subagent_type=each) for each in ("Explore", "builder")]
    policy.write_text('version = 1\n[agent.builder]\naccess = "worker"\n')
    PastSession(project).agent("a", "Plan", reply(*spawns))
    assert denied_by_the_files() == [False, True]
    paste(replayed().groups[0].lines)
    assert denied_by_the_files() == [False, False]


def test_a_line_goes_in_the_file_where_it_takes_effect(home, project, policy):
    session = PastSession(project).main(reply(use("Agent", model="opus")))
    session.agent("a", "Plan", reply(bash("touch a")))
    user, local = home / ".claude/remit.toml", project / ".claude/remit.local.toml"
    user.write_text('version = 1\n[subagents]\nmax_model = "sonnet"\n')
    local.write_text('version = 1\n[subagents]\naccess = "read-only"\n')
    lines = {file: toml for group in replayed().groups for file, toml in group.lines.items()}
    assert lines.keys() == {str(user), str(local)}
    paste(lines)
    assert denied_by_the_files() == [False, False]


@pytest.mark.parametrize(
    ("call", "rule"),
    [
        (use("Edit", file_path=".claude/settings.json"), "protected"),
        (bash("touch a; touch .git/config"), "protected"),
        (bash("remit pause"), "forbidden"),
        (bash("ls 'a"), "forbidden"),
        (use("Edit"), "fault"),
    ],
)
def test_what_nothing_can_allow_is_said_to_be_so(project, call, rule):
    PastSession(project).agent("a", "Plan", reply(call))
    (group,) = replayed().groups
    assert (group.rule, group.lines) == (rule, {})
    assert group.obstacle


def test_no_line_is_offered_against_the_managed_policy(home, project, monkeypatch):
    monkeypatch.setattr(locations, "MANAGED_FOLDER", str(home))
    (home / "remit.toml").write_text('version = 1\n[subagents]\ngit = "read"\n')
    PastSession(project).agent("a", "Plan", reply(bash("git push")))
    (group,) = replayed().groups
    assert (group.obstacle, group.lines) == ("the managed policy denies it", {})


def test_groups_are_ranked_and_count_each_call_once(project):
    repeated = reply(bash("frob a"))
    tests = [reply(bash(f"npm test -- {number}")) for number in range(5)]
    PastSession(project, "s1").agent("a", "Plan", repeated, repeated, *tests[:4], reply(bash("ls")))
    PastSession(project, "s2").agent("b", "plan", tests[4])
    trial = replayed()
    found = [
        (each.subject, each.calls, len(each.sessions), len(each.examples)) for each in trial.groups
    ]
    assert found == [("npm test", 5, 2, 3), ("frob a", 1, 1, 1)]
    assert trial.calls == 7


def test_a_call_with_further_causes_does_not_widen_the_lines_of_the_rest(project):
    commands = ("git commit -m a", "git commit -m b", "git commit -m c && git push && frob")
    PastSession(project).agent("a", "Plan", reply(*map(bash, commands)))
    plain, compound = replayed().groups
    assert list(plain.lines.values()) == ['[agent.Plan]\ngit = "commit"\n']
    assert (compound.rule, compound.subject) == ("git", "push + unproven: frob")


def test_each_call_is_judged_with_its_own_folder_entrypoint_and_agent(project, policy):
    policy.write_text(
        'version = 1\n[main]\naccess = "read-only"\nwrite = ["docs/**"]\n'
        '[agent.builder]\naccess = "worker"\n'
    )
    session = PastSession(project).main(
        reply(bash("touch a"), cwd=f"{project}/docs"),
        reply(bash("touch b"), entrypoint="sdk-cli"),
        reply(bash("touch c")),
    )
    teammate = {"taskKind": "in_process_teammate", "spawnedAgentType": "Plan"}
    session.agent("a", "builder", reply(bash("touch d")))
    session.agent("abuilder-0123456789abcdef", "builder", reply(bash("touch e")), **teammate)
    found = [(group.agent, group.examples) for group in replayed().groups]
    assert found == [("main", ["touch c"]), ("Plan", ["touch e"])]


def test_a_teammate_in_tmux_is_judged_as_a_subagent(project):
    PastSession(project).main(reply(bash("touch a"), teamName="session-1", agentName="alice"))
    assert [group.agent for group in replayed().groups] == ["general-purpose"]


def test_work_in_a_worktree_that_is_gone_is_judged_as_in_the_project(project, policy):
    policy.write_text('version = 1\n[subagents]\nwrite = ["src/**"]\n')
    gone = f"{project}/.claude/worktrees/agent-1"
    edits = [use("Edit", file_path=f"{gone}/{name}") for name in ("src/a.py", "docs/a.md")]
    PastSession(project).agent("a", "builder", reply(*edits, bash("touch src/b"), cwd=gone))
    assert [group.subject for group in replayed().groups] == ["docs/**"]


def test_an_old_client_is_not_asked_for_an_effort_it_could_not_send(project, policy):
    policy.write_text('version = 1\n[subagents]\ndefault_effort = "required"\n')
    PastSession(project).main(reply(use("Agent"), version="2.1.173"), reply(use("Agent")))
    assert [group.calls for group in replayed().groups] == [1]
