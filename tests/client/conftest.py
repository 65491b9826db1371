"""Sessions of the real client, in a namespace that has only loopback."""

import importlib.util
import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from remit.probe import Workspace
from tests.client.guarded import Guarded
from tests.probe.namespace import require_namespace

# Granted in every session, so that a denial can only be a hook's.
TOOLS = (
    "Agent", "Bash", "Edit", "Monitor", "NotebookEdit", "Read", "Skill", "WebFetch", "Workflow",
    "Write",
)  # fmt: skip


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("client")


class GuardedWorkspace(Guarded, Workspace):
    def remove_mod(self):
        """As on a client that does not load it."""
        shutil.rmtree(self.project / ".claude/skills/remit-local")

    def run(self, *scripts, allow=TOOLS, timeout=180, capture=(), **options):
        """Recording costs a process for each event, so a test names those that it reads."""
        result = super().run(*scripts, allow=allow, timeout=timeout, capture=capture, **options)
        assert result.returncode is not None, f"timed out: {result.screen[-2000:]} {result.stderr}"
        return result if capture else replace(result, hooks=None)  # not an empty list by mistake


@pytest.fixture(scope="session")
def client():
    """The pinned wheel's client, or the one that REMIT_TEST_CLIENT names."""
    require_namespace()
    package = Path(importlib.util.find_spec("claude_agent_sdk").origin).parent
    return Path(os.environ.get("REMIT_TEST_CLIENT") or package / "_bundled" / "claude")


@pytest.fixture(scope="session")
def warm_cache(tmp_path_factory):
    """Made in a session's namespace, since a self-test that passed elsewhere does not count."""
    require_namespace()
    space = Workspace(sys.executable, tmp_path_factory.mktemp("warm"), isolation="required")
    space.run(prompts=[], arguments=["-m", "remit", "check", "pytest"])
    return space.home / ".cache"


@pytest.fixture
def workspace(client, tmp_path_factory, warm_cache, monkeypatch):
    """A home, and a project that is a git repository with one commit."""
    # A slow hook must not pass for the end of a session. So a test plays out each script it names.
    monkeypatch.setattr("remit.probe.api.ABANDONED_SECONDS", 60)
    space = GuardedWorkspace(client, tmp_path_factory.mktemp("w"), isolation="required")
    space.furnish(warm_cache)
    space.environment["BUN_JSC_useDFGJIT"] = "0"  # so short a session never repays optimising
    return space
