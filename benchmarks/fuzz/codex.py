"""Targets for what Codex sends and keeps."""

import os
import shutil
import subprocess
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path

from benchmarks.fuzz.messages import hook_target
from benchmarks.fuzz.target import DATA, Target, as_windows_saves, json_lines, text_of
from remit.hosts.codex.roles import Roles
from remit.hosts.codex.rules import rule_against
from remit.hosts.codex.transcripts import Transcripts, own_effort
from remit.hosts.common.patches import edits_of, effects_of
from remit.model.effects import Step, Write
from remit.model.events import AgentFinished, Caller
from remit.model.tiers import EFFORTS
from tests.guarding import Guard
from tests.hosts.codex.conftest import Codex
from tests.shell import fixture

_FILES = {"a": b"one\ntwo\n\nthree\n", "b": b"one\n  two"}
_PATCH_BODIES = [
    "*** Add File: c\n+new\n*** Delete File: b",
    "*** Update File: a\n@@ one\n-two\n+2\n@@\n-three\n+3\n*** End of File",
    "*** Update File: b\n*** Move to: d/e\n@@\n one\n-two\n+2",
    "*** Update File: a\n@@\n+four\n*** Update File: b\n two\n+3\n",
]
_PATCH_TOKENS = "*** @@ ../ ./ \r \t \xa0 \u2028 \x1c File: Add Move <<EOF"


def _patch_of(data):
    body = data.decode(errors="replace").replace("\0", "")
    return f"*** Begin Patch\n{body}\n*** End Patch"


def _writes(patch, folder):
    return {each.path for each in effects_of(patch, str(folder)) if isinstance(each, Write)}


def codex_patches(folder):
    """Each file that is edited is among the writes, and applying an edit never fails."""

    def check(data):
        writes = _writes(patch := _patch_of(data), folder)
        for edit in edits_of(patch, str(folder)):
            assert None in writes or edit.path in writes
            for contents in (*_FILES.values(), b"", data) if edit.change else ():
                assert isinstance(edit.change(contents), bytes | None)

    return Target(check, _PATCH_BODIES, _PATCH_TOKENS)


def codex_patches_applied(folder):
    """Each file that the real Codex changes, in a sandbox, is among the writes."""
    client = Path(find_spec("codex_cli_bin").origin).parent / "bin" / "codex"
    bwrap, *options = fixture.confined(folder)
    command = [bwrap, "--ro-bind", client, "/apply_patch", *options, "/apply_patch"]
    repo = folder / "repo"

    def contents():
        return {str(path): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def check(data):
        writes = _writes(patch := _patch_of(data), repo)
        if None in writes:
            return
        shutil.rmtree(repo, ignore_errors=True)
        repo.mkdir()
        for name, text in _FILES.items():
            (repo / name).write_bytes(text)
        before = contents()
        done = subprocess.run([*command, patch], capture_output=True)
        changed = fixture.changes(before, contents())
        assert changed or text_of(data) not in _PATCH_BODIES, done.stderr
        assert set(changed) <= set(map(os.path.normpath, writes)), changed

    return Target(check, _PATCH_BODIES, _PATCH_TOKENS)


def codex_roles(folder):
    """A role, a configuration and a file of rules read the same as Windows saves them."""
    files = [folder / name for name in ("config.toml", "agents/a.toml", "rules/a.rules")]

    def read(data):
        for path in files:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
        roles = Roles([str(folder)])
        return roles.by_name, roles.dropped, rule_against(Step(["git", "push"]), [str(folder)])

    def check(data):
        assert read(data) == read(as_windows_saves(data))

    seeds = [
        'name = "a"\ndescription = "d"\ndeveloper_instructions = "i"\nsandbox_mode = "read-only"',
        '[agents.scout]\nconfig_file = "agents/a.toml"\n[agents.b]\nconfig_file = "~/b"',
        'prefix_rule(pattern=["git", ["push", "tag"]], decision="forbidden")',
    ]
    return Target(check, seeds, 'model= \\u0000 """ [[ {a=1} ~a 1, [], None,')


def codex_payloads(folder):
    """The answer is JSON or nothing, and never a plain `allow`."""
    payloads = sorted(DATA.parent.glob("hosts/codex/payloads/*.json"))
    return hook_target(folder, [path.read_text() for path in payloads], REMIT_HOOK_HOST="codex")


def codex_transcripts(folder):
    """Whatever precedes the sound rows, they are read, and a spawn gets an effort that exists."""
    guard, path = Guard(folder), folder / "rollout-fuzz.jsonl"
    guard.policy('[main]\naccess = "read-only"\n[subagents]\ndefault_model = "haiku"')
    codex, transcripts = Codex(guard), Transcripts()
    event = AgentFinished("", False, payload={"transcript_path": str(path)}, caller=Caller(id="a"))

    def row(kind, **payload):
        return {"type": kind, "payload": payload}

    def item(kind, call_id, **rest):
        return row("response_item", type=kind, call_id=call_id, **rest)

    last = json_lines(
        row("turn_context", effort="low"),
        item("function_call", "last"),
        item("function_call_output", "last", output="Unknown model"),
    )

    def check(data):
        path.write_bytes(data)
        with chdir(folder):
            effort = codex.spawn(transcript=str(path))["updatedInput"].get("reasoning_effort")
        assert effort in EFFORTS
        path.write_bytes(data + b"\n" + last.encode())
        assert transcripts.of("a", event).parent != ""
        assert own_effort(event) == "low"
        assert transcripts.shows_work(event) and "last" in transcripts.failed_calls(event)

    source = {"subagent": {"thread_spawn": {"parent_thread_id": "p", "depth": 1}}}
    starts = [{"originator": "codex-tui", "source": source}, {"originator": "codex_exec"}]
    rest = [row("turn_context", effort="ultra"), item("function_call_output", "c", output="{}")]
    seeds = [json_lines(row("session_meta", **start), *rest) for start in starts]
    return Target(check, seeds, f"\\ud800 \\u0000 minimal {'[' * 60}", is_json=True)


TARGETS = [codex_patches, codex_patches_applied, codex_roles, codex_payloads, codex_transcripts]
