import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.sandbox.machine import Machine, require_overlays


def pytest_collection_modifyitems(items):
    for item in items:
        if "machine" in getattr(item, "fixturenames", ()):
            item.add_marker("sandbox")


def open_folder(parent):
    """Pytest's own temp folders are closed to other users."""
    folder = Path(os.path.realpath(tempfile.mkdtemp(prefix="remit-test-", dir=parent)))
    folder.chmod(0o777)
    yield folder
    subprocess.run(["chmod", "-R", "u+rwx", folder], check=False)
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def shared_cache():
    """So that the self-test runs once."""
    yield from open_folder("/tmp")


@pytest.fixture
def top():
    yield from open_folder("/tmp")


@pytest.fixture
def elsewhere():
    """A folder beside the machine, which the sandbox shows only when something names it."""
    yield from open_folder("/var/tmp")


@pytest.fixture
def machine(top, shared_cache):
    require_overlays()
    return Machine(top, shared_cache)
