from hypothesis import given
from hypothesis import strategies as st

from remit.hosts.codex.setup.places import with_entries_in_place
from remit.hosts.common.entries import Entry, entries_in

OLD = {"type": "command", "command": "old # remit-hook/1"}
THEIRS = {"type": "command", "command": "theirs"}
NEW = [Entry("PreToolUse", None, {"type": "command", "command": "new # remit-hook/2"})]

handlers = st.lists(st.sampled_from([OLD, THEIRS]), max_size=3)
groups = st.fixed_dictionaries({"hooks": handlers}, optional={"matcher": st.just("Bash")})
files = st.lists(groups, max_size=4).map(lambda listed: {"hooks": {"PreToolUse": listed}})


def foreign(settings):
    return [
        (group_number, number, group.get("matcher"))
        for group_number, group in enumerate(settings.get("hooks", {}).get("PreToolUse", []))
        for number, handler in enumerate(group["hooks"])
        if handler["command"] == "theirs"
    ]


@given(files)
def test_no_foreign_hook_moves_when_ours_come_or_go(settings):
    registered = with_entries_in_place(settings, NEW)
    removed = with_entries_in_place(registered, [])
    assert entries_in(registered) == NEW
    assert entries_in(removed) == []
    assert foreign(settings) == foreign(registered) == foreign(removed)


@given(files)
def test_ours_keep_their_place_on_a_second_init(settings):
    registered = with_entries_in_place(settings, NEW)
    assert with_entries_in_place(registered, NEW) == registered


def test_init_after_uninstall_takes_the_same_place():
    registered = with_entries_in_place({}, NEW)
    groups = registered["hooks"]["PreToolUse"]
    for row, theirs in ((groups, {"hooks": [THEIRS]}), (groups[0]["hooks"], THEIRS)):
        row.append(theirs)
        assert with_entries_in_place(with_entries_in_place(registered, []), NEW) == registered


def test_nothing_is_left_where_no_hook_follows():
    assert with_entries_in_place(with_entries_in_place({}, NEW), []) == {}
