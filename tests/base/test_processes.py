import os
import struct
import subprocess

from remit.base import processes

WORDS = ["claude", "--agents", '{"a": {"prompt": "b c"}}', "", "what is --agent-id for, é?"]


def test_a_process_has_its_arguments_whole_and_its_parent():
    command = ["/bin/sh", "-c", "echo; read x", *WORDS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        assert processes.arguments(child.pid) == command
        assert processes.parent(child.pid) == os.getpid()
    assert (processes.arguments(child.pid), processes.parent(child.pid)) == ([], 0)


def test_macos_arguments_are_split_from_the_path_and_the_environment():
    for padding in (1, 8):
        head = struct.pack("i", len(WORDS)) + b"/my tools/claude" + bytes(padding)
        data = head + "\0".join([*WORDS, "KEY=--agent-id", "", ""]).encode()
        assert processes.split_procargs(data) == WORDS
    assert processes.split_procargs(b"") == []
