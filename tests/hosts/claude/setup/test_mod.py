from pathlib import Path

import pytest

from remit.hosts.claude.setup import mod
from remit.hosts.common.locations import locate
from tests.guarding import write


@pytest.fixture
def where(guard, home):
    return locate({"HOME": str(home), **guard.environment})


def test_the_plugins_mod_is_the_current_one():
    shipped = Path(__file__).parents[4] / "plugin" / mod.MODULE
    assert shipped.read_text() == mod.files("plugin")[mod.MODULE]


@pytest.mark.parametrize("scope", ["local", "project", "user"])
def test_it_is_protected_and_removed_without_what_the_user_put_beside_it(guard, where, scope):
    for edit in mod.edits(scope, where):
        edit.save()
    assert not any(edit.is_needed for edit in mod.edits(scope, where))
    folder = Path(mod.folder_of(scope, where))
    guard.policy('[subagents]\naccess = "worker"\nwrite = ["//**"]')
    assert guard.write(folder / mod.MODULE).denied
    assert guard.bash(f"rm -r '{folder.parent}'").denied
    assert guard.write(folder.parent / "own/SKILL.md").silent
    notes = write(folder / "notes.md")
    assert mod.remove(scope, where) == str(folder)
    assert list(folder.rglob("*")) == [notes]


def test_another_plugin_in_its_place_is_left_alone(where):
    theirs = write(Path(mod.folder_of("local", where), mod.MODULE), "// Theirs.")
    assert (mod.edits("local", where), mod.remove("local", where)) == (None, None)
    assert theirs.read_text() == "// Theirs."
