import os
import time
from pathlib import Path

from remit.base import folders
from remit.hosts.claude.locations import project_slug
from remit.ledger import project


def test_a_log_that_cannot_be_written_is_a_fault(patient):
    assert patient.passes("log")
    patient.write(Path(folders.state()), "a file where the folder should be")
    assert patient.finding("log").startswith("fault")


def test_it_says_when_the_hook_last_fired(patient):
    assert "Never" in patient.finding("last fired")
    project.note_firing(str(patient.project))
    assert patient.passes("last fired")


def test_a_session_that_worked_without_the_hook_is_noticed(patient):
    project.note_firing(str(patient.project))
    folder = patient.home / ".claude/projects" / project_slug(str(patient.project))
    transcript = patient.write(folder / "session.jsonl", "")
    assert patient.passes("last fired")
    os.utime(transcript, (time.time() + 3600,) * 2)
    assert "A session worked here" in patient.finding("last fired")


def test_a_folder_for_sessions_that_cannot_be_written_is_a_fault(patient):
    patient.write(patient.home / ".local/state/remit/sessions", "in the way")
    assert "sessions cannot be written" in patient.finding("log")
