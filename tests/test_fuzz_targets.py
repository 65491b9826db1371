"""The fuzzer's targets keep working, and their properties hold of their own seeds."""

import shutil
from importlib.util import find_spec

import pytest

from benchmarks.fuzz import codex, commands, copilot, files, messages
from tests.shell import fixture

MODULES = (commands, files, messages, codex, copilot)
TARGETS = [target for module in MODULES for target in module.TARGETS]


@pytest.mark.parametrize("make", TARGETS)
def test_a_target_accepts_its_first_seeds(make, guard, tmp_path):
    if make in (messages.ticket_gate, codex.codex_patches_applied):
        (tmp_path / "repo").mkdir()
        if not (shutil.which("zsh") and fixture.can_confine(tmp_path)):
            pytest.skip("needs zsh and a working bubblewrap")
    if make is codex.codex_patches_applied and not find_spec("codex_cli_bin"):
        pytest.skip("needs Codex")
    target = make(tmp_path)
    assert target.seeds
    for seed in target.seeds[:5]:
        target.check(seed.encode())


@pytest.mark.parametrize(
    ("make", "line"),
    [
        (messages.journal, b"[]"),
        (messages.journal, b"[" * 5000),
        (messages.ticket_book, b"[" * 5000),
        (files.transcripts, rb'{"type": "cost-state", "modelUsage": "\ud800"}'),
        (codex.codex_roles, b'prefix_rule(pattern=["git", [None]], decision="forbidden")'),
        (codex.codex_transcripts, b"[" * 5000),
    ],
    ids=["a list", "a deep entry", "a deep book", "half a character", "a rule", "a deep opening"],
)
def test_a_line_of_the_wrong_shape_spoils_nothing_else(make, line, tmp_path):
    make(tmp_path).check(line)
