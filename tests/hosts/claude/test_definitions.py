import json
import os
import subprocess

import pytest

from remit.hosts.claude import process
from remit.hosts.claude.definitions import all_definitions, find_definition
from remit.hosts.common import locations
from remit.model.names import normal_name
from tests.hosts.claude.sample_definitions import AWKWARD, NOT_LOADED, TOOLS, definition


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
    return path


@pytest.fixture
def agents(project):
    return project / ".claude/agents"


@pytest.fixture
def find(project, home):
    return lambda name, launch=project: find_definition(name, str(launch), str(home / ".claude"))


@pytest.fixture
def arguments(monkeypatch):
    """The client's command line."""
    words = ["claude"]
    monkeypatch.setenv("CLAUDE_PID", "1")
    monkeypatch.setattr(process, "client_arguments", lambda _: words)
    return words


@pytest.mark.parametrize("spelling", ["General Purpose", "general_purpose", "general\u2013purpose"])
def test_names_compare_without_case_or_separators(spelling, find):
    assert normal_name(spelling) == "generalpurpose"
    assert find(spelling).name == "general-purpose"


def test_dots_and_colons_are_part_of_a_name():
    assert len({normal_name(name) for name in ("a.b", "a:b", "ab")}) == 3


def test_built_in_types_need_no_file(find):
    assert all(find(name).can_edit for name in ("general-purpose", "fork", "workflow-subagent"))
    assert not any(find(name).can_edit for name in ("Explore", "plan", "claude-code-guide"))
    assert find("Explore").built_in
    assert find("unheard-of") is None


@pytest.mark.parametrize(("name", "extra", "can_edit"), TOOLS, ids=[row[0] for row in TOOLS])
def test_editing_follows_the_tool_lists(name, extra, can_edit, agents, find):
    write(agents / "a.md", definition(name, extra))
    assert find(name).can_edit is can_edit


@pytest.mark.parametrize("tools", ["", '""', "[]", "null", "\n  Edit: true", "Read\nmemory: user"])
def test_an_empty_tool_list_or_a_memory_does_not_make_an_editor(tools, agents, find):
    write(agents / "a.md", definition("a", f"tools: {tools}\n"))
    assert not find("a").can_edit


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_front_matter_is_read(name, agents, find):
    path = write(agents / "sub folder/file.md", AWKWARD[name])
    found = find(name)
    assert (found.model, found.can_edit, found.path) == ("haiku", False, str(path))


def test_model_and_effort_are_as_written(agents, find):
    write(agents / "a.md", definition("a", "model: inherit\neffort: xhigh\n"))
    write(agents / "b.md", definition("b", "model:\n"))
    assert (find("a").model, find("a").effort) == ("inherit", "xhigh")
    assert (find("b").model, find("b").effort) == (None, None)


def test_files_that_the_client_skips_are_not_listed(agents, project, home):
    for name, text in NOT_LOADED.items():
        write(agents / f"{name}.md", text)
    assert all(found.built_in for found in all_definitions(str(project), str(home / ".claude")))


def test_a_broken_file_hides_no_other_but_is_read_as_a_last_resort(agents, home, find):
    write(agents / "a.md", NOT_LOADED["stray-line"])
    assert not find("stray-line").can_edit
    write(home / ".claude/agents/a.md", definition("stray-line"))
    assert find("stray-line").can_edit


def test_the_exact_spelling_beats_one_that_compares_equal(agents, find):
    write(agents / "a.md", definition("explore"))
    assert (find("explore").can_edit, find("Explore").can_edit) == (True, False)


def test_each_source_beats_the_next(project, home, tmp_path, find, arguments, monkeypatch):
    monkeypatch.setattr(locations, "MANAGED_FOLDER", str(tmp_path / "managed"))
    arguments += ["--add-dir", "nowhere", str(tmp_path / "added"), "--verbose"]
    launch = project / "sub"
    for label, folder in [
        ("added", tmp_path / "added"),
        ("user", home),
        ("top", project),
        ("nearest", launch),
        ("option", None),
        ("managed", tmp_path / "managed"),
    ]:
        if folder:
            write(folder / ".claude/agents/a.md", definition("Plan", f"model: {label}\n"))
        else:
            arguments += ["--agents", json.dumps({"Plan": {"model": label}})]
        assert find("Plan", launch).model == label


def test_the_search_stops_at_the_top_of_the_checkout(project, find):
    write(project / ".claude/agents/a.md", definition("outer"))
    subprocess.run(["git", "init", "-q", project / "inner"], check=True)
    assert find("outer", project / "inner") is None


def test_setting_sources_leave_folders_out(agents, find, arguments):
    write(agents / "a.md", definition("a"))
    arguments.append("--setting-sources=user,local")
    assert find("a") is None


def test_links_are_followed_and_odd_files_do_no_harm(agents, tmp_path, find):
    write(tmp_path / "shared/a.md", definition("linked"))
    agents.mkdir(parents=True)
    for name, target in [("dir", tmp_path / "shared"), ("loop", "."), ("self.md", "self.md")]:
        (agents / name).symlink_to(target)
    (agents / "gone.md").symlink_to("nowhere")
    (agents / "binary.md").write_bytes(b"---\n\xff\x00: \xfe\n---")
    os.mkfifo(agents / "pipe.md")
    assert find("linked").can_edit


def test_an_edit_takes_effect_at_once(agents, find):
    path = write(agents / "a.md", definition("a", "tools: Read\n"))
    assert not find("a").can_edit
    write(path, definition("a", "tools: Write\n"))
    assert find("a").can_edit
    path.unlink()
    assert find("a") is None


def test_unchanged_files_are_not_read_again(agents, find, monkeypatch):
    write(agents / "a.md", definition("a"))
    find("a")
    monkeypatch.delattr("remit.hosts.claude.agent_files.read_front_matter")
    assert find("a").name == "a"


def test_an_installed_plugin_counts_while_it_is_enabled(project, home, tmp_path, find):
    write(tmp_path / "agents/deep/a.md", definition("scout", "tools: Read\n"))
    plugins = {"kit@market": [{"scope": "user", "installPath": str(tmp_path)}]}
    write(home / ".claude/plugins/installed_plugins.json", {"version": 2, "plugins": plugins})
    write(home / ".claude/settings.json", {"enabledPlugins": {"kit@market": True}})
    assert find("Kit:deep:Scout").name == "kit:deep:scout"
    assert find("scout") is None
    write(project / ".claude/settings.local.json", {"enabledPlugins": {"kit@market": False}})
    assert find("kit:deep:scout") is None


def test_a_broken_plugin_agent_pins_nothing_but_stays_a_reader(tmp_path, find, arguments):
    write(tmp_path / "kit/agents/a.md", definition("b", "model: haiku\ntools: Read\nstray\n"))
    arguments += ["--plugin-dir", str(tmp_path / "kit")]
    assert (find("kit:a").model, find("kit:a").can_edit) == (None, False)


@pytest.mark.parametrize("plugins", [[], {"a@b": 1}, {"a@b": []}, {"a@b": [{"installPath": 1}]}])
def test_a_malformed_plugin_list_defines_nothing(plugins, home, find):
    write(home / ".claude/plugins/installed_plugins.json", {"plugins": plugins})
    write(home / ".claude/settings.json", {"enabledPlugins": {"a@b": True}})
    assert find("a:c") is None
