"""Fuzz one of Remit's own parsers with atheris.

    python -m benchmarks.fuzz shell sed --seconds 600

Each target checks a property, which its docstring states. The shortest input for each kind of fault
is saved in the current folder, and `--replay FILE` runs it again. No fuzzed command is executed.
"""

import argparse
import json
import multiprocessing
import os
import random
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["remit"]):
    from benchmarks.fuzz import codex, commands, copilot, files, messages
    from remit.guards import faults

MODULES = (commands, files, messages, codex, copilot)
TARGETS = {target.__name__: target for module in MODULES for target in module.TARGETS}
ODD_VALUES = [None, True, 0, -1, 1.5, 10**30, "", "\0", "\ud800", "a" * 300, [], [[]], {}, {"": 1}]
SLOW_SECONDS = 2  # of CPU time, for one input
FLAGS = ["-timeout=120", "-max_len=4096", "-len_control=20", "-verbosity=0"]
OUTPUT = Path.cwd()


class Campaign:
    """Goes on after a fault. It stops by CPU time, so a busy machine does not shorten it."""

    def __init__(self, name, check, seconds):
        self.name, self.check = name, check
        self.end = cpu_time() + seconds
        self.inputs, self.faults, self.caught = 0, {}, []

    def __call__(self, data):
        started = cpu_time()
        self.inputs += 1
        try:
            self.check(data)
            assert cpu_time() - started < SLOW_SECONDS, "too slow"
        except Exception as error:
            self.caught.append(error)
        while self.caught:
            self._keep(self.caught.pop(), data)
        if started > self.end:
            self.finish()

    def finish(self):
        print(f"{self.name}: {self.inputs:,} inputs, {len(self.faults)} kinds of fault", flush=True)
        os._exit(bool(self.faults))

    def noticing(self, boundary):
        """The hook's error boundary hides a crash. Bad input is meant to end there."""

        def call(error, *rest):
            is_bad_input = type(error) is ValueError or isinstance(error, UnicodeError)
            if not is_bad_input and error not in self.caught:
                self.caught.append(error)
            return boundary(error, *rest)

        return call

    def _keep(self, error, data):
        place = traceback.extract_tb(error.__traceback__)[-1]
        kind = f"{self.name}-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if kind not in self.faults:
            print(kind, *traceback.format_exception(error, limit=-4), sep="\n", flush=True)
        if len(data) <= self.faults.setdefault(kind, len(data)):
            self.faults[kind] = len(data)
            OUTPUT.joinpath(f"fault-{kind}").write_bytes(data)


def cpu_time():
    return sum(os.times()[:4])


def mutate_json(data, most_bytes, seed):
    """Most changes to its bytes only make JSON invalid, so three in four change one value."""
    generator, lines = random.Random(seed), data.split(b"\n")
    at = generator.choice([at for at, line in enumerate(lines) if line] or [0])
    try:
        if seed % 4:
            lines[at] = json.dumps(changed(json.loads(lines[at]), generator)).encode()
            return b"\n".join(lines)[:most_bytes]
    except (ValueError, RecursionError):
        pass
    return atheris.Mutate(data, most_bytes)


def changed(value, generator):
    if value and isinstance(value, dict | list) and generator.random() < 0.9:
        key = generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if generator.random() < 0.1:
            del value[key]
        else:
            value[key] = changed(value[key], generator)
        return value
    if isinstance(value, str) and generator.random() < 0.6:
        text = value.encode(errors="replace")
        return atheris.Mutate(text, len(text) + 20).decode(errors="replace")
    return generator.choice(ODD_VALUES)


def fuzz(name, scratch, options):
    """libFuzzer can be started only once, so each target has a process to itself."""
    for folder in ("project", "seeds"):
        (scratch / folder).mkdir()
    kept = {"PATH": os.environ["PATH"]}
    os.environ.clear()
    os.environ.update(kept, HOME=f"{scratch}/home", CLAUDE_CONFIG_DIR=f"{scratch}/config")
    target = TARGETS[name](scratch / "project")
    campaign = Campaign(name, target.check, options.seconds)
    faults.denial = campaign.noticing(faults.denial)
    faults.verdict_after = campaign.noticing(faults.verdict_after)
    if options.replay:
        campaign(options.replay.read_bytes())
        campaign.finish()

    for number, seed in enumerate(target.seeds):
        (scratch / "seeds" / str(number)).write_text(seed)
    tokens = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.tokens.split())
    (scratch / "tokens").write_text("".join(f'"{token}"\n' for token in tokens))
    mutator = {"custom_mutator": mutate_json} if target.is_json else {}
    arguments = [name, *FLAGS, f"-dict={scratch}/tokens", f"{scratch}/seeds"]
    atheris.Setup(arguments, campaign, **mutator)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("targets", nargs="+", choices=[*TARGETS, "all"])
    parser.add_argument("--seconds", type=int, default=600, help="of CPU time, for each target")
    parser.add_argument("--replay", type=Path, metavar="FILE")
    options, failed = parser.parse_args(), False
    for name in TARGETS if "all" in options.targets else options.targets:
        with tempfile.TemporaryDirectory(prefix="remit-fuzz-") as scratch:
            arguments = name, Path(scratch).resolve(), options
            process = multiprocessing.get_context("fork").Process(target=fuzz, args=arguments)
            process.start()
            process.join()
            failed |= process.exitcode != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
