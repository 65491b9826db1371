import pytest

from tests.hosts.claude.checks.settings_samples import ACCEPTED, REJECTED


@pytest.mark.parametrize("name", REJECTED)
def test_a_settings_file_that_the_client_rejects_is_a_fault(patient, name):
    patient.write(patient.local, REJECTED[name])
    finding = patient.finding("settings")
    assert finding.startswith("fault: Claude Code ignores all of .claude/settings.local.json")


@pytest.mark.parametrize("name", ACCEPTED)
def test_a_settings_file_that_the_client_accepts_passes(patient, name):
    patient.write(patient.local, ACCEPTED[name])
    assert patient.passes("settings")


def test_the_fault_names_the_key_and_says_that_the_hook_is_lost(patient):
    patient.register("local", patient.local, permissions={"allow": "Bash"})
    assert "Remit's hook: permissions.allow must be a JSON list" in patient.finding("settings")


def test_disable_all_hooks_is_a_fault_until_a_stronger_file_undoes_it(patient):
    patient.write(".claude/settings.json", {"disableAllHooks": True})
    assert patient.finding("switches").startswith("fault: disableAllHooks in .claude/settings.json")
    patient.register("local", patient.local, disableAllHooks=False)
    assert patient.passes("switches")


@pytest.mark.parametrize(
    "lock", [{"allowManagedHooksOnly": True}, {"strictPluginOnlyCustomization": ["hooks"]}]
)
def test_a_managed_lock_is_a_fault_unless_remit_is_managed_too(patient, lock):
    patient.write(".claude/settings.json", lock)
    assert patient.passes("switches")
    patient.write(patient.managed / "managed-settings.json", lock)
    assert patient.finding("switches").startswith(f"fault: {next(iter(lock))}")
    patient.register("managed", patient.managed / "managed-settings.d/remit.json")
    assert patient.passes("switches")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REMIT", "off"),
        *((f"CLAUDE_CODE_{one}", "1") for one in ("SIMPLE", "SAFE_MODE", "RESTRICTED")),
    ],
)
def test_a_switch_is_traced_to_the_shell_or_to_its_settings_file(patient, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert f"`unset {name}`" in patient.finding("switches")
    monkeypatch.delenv(name)
    patient.write(patient.home / ".claude/settings.json", {"env": {name: value}})
    assert '"env" in ~/.claude/settings.json' in patient.finding("switches")


def test_lifting_mains_limits_is_mentioned_only_if_it_has_some(patient, monkeypatch):
    monkeypatch.setenv("CLAUDE_ORCH_GUARD", "off")
    assert patient.passes("switches")
    patient.policy('[main]\naccess = "read-only"')
    assert patient.finding("switches").startswith("warning: CLAUDE_ORCH_GUARD=off")


def test_a_switch_in_the_clients_own_file_is_found(patient, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    patient.write(patient.home / ".claude.json", {"env": {"REMIT": "off"}})
    assert '"env" in ~/.claude.json' in patient.finding("switches")


def test_a_prefix_that_wraps_the_hook_is_mentioned(patient, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SHELL_PREFIX", "/bin/logged")
    assert "wraps the hook" in patient.finding("switches")


@pytest.mark.parametrize("change", [{"args": []}, {"shell": "powershell"}])
def test_an_entry_that_no_posix_shell_would_run_is_a_fault(patient, change):
    patient.edit_hooks(lambda hooks: hooks["PreToolUse"][0]["hooks"][0].update(change))
    assert patient.finding("registration").startswith("fault: The PreToolUse entry is kept")
