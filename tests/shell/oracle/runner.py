"""Run generated commands that are judged read-only under real bash and zsh, and compare.

python -m tests.shell.oracle.runner --count 50000 --seed 1
"""

import argparse
import functools
import os
import random
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from remit import programs
from remit.model import effects
from remit.shell import analyse
from tests.shell import fixture
from tests.shell.oracle import from_tables, grammar, punctuation

SHELLS = {"bash": "--norc", "zsh": "-f"}
SOURCES = {"grammar": grammar.script, "tables": from_tables.command, "marks": punctuation.command}
BATCH = 250
PATIENCE = 3  # seconds, after which a command is taken to be waiting or looping

# A file for each process, since long records that are appended at once get mixed.
_ARGV = """#!/bin/sh
cd -P . && printf '%s\\0' "$#" "$PWD" "$@" >> "$ARGV_LOG.$$"
"""


class Oracle:
    def __init__(self, folder):
        self.template, self.root, self.tools = (folder / name for name in ("new", "used", "tools"))
        fixture.build(self.template)
        self.tools.mkdir()
        (self.tools / "argv").write_text(_ARGV)
        (self.tools / "argv").chmod(0o755)
        self.counts = Counter()
        self.tried = set()
        self._restore()

    def _restore(self):
        shutil.rmtree(self.root, ignore_errors=True)
        shutil.copytree(self.template, self.root, symlinks=True)
        self.clean = fixture.snapshot(self.root)

    def foreseen(self, command):
        """The calls of `argv` that Remit expects. None unless the command only reads locally."""
        calls, judge = [], programs.judge

        def record(call):
            (calls.append if call.words[0].value == "argv" else judge)(call)

        with mock.patch.object(programs, "judge", record):
            steps = analyse(command, f"{self.root}/repo", fixture.environment(self.root))
        kinds = {type(effect) for step in steps for effect in step.all_effects}
        return calls if kinds <= {effects.Read, effects.ShowsEnvironment} else None

    def faults(self, commands):
        """What real shells did that Remit did not expect. Runs only what it judges read-only."""
        expected = {each: self.foreseen(each) for each in commands if each not in self.tried}
        self.tried.update(expected)
        passed = [command for command, calls in expected.items() if calls is not None]
        self.counts.update(generated=len(expected), run=len(passed))
        changed, seen = self.run(passed)
        if changed:
            return self._blame(passed, changed)
        self.counts["calls compared"] += len(seen)
        missed = {
            passed[number]: f"{shell} passed {words} in {folder}"
            for number, shell, folder, words in seen
            if not any(_covers(call, folder, words) for call in expected[passed[number]])
        }
        return list(missed.items())

    def _blame(self, commands, changed):
        if len(commands) == 1:
            return [(commands[0], f"changed {changed}")]
        halves = commands[: len(commands) // 2], commands[len(commands) // 2 :]
        results = [(half, self.run(half)[0]) for half in halves]
        found = [fault for half, paths in results if paths for fault in self._blame(half, paths)]
        return found or [("\n".join(commands), f"together changed {changed}")]

    def run(self, commands):
        """The paths that changed, and each call of `argv`."""
        log = self.tools / "log"
        log.mkdir()
        for shell in SHELLS:
            done = 0
            while done < len(commands):
                done += self._run_until_stuck(shell, commands, done) + 1
        seen = [call for path in log.iterdir() for call in _calls_in(path)]
        shutil.rmtree(log)
        changed = fixture.changes(self.clean, fixture.snapshot(self.root))
        if changed:
            self._restore()
        return changed, seen

    def _run_until_stuck(self, shell, commands, first):
        """Each runs through `eval`, as in Claude Code, in a subshell. Returns how many ended."""
        lines = [f"export PATH=$PATH:{self.tools} TMPPREFIX=$TMPDIR/zsh ARGV_LOG"]
        for number, command in enumerate(commands[first:], first):
            lines.append(f"ARGV_LOG={self.tools}/log/{number}.{shell}")
            lines.append(f"(eval -- {shlex.quote(command)}) < /dev/null > /dev/null 2>&1; echo")
        (self.tools / "batch").write_text("\n".join([*lines, "sleep 0.1"]))
        line = [
            *fixture.confined(self.root, self.tools),
            shell,
            SHELLS[shell],
            self.tools / "batch",
        ]
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            ended = 0
            while select.select([process.stdout], [], [], PATIENCE)[0]:
                if not (marks := process.stdout.read1()):
                    assert process.wait() == 0, f"{shell} did not get through its batch"
                    return ended
                ended += len(marks)
            process.kill()
        self.counts["cut short"] += 1
        return ended


def _calls_in(path):
    number, shell, _ = path.name.split(".")
    fields = os.fsdecode(path.read_bytes()).split("\0")[:-1]
    at = 0
    while at < len(fields):
        end = at + 2 + int(fields[at])
        yield int(number), shell, fields[at + 1], fields[at + 2 : end]
        at = end


def _covers(call, folder, actual):
    """Whether everything that Remit claims of a call holds of this real one."""
    if call.folder is not None and os.path.realpath(call.folder) != folder:
        return False
    places = {0}
    for word in call.words[1:]:
        reached = {at + 1 for at in places if at < len(actual) and _fits(word, actual[at], True)}
        if word.many:
            for at in range(len(actual)):
                if at in reached and _fits(word, actual[at], False):
                    reached.add(at + 1)
            reached |= places
        places = reached
    return len(actual) in places


def _fits(word, text, is_first):
    if word.value is not None:
        return text == word.value
    if text.startswith("-") and not word.may_be_option:
        return False
    if word.numeric and text.strip(" -0123456789"):
        return False
    if word.pattern is not None and word.matches:
        return os.path.normpath(text) in map(os.path.normpath, (*word.matches, word.pattern))
    if word.many:
        return not is_first or text.startswith(word.prefix) or word.prefix.startswith(text)
    return text.startswith(word.prefix) and text.endswith(word.suffix)


def verdict(command, root):
    steps = analyse(command, f"{root}/repo", fixture.environment(root))
    found = [effect for step in steps for effect in step.all_effects]
    facts = ("kind", "path", "level", "variable")
    return {tuple(getattr(effect, name, None) for name in facts) for effect in found}


def respelling_faults(generator, root, count):
    faults = []
    for _ in range(count):
        first, *others = from_tables.respellings(generator)
        expected = verdict(first, root)
        faults += [
            (other, f"differs from {first}") for other in others if verdict(other, root) != expected
        ]
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--count", type=int, default=2000, help="how many distinct commands to run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=SOURCES)
    options = parser.parse_args()
    generator = random.Random(options.seed)
    sources = [SOURCES[options.only]] if options.only else SOURCES.values()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        oracle, total = Oracle(Path(folder).resolve()), 0
        rounds = [functools.partial(respelling_faults, generator, oracle.root, BATCH // 10)]
        for source in sources:
            rounds.append(
                lambda make=source: oracle.faults([make(generator) for _ in range(BATCH)])
            )
        while oracle.counts["run"] < options.count:
            for one_round in rounds:
                for command, fault in one_round():
                    total += 1
                    print(f"{command!r}\n    {fault}", flush=True)
            oracle.counts["respelled"] += BATCH // 10
            print(dict(oracle.counts, faults=total), file=sys.stderr, flush=True)
    return bool(total)


if __name__ == "__main__":
    sys.exit(main())
