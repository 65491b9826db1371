import json
import plistlib

import pytest

from remit.hosts.claude.wiring import managed
from tests.cli import in_process


@pytest.fixture(params=["server", "profile"])
def publish(request, patient, tmp_path, monkeypatch):
    """Remit is rolled out as a file. This puts settings in a source that outranks it."""
    monkeypatch.setattr(managed, "PROFILES", str(tmp_path))
    patient.local.unlink()
    patient.register("managed", patient.managed / "managed-settings.d/remit.json")

    def write(settings):
        if request.param == "server":
            patient.write(patient.home / ".claude/remote-settings.json", settings)
        else:
            profile = plistlib.dumps(settings, fmt=plistlib.FMT_BINARY)
            (tmp_path / "com.anthropic.claudecode.plist").write_bytes(profile)

    return write


def test_a_higher_source_displaces_the_files_unless_it_is_empty_or_merges(patient, publish):
    publish({"model": "opus"})
    assert "displace" in patient.finding("settings") and not patient.passes("registration")
    for settings in ({}, {"model": "opus", "managedSourcesBehavior": "merge"}):
        publish(settings)
        assert patient.passes("settings") and patient.passes("registration")


def test_the_hook_and_the_locks_of_a_higher_source_count(patient, publish):
    publish(json.loads((patient.managed / "managed-settings.d/remit.json").read_text()))
    assert patient.passes("settings") and patient.passes("registration")
    patient.register("local", patient.local)
    publish({"allowManagedHooksOnly": True})
    assert "allowManagedHooksOnly" in patient.finding("switches")


def test_the_servers_settings_do_not_count_with_another_provider(patient, monkeypatch):
    patient.write(patient.home / ".claude/remote-settings.json", {"disableAllHooks": True})
    assert not patient.passes("switches")
    monkeypatch.setenv("CLAUDE_CODE_USE_BEDROCK", "1")
    assert patient.passes("switches")


def test_init_prints_the_steps_apart_from_the_settings(patient):
    done = in_process.remit("init", "--scope", "managed")
    assert "PreToolUse" in json.loads(done.stdout)["hooks"]
    assert "server-managed" in done.stderr and "managedSourcesBehavior" in done.stderr
