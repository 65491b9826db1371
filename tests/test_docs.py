"""Every policy, command and link in the docs is valid."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from remit.cli import app
from remit.policy.validation import validate
from tests.cli.in_process import remit
from tests.sandbox.machine import require_overlays

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/**/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
POLICY_TABLE = re.compile(r"^ *(mode =|\[(main|subagents|budget|agent\..*)\])", re.M)
CHECK = re.compile(r"^remit (check .*?) +# (passes|denied|runs confined)$", re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return FENCE.findall(page.read_text())


def policies():
    found = [(page.name, *block) for page in PAGES for block in blocks(page)]
    return [
        (name, text) for name, kind, text in found if kind == "toml" and POLICY_TABLE.search(text)
    ]


def shown_verdicts():
    """Each commented `remit check` line, with the policy above it."""
    for page in PAGES:
        policy = ""
        for kind, text in blocks(page):
            policy = text if kind == "toml" else policy
            for command, verdict in CHECK.findall(text):
                yield pytest.param(policy, command, verdict, id=command)


@pytest.mark.parametrize(("name", "text"), policies(), ids=lambda value: value[:12])
def test_each_policy_is_valid(name, text):
    assert validate(text.encode())


@pytest.mark.parametrize(("policy", "command", "verdict"), list(shown_verdicts()))
def test_each_verdict_that_is_shown_is_the_real_one(guard, policy, command, verdict):
    if verdict == "runs confined":
        require_overlays()
    guard.policy(policy)
    done = remit(*shlex.split(command))
    assert done.stdout.startswith(verdict), done.stdout + done.stderr


@each_page
def test_each_command_and_flag_exists(page):
    root = typer.main.get_command(app.build())
    text = page.read_text()
    lines = re.findall(r"`(remit [^`\n]*)`", FENCE.sub("", text))
    for kind, block in blocks(page):
        lines += re.findall(r"^(?:\$ )?(remit [^#\n]*)", block, re.M) if kind != "" else []
    for line in lines:
        _, name, *rest = re.sub(r"'[^']*'| -- .*", "", line).split()
        command = root if name.startswith("-") else root.commands[name]
        known = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
        used = set(re.findall(r"(?<![\w-])--[a-z-]+", " ".join([name, *rest])))
        assert used <= known | {"--help"}, line


@each_page
def test_each_link_leads_somewhere(page):
    for target in re.findall(r"\]\(([^)]+)\)", FENCE.sub("", page.read_text())):
        path, _, anchor = target.partition("#")
        if "://" in path:
            continue
        file = page.parent / path if path else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
            assert anchor in slugs, target
