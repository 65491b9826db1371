"""The time and peak memory of `remit report` and `remit replay` on generated transcripts.

    python benchmarks/report.py [--megabytes 1000] [--shape typical|many|huge] [--replay]

typical: sessions of eight subagents, with replies of three rows and tool results of 1 to 20 kB.
many:    one transcript of nothing but small replies, each with an id of its own.
huge:    one transcript, nearly all of it a single line.

It fails unless the report's output tokens equal those that were written.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import count, cycle
from pathlib import Path

MODELS = ("claude-opus-4-6", "claude-sonnet-4-5", "claude-haiku-4-5")
COMMANDS = ("git diff --stat", "grep -rn name src | head", "ls -la", "cat a.py", "npm test")
OUTPUT_TOKENS = 50


class Writer:
    def __init__(self, store: Path, project: Path) -> None:
        self.store = store
        self.project = str(project)
        self.size = 0
        self.replies = 0

    def write(self, file, row: dict) -> None:
        place = {"cwd": self.project, "entrypoint": "cli", "timestamp": "2026-06-01T12:00:00.000Z"}
        self.size += file.write(json.dumps(row | place) + "\n")

    def reply(self, file, model: str, *blocks: dict) -> None:
        self.replies += 1
        for block in blocks:
            usage = {
                "input_tokens": 10,
                "output_tokens": OUTPUT_TOKENS if block is blocks[-1] else 1,
                "cache_read_input_tokens": 40_000,
                "cache_creation_input_tokens": 900,
            }
            id = f"msg_{self.replies:024}"
            message = {"id": id, "model": model, "content": [block], "usage": usage}
            self.write(file, {"type": "assistant", "message": message, "effort": "high"})

    def conversation(self, path: Path, model: str, rng: random.Random) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w") as file:
            for _ in range(rng.randint(5, 40)):
                command = {"command": rng.choice(COMMANDS)}
                call = {"type": "tool_use", "id": f"t{self.replies}", "name": "Bash"}
                thinking = {"type": "thinking", "thinking": "thought " * 100}
                text = {"type": "text", "text": "word " * 40}
                self.reply(file, model, thinking, text, call | {"input": command})
                result = {"type": "tool_result", "content": 'a "line"\n' * rng.randint(90, 1800)}
                self.write(file, {"type": "user", "message": {"content": [result]}})

    def typical(self, size: int) -> None:
        rng, models = random.Random(0), cycle(MODELS)
        for session in count():
            if self.size >= size:
                return
            self.conversation(self.store / f"s{session}.jsonl", MODELS[0], rng)
            for agent in range(8):
                path = self.store / f"s{session}/subagents/agent-a{agent}.jsonl"
                self.conversation(path, next(models), rng)
                path.with_suffix(".meta.json").write_text('{"agentType": "general-purpose"}')

    def many(self, size: int) -> None:
        with (self.store / "s.jsonl").open("a") as file:
            while self.size < size:
                self.reply(file, MODELS[0], {"type": "text", "text": "ok"})

    def huge(self, size: int) -> None:
        self.many(10_000)
        with (self.store / "s.jsonl").open("a") as file:
            file.write('{"type": "user", "message": "')
            while self.size < size:
                self.size += file.write("x" * 1_000_000)
            file.write('"}\n')
        self.many(self.size + 10_000)


def measure(command: str, home: Path, project: Path) -> tuple[dict, str]:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, "-m", "remit", command, "--json"],
            cwd=project,
            env={"HOME": str(home), "PATH": os.environ["PATH"]},
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit(f"remit {command} failed")
        output.seek(0)
        peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        cpu = usage.ru_utime + usage.ru_stime
        return json.load(output), f"{seconds:.1f} s ({cpu:.1f} s of CPU), peak {peak:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--shape", choices=("typical", "many", "huge"), action="append")
    parser.add_argument("--replay", action="store_true", help="also time `remit replay`")
    options = parser.parse_args()
    for shape in options.shape or ("typical", "many", "huge"):
        with tempfile.TemporaryDirectory() as folder:
            home, project = Path(folder, "home"), Path(folder, "project")
            writer = Writer(home / ".claude/projects/project", project)
            writer.store.mkdir(parents=True)
            project.mkdir()
            getattr(writer, shape)(options.megabytes * 1_000_000)
            report, figures = measure("report", home, project)
            if report["total"]["tokens"]["output"] != writer.replies * OUTPUT_TOKENS:
                sys.exit(f"{shape}: the report's total is wrong: {report['total']}")
            size = f"{writer.size / 1e6:,.0f} MB, {writer.replies:,} replies"
            print(f"report, {shape}: {size}: {figures}", flush=True)
            if options.replay and shape == "typical":
                replay, figures = measure("replay", home, project)
                print(f"replay, {replay['calls']:,} calls, {replay['denied']:,} denied: {figures}")


if __name__ == "__main__":
    main()
