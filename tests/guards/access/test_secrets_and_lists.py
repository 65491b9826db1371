import pytest

from tests.guarding import MAIN, write


@pytest.fixture(autouse=True)
def files(project, home):
    for name in (".env", ".env.example", "app/.env.local", "README.md"):
        write(project / name)
    write(home / ".ssh/id_ed25519")
    (project / "innocent").symlink_to(".env")


@pytest.mark.parametrize(
    "path", [".env", "app/.env.local", ".ENV", "innocent", "~/.ssh/id_ed25519"]
)
def test_a_secret_cannot_be_read_by_any_route(guard, path):
    assert guard.read(path).denied
    assert guard.tool("Grep", {"pattern": "x", "path": path}).denied
    assert guard.bash(f"cat {path}").denied
    assert guard.bash(f"wc -l < {path}").denied
    assert guard.read(path, MAIN).silent


@pytest.mark.parametrize("command", ["cat .e*", "cat app/.env.*", "cd app; head .env.local", "env"])
def test_globs_folders_and_the_environment_give_no_secret_away(guard, command):
    assert "secrets" in guard.bash(command).reason


@pytest.mark.parametrize("glob", [".env*", "*.env", "**/.env", "*.{py,key}"])
def test_greps_glob_cannot_single_a_secret_out(guard, glob):
    assert guard.tool("Grep", {"pattern": "x", "glob": glob}).denied


@pytest.mark.parametrize(
    "command", ["cat .env.example", "grep -n .env README.md", "ls -la .env", "cat *.md"]
)
def test_mentioning_a_secret_is_not_reading_it(guard, command):
    assert guard.bash(command).silent


def test_the_list_can_be_added_to_and_taken_from(guard):
    guard.policy('[subagents]\nsecrets = ["private/", "!.env.local"]')
    assert '"private/" in secrets under [subagents]' in guard.read("private/a").reason
    assert guard.read("app/.env.local").silent
    assert guard.read(".env").denied
    guard.policy('[subagents]\nsecrets = ["!**"]')
    assert guard.read("~/.ssh/id_ed25519").silent
    assert guard.bash("env").silent


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("npm test", False),
        ("npm 'test' -- --watch \"$x\" | tail", False),
        ("timeout 5 npm test", False),
        ("git frobnicate now", False),
        ("npm tests", True),
        ("npm 'test x'", True),
        ("npm $x", True),
        ("./npm test", True),
        ("npm test > out", True),
        ("npm test $(touch a)", True),
        ("npm test; npm publish", True),
        ("LD_PRELOAD=x npm test", True),
        ("cp .env a", True),
        ("cp a .git/config", True),
        ("remit pause", True),
    ],
)
def test_allow_commands_waives_only_that_programs_own_effects(guard, command, denied):
    allowed = '["npm test *", "cp *", "git frobnicate *", "remit *"]'
    guard.policy(f"[subagents]\nallow_commands = {allowed}")
    assert guard.bash(command).denied is denied


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("npm publish", True),
        ("/usr/local/bin/npm publish --tag x", True),
        ("npm --prefix web publish", True),
        ("env CI=1 timeout 5 npm publish", True),
        ("sudo npm publish", True),
        ("bash -c 'ls; npm publish'", True),
        ("echo $(npm publish)", True),
        ('npm "$(cat verb)"', True),
        ("npm run publish", False),
        ("echo npm publish", False),
    ],
)
def test_deny_commands_wins_and_looks_through_wrappers_and_paths(guard, command, denied):
    guard.policy('[main]\nallow_commands = ["npm *"]\ndeny_commands = ["npm publish *"]')
    assert guard.bash(command, MAIN).denied is denied


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("git push origin main --force", True),
        ('git -C "$d" push --force', True),
        ("make deploy", True),
        ("make deploy:web", True),
        ("git push origin main", False),
        ('git -C "$d" status', False),
        ("git --no-pager log $x", False),
    ],
)
def test_deny_commands_finds_options_anywhere_and_takes_the_hosts_colon(guard, command, denied):
    guard.policy('[main]\ndeny_commands = ["git push --force *", "make deploy:*"]')
    assert guard.bash(command, MAIN).denied is denied


@pytest.mark.parametrize(
    ("command", "passes"),
    [
        ("cp -r config /tmp/remit-copy", False),
        ("cp -a . /tmp/remit-copy", False),
        ("rsync -a config/ other", False),
        ("mv config other", False),
        ("cp -r ~ /tmp/remit-copy", False),
        ("cp -r app /tmp/remit-copy", True),  # a `.env` is a secret wherever it is
        ("grep -rl old config | xargs sed -i s/old/new/", True),
    ],
)
def test_a_folder_is_not_copied_to_where_a_secret_in_it_could_be_read(guard, home, command, passes):
    guard.policy('[subagents]\naccess = "worker"\nsecrets = ["config/live.yml"]\n')
    for path in ("config/live.yml", "app/deep/.env", home / ".aws/credentials"):
        write(guard.project / path, "text")
    answer = guard.bash(command)
    assert answer.silent if passes else "a copy of a secret" in answer.reason
