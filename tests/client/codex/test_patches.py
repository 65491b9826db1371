"""Remit's reading of a patch, held against what the real Codex makes of it."""

import os
import random
import subprocess

from remit.hosts.common.patches import edits_of, effects_of
from remit.model.effects import Write

ROUNDS = int(os.environ.get("REMIT_TEST_PATCHES", "60"))
LINES = ("one", "two", "", "  three", "four  ", "*** Add File: quoted", "é\u2014", "@@")
NAMES = ("a", "b c", "sub/é", "~", "sub/../d")


def update(chance, lines):
    at, body = 0, []
    while at < len(lines) and (not body or chance.random() < 0.5):
        at = chance.randrange(at, len(lines))
        body.append(chance.choice(["@@", f"@@ {lines[at - 1]}"]) if at else "@@")
        for line in lines[at : (at := at + chance.randrange(4))]:
            body.append(
                chance.choice("  -")
                + chance.choice([line, line.strip(), line.replace("\u2014", "-")])
            )
        body.insert(chance.choice([len(body), -1]) if body[-1][0] != "@" else len(body), "+new")
    return body + ["*** End of File"] * (at >= len(lines) and chance.random() < 0.5)


def random_patch(chance, folder):
    (folder / "sub").mkdir(parents=True)
    patch = ["*** Begin Patch"]
    for name in chance.sample(NAMES, 3):
        lines, ending = chance.choices(LINES, k=8), chance.choice(["\n", "\n", "\r\n"])
        action = chance.choice(["Add", "Update", "Update", "Delete"])
        patch.append(f"*** {action} File: {name}" + chance.choice(["", " ", "\xa0"]))
        if action == "Add":
            patch += [f"+{line}" for line in lines]
            continue
        (folder / name).write_bytes((ending.join(lines) + ending * chance.randrange(2)).encode())
        if action == "Update":
            patch += [f"*** Move to: {name}2"] * (chance.random() < 0.3) + update(chance, lines)
    return "\n".join([*patch, "*** End Patch"])


def contents(folder):
    return {str(path): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def plain(files):
    """Older clients keep neither a file's line ends nor its own spelling of unchanged lines."""
    return {path: data.decode().replace("\u2014", "-").split() for path, data in files.items()}


def test_every_file_that_a_patch_changes_is_named_and_its_contents_foreseen(codex_client, tmp_path):
    applied = 0
    for seed in range(ROUNDS):
        folder = tmp_path / str(seed)
        patch = random_patch(random.Random(seed), folder)
        before = contents(folder)
        command = ["unshare", "-rn", codex_client, "--codex-run-as-apply-patch", patch]
        done = subprocess.run(command, cwd=folder, env={"PATH": os.defpath}, capture_output=True)
        after = contents(folder)
        named = {one.path for one in effects_of(patch, str(folder)) if isinstance(one, Write)}
        assert {path for path, _ in before.items() ^ after.items()} <= named, patch
        if done.returncode == 0:
            applied += 1
            for edit in edits_of(patch, str(folder)):
                found = before.pop(edit.moved_from or edit.path, b"")
                before |= {edit.path: edit.change(found)} if edit.change else {}
            assert plain(before) == plain(after), patch
    assert applied > ROUNDS / 3
