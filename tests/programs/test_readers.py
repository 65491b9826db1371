"""Readers name the files whose contents they show, since secrets are checked on those."""

import pytest

from remit.model.effects import Read, ShowsEnvironment
from tests.programs.judging import beyond_reading, effects_of, is_unproven, paths


@pytest.mark.parametrize(
    ("command", "read"),
    [
        ("head -n 5 a - b", "a b"),
        ("cut -d = -f 2 .env", ".env"),
        ("ls -l .env; stat .env; file .env", ""),
        ("grep .env a", "a/**"),
        ("grep -e .env a", "a/**"),
        ("grep -f patterns a", "patterns a/**"),
        ("grep KEY", ""),
        ("grep -r KEY", "./**"),
        ("grep -r --include=.env KEY src", ".env src/**"),
        ("grep -r --exclude .env KEY src", "src/**"),
        ("rg -g '*.{env,md}' -g '!.env.local' KEY src", "*.env .env *.md .md src/**"),
        ("rg --files .ssh", ""),
        ("sed -n /.env/p a", "a"),
        ("sed 'r .env' a", "a .env"),
        ("awk -F= 1 n=1 a", "a"),
        ("jq .env a", "a"),
        ("jq --arg a .env --rawfile b c . d", "c d"),
        ("jq -n '$ARGS' --args .env", ""),
        ("jq -f filter a", "filter a"),
        ("yq .env a", "a"),
        ("base64 -i .env", ".env"),
        ("dd if=.env", ".env"),
        ("find . -name .env", ""),
        ("find . -name .env -exec cat {} +", "./** .env"),
        ("find . -name .env -prune -o -exec cat {} +", "./**"),
        ("xargs -a .env", ".env"),
    ],
)
def test_a_reader_reports_exactly_what_it_reads(command, read):
    assert paths(Read, command) == set(read.split())
    assert beyond_reading(command) == []


@pytest.mark.parametrize(
    ("command", "variables"),
    [
        ("env", [None]),
        ("env -i", []),
        ("printenv HOME NPM_TOKEN", ["NPM_TOKEN"]),
        ("jq -n '$ENV | keys'", [None]),
        ("jq -n '# a \" quote\nenv'", [None]),
        ("jq -n '# \\\n \" \nenv'", [None]),
        ("jq '. # the env' a", []),
        ("jq -n '\"\\(env.API_KEY)\"'", ["API_KEY"]),
        ("jq '{env: .spec.env, note: \"env\"} | $env' a", []),
        ('awk \'BEGIN {print ENVIRON["HOME"], ENVIRON["API_KEY"]}\'', ["API_KEY"]),
    ],
)
def test_printing_the_environment_or_a_secret_variable_is_reported(command, variables):
    found = [
        effect.variable for effect in effects_of(command) if isinstance(effect, ShowsEnvironment)
    ]
    assert found == variables


@pytest.mark.parametrize("name", ["cat", "/bin/cat", "/opt/homebrew/bin/gcat", "gcat"])
def test_a_program_is_known_in_the_systems_folders(name):
    assert not is_unproven(f"{name} a")


@pytest.mark.parametrize("name", ["./cat", "bin/cat", "/tmp/cat", "/usr/bin/../../tmp/cat", "catt"])
def test_a_program_elsewhere_is_unproven(name):
    assert is_unproven(f"{name} a")


@pytest.mark.parametrize("shadow", ["json.py", "argparse/__init__.py"])
def test_json_tool_is_unproven_where_the_folder_shadows_a_module(shadow, tmp_path):
    (tmp_path / "argparse").mkdir()
    assert not is_unproven("python3 -m json.tool a", tmp_path)
    (tmp_path / shadow).touch()
    assert is_unproven("python3 -m json.tool a", tmp_path)
    assert not is_unproven("python3 -I -m json.tool a", tmp_path)


def test_json_tool_is_unproven_after_a_write_of_json_py(tmp_path):
    assert is_unproven("echo 1 > json.py; python3 -m json.tool a", tmp_path)
