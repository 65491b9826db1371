"""Sessions of the real Codex CLI, which the `codex` extra installs."""

import importlib.util
import os
from pathlib import Path

import pytest

from remit.hosts.codex.setup.registration import HOOKS
from remit.hosts.common.entries import entries_for, with_entries
from remit.probe.codex.workspace import CodexWorkspace
from tests.client.guarded import Guarded
from tests.probe.namespace import require_namespace


class GuardedCodex(Guarded, CodexWorkspace):
    def guard(self, policy=None):
        """Registers Remit's hook. `run` trusts every hook, unless it is told not to."""
        if policy is not None:
            self.write(".claude/remit.toml", policy)
        self.write(".codex/hooks.json", with_entries({}, entries_for(HOOKS, "local")))

    def run(self, *scripts, timeout=180, **options):
        result = super().run(*scripts, timeout=timeout, **options)
        assert result.returncode == 0, result.stderr[-2000:]
        return result


@pytest.fixture(scope="session")
def codex_client():
    """The pinned wheel's client, or the one that REMIT_TEST_CODEX names."""
    require_namespace()
    if named := os.environ.get("REMIT_TEST_CODEX"):
        return Path(named)
    if not (wheel := importlib.util.find_spec("codex_cli_bin")):
        stop = pytest.fail if os.environ.get("REMIT_TEST_REQUIRE_CODEX") == "1" else pytest.skip
        stop("needs Codex: pip install --editable '.[codex]'")
    return Path(wheel.origin).parent / "bin" / "codex"


@pytest.fixture
def codex(codex_client, tmp_path_factory, warm_cache):
    """A home, and a trusted project that is a git repository with one commit."""
    space = GuardedCodex(codex_client, tmp_path_factory.mktemp("w"), isolation="required")
    space.furnish(warm_cache)
    return space
