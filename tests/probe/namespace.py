"""Tests never start the client outside a network namespace, so without one they cannot run."""

import tempfile
from functools import cache

from remit.probe.process import ClientProcess
from tests.sandbox.machine import missing


def require_namespace():
    if not _is_allowed():
        missing("this system does not allow user and network namespaces")


@cache
def _is_allowed():
    with tempfile.TemporaryFile() as stderr:
        process = ClientProcess(terminal=False, isolate=True, stderr=stderr)
    process.listener.close()
    process.close()
    return process.isolated
