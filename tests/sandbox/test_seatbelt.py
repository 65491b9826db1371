"""The macOS profile, as text. No test here runs Seatbelt itself."""

import os
import re

import pytest

from remit.sandbox import runner, seatbelt, selftest
from remit.sandbox.discovery import Kind, Program
from remit.sandbox.fence import Fence
from tests.sandbox.machine import plan_for

FENCE = Fence("/private/temp", ["/private/temp"], {})
RULE = re.compile(r"^\((allow|deny) ([^(]+) \((subpath|literal|regex) (.*)\)\)$", re.MULTILINE)


def profile_for(project, **options):
    """The rules and their parameters, as sandbox-exec is given them."""
    profile = seatbelt.make_profile(plan_for(project, **options), FENCE)
    _, rules, *definitions = profile.options()
    return rules, dict(definition.removeprefix("-D").split("=", 1) for definition in definitions)


def permits(profile, operation, path):
    """Reads the rules as Seatbelt does: the last one that matches decides."""
    rules, parameters = profile
    allowed = operation == "file-read-data"
    for action, operations, kind, arguments in RULE.findall(rules):
        values = re.findall(r'"([^"]+)"', arguments)
        if kind == "regex":
            matches = any(re.search(value, str(path)) for value in values)
        else:
            top = parameters.get(values[0], values[0])
            matches = str(path) == top or (kind == "subpath" and str(path).startswith(top + "/"))
        if matches and any(operation.startswith(one.rstrip("*")) for one in operations.split()):
            allowed = action == "allow"
    return allowed


def test_only_the_temp_folder_is_writable(project, home):
    profile = profile_for(project)
    assert profile[0].startswith("(version 1)\n(deny default)\n")
    assert profile[0].count("(") == profile[0].count(")")
    assert permits(profile, "file-write-data", "/private/temp/a")
    assert not any(permits(profile, "file-write-data", top / "a") for top in (project, home))


def test_protected_files_stay_protected_in_a_written_folder(project):
    profile = profile_for(project, writes=["."])
    for name in ("src/a.py", ".claude/skills/a.md", ".gitignore"):
        assert permits(profile, "file-write-data", project / name)
    for name in (".git/config", ".claude", ".claude/remit.toml", "a/.claude/agents/b.md", "a/.git"):
        assert not permits(profile, "file-write-create", project / name)


def test_secrets_cannot_be_read(project, home):
    (home / ".ssh").mkdir()
    profile = profile_for(project)
    for path in (project / "a/.env.local", project / "tls.key", home / ".ssh/config"):
        assert not permits(profile, "file-read-data", path)
    for path in (project / ".env.example", project / "monkey"):
        assert permits(profile, "file-read-data", path)


def test_the_network_opens_only_when_asked(project):
    assert " ip)" not in profile_for(project)[0]
    assert '(allow network-outbound (remote ip "localhost:*"))' in profile_for(project)[0]
    assert "(allow network-outbound (remote ip)" in profile_for(project, network=True)[0]


def test_a_path_is_a_parameter_and_never_part_of_the_rules(project):
    rules, parameters = profile_for(project, writes=['x")) (allow default) ;'])
    assert "allow default" not in rules
    assert f'{project}/x")) (allow default) ;' in parameters.values()


def test_the_launcher_passes_the_profile_and_clears_the_temp_folder(project, home, capfd):
    stand_in = home / "sandbox-exec"
    stand_in.write_text('#!/bin/sh\necho "$1 $TMPDIR"; for last; do :; done; exit "$last"\n')
    stand_in.chmod(0o755)
    notes = []
    program = Program(Kind.SEATBELT, str(stand_in))
    assert (
        runner.run_on(program, plan_for(project, ["3"]), overlays=False, say=notes.append).exit == 3
    )
    option, temp = capfd.readouterr().out.split()
    assert option == "-p"
    assert not os.path.exists(temp)
    assert "read-only" in notes[0]


def test_apples_bash_can_make_a_here_document_and_nothing_else_there(project):
    profile = profile_for(project)
    assert permits(profile, "file-write-create", "/private/var/tmp/sh-thd-1700000000")
    assert not permits(profile, "file-write-create", "/private/var/tmp/other")


def test_a_folder_cannot_be_moved_with_a_secret_in_it(project):
    (project / "src/keys").mkdir(parents=True)
    (project / "src/keys/tls.key").touch()
    profile = profile_for(project, writes=["src"])
    assert not permits(profile, "file-write-unlink", project / "src/keys")
    assert permits(profile, "file-write-unlink", project / "src/other")


@pytest.mark.parametrize("can_choose_error", [True, False])
def test_a_hidden_dotenv_passes_as_missing_or_else_is_not_loaded(
    project, home, capfd, can_choose_error
):
    (project / ".env").touch()
    error = "No such file or directory" if can_choose_error else "Operation not permitted"
    stand_in = home / "sandbox-exec"
    stand_in.write_text(
        f'#!/bin/sh\necho "cat: /bin/sh: {error}" >&2; echo "$2 disabled=$PYTHON_DOTENV_DISABLED"\n'
    )
    stand_in.chmod(0o755)
    runner.run_on(Program(Kind.SEATBELT, str(stand_in)), plan_for(project), overlays=False, say=id)
    printed = capfd.readouterr().out
    assert ("(with errno ENOENT)" in printed) == can_choose_error
    assert ("disabled=1" in printed) != can_choose_error


@pytest.mark.parametrize(
    ("printed", "fault", "failed"),
    [("echo 2", None, ["a here-document in zsh"]), ("cat .env", "a secret could be read", [])],
)
def test_the_self_test_reports_what_the_machine_showed(home, printed, fault, failed):
    stand_in = home / "sandbox-exec"
    stand_in.write_text(f"#!/bin/sh\necho ran; {printed}\n")
    stand_in.chmod(0o755)
    result = selftest.run(Program(Kind.SEATBELT, str(stand_in)), None)
    assert result.fault == (fault and f"sandbox-exec failed its self-test: {fault}")
    assert result.failed_trials == failed
