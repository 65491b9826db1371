import json
import os

import pytest

from remit.doctor import CHECKS
from remit.doctor.setup import Setup
from remit.hosts.claude.setup.registration import expected_entries
from remit.hosts.common import locations
from remit.hosts.common.entries import with_entries
from remit.hosts.selection import select_inspection


class Patient:
    """A project with Remit registered, and a client that can only tell its version."""

    def __init__(self, project, home, managed):
        self.project, self.home, self.managed = project, home, managed
        self.local = project / ".claude/settings.local.json"
        self.client = home / "stand-in"
        self.install_client("2.1.358 (Claude Code)")
        self.register("local", self.local)

    def write(self, path, content):
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return file

    def policy(self, text):
        self.write(".claude/remit.toml", "version = 1\n" + text)

    def register(self, scope, path, **settings):
        self.write(path, with_entries(settings, expected_entries(scope)))

    def edit_hooks(self, change):
        settings = json.loads(self.local.read_text())
        change(settings["hooks"])
        self.write(self.local, settings)

    def install_client(self, version):
        self.write(self.client, f"#!/bin/sh\necho '{version}'\n").chmod(0o755)

    def findings(self, topic):
        return list(CHECKS[topic].run(Setup(select_inspection(os.environ, self.client))))

    def finding(self, topic):
        """The one thing that a check objects to, as "level: text Fix: fix"."""
        (found,) = (finding for finding in self.findings(topic) if finding.level != "ok")
        assert found.fix
        return f"{found.level}: {found.text} Fix: {found.fix}"

    def passes(self, topic):
        return all(finding.level == "ok" for finding in self.findings(topic))


@pytest.fixture
def patient(project, home, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setattr(locations, "MANAGED_FOLDER", str(tmp_path / "managed"))
    return Patient(project.resolve(), home, tmp_path / "managed")
