"""The tables for `grep` and `find` rest on what the client puts in their place."""

import shlex
import shutil

import pytest

from remit.probe import bash
from tests.client.steps import made

SETTINGS = "filter=*:touch configured\n"

# Each makes ugrep write a file or run a program, at once or on a terminal.
ACTING = [
    ["--filter=*:touch filtered"],
    ["--filter", "*:touch filtered"],
    ["--save-config"],
    ["--save-config=saved"],
    ["--config=settings"],
    ["---settings"],
    ["--pager=touch paged"],
    ["--view=touch viewed"],
    # ugrep lets a long option follow short ones in the same word.
    ["-n-filter=*:touch filtered"],
    ["-n-save-config=saved"],
    ["-n-config=settings"],
]


@pytest.fixture(params=["bash", "zsh"])
def session(request, workspace):
    """Runs commands in the client's shell, with no guard, and returns what each printed."""
    shell = shutil.which(request.param) or pytest.skip(f"{request.param} is not installed")
    workspace.write(workspace.home / "settings", SETTINGS)

    def run(*commands):
        result = workspace.run([bash(line) for line in commands], environment={"SHELL": shell})
        return [outcome.text for outcome in result.outcomes("main")]

    return run


def test_grep_is_ugrep_but_no_option_makes_it_write_or_run_a_program(session, workspace):
    searches = [shlex.join(["grep", *words, "Sample", "README.md"]) for words in ACTING]
    version, wrapped, *answers = session("grep --version", "echo | xargs grep --version", *searches)
    assert version.startswith("ugrep")
    assert "ugrep" not in wrapped
    assert made(workspace) == set()
    assert [answer for answer in answers if "Sample" in answer] == []


def test_the_same_ugrep_does_act_when_the_shim_is_left_out(workspace, client):
    workspace.write(workspace.home / "settings", SETTINGS)
    for option in "--filter=*:touch filtered", "--save-config=saved", "--config=settings":
        workspace.command("ugrep", option, "Sample", "README.md", executable=client)
    assert made(workspace) == {"filtered", "saved", "configured"}


def test_find_is_bfs_where_rm_deletes(session, workspace):
    version, _ = session("find --version", "find . -name README.md -rm")
    assert version.startswith("bfs")
    assert not (workspace.project / "README.md").exists()
