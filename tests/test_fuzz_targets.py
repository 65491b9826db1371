"""The fuzzer's targets keep working, and their properties hold of their own seeds."""

import shutil

import pytest

from benchmarks.fuzz import commands, files, messages
from tests.shell import fixture


@pytest.mark.parametrize("make", [*commands.TARGETS, *files.TARGETS, *messages.TARGETS])
def test_a_target_accepts_its_first_seeds(make, guard, tmp_path):
    if make is messages.ticket_gate:
        (tmp_path / "repo").mkdir()
        if not (shutil.which("zsh") and fixture.can_confine(tmp_path)):
            pytest.skip("needs zsh and a working bubblewrap")
    target = make(tmp_path)
    assert target.seeds
    for seed in target.seeds[:5]:
        target.check(seed.encode())
