"""The hazard tables' own examples hold, and so does what handlers add to them."""

import pytest

from remit.base.errors import RemitError
from remit.model.effects import ChangesSource, Destructive, Git, Remote, ShowsEnvironment
from remit.programs.hazards.catalog import hazard_files
from remit.programs.hazards.table_format import compile_hazards, read_hazards
from tests.programs.judging import effects_of, steps_of

RULES = {
    f"{path.stem}-{number}": rule
    for path in hazard_files()
    for number, rule in enumerate(read_hazards(path).rule, 1)
}


def harms(command):
    found = set()
    for effect in effects_of(command):
        match effect:
            case Destructive():
                found |= {"destructive", "runs"}
            case Remote("write"):
                found |= {"remote write", "runs"}
            case ShowsEnvironment():
                found.add("secret")
            case Git("full"):
                found.add("removes hooks")
    return found | {"edit" for step in steps_of(command) if step.is_edit}


@pytest.mark.parametrize("name", RULES)
def test_a_rule_has_examples_and_near_misses_and_they_hold(name):
    rule = RULES[name]
    assert rule.matches
    assert rule.misses
    assert bool(rule.reason) == (rule.effect == "destructive")
    assert [line for line in rule.matches if rule.effect not in harms(line)] == []
    assert [line for line in rule.misses if rule.effect in harms(line)] == []


@pytest.mark.parametrize(
    ("command", "destroys"),
    [
        ("aws s3 rb s3://a --force", True),
        ("aws s3 sync . s3://a --delete", True),
        ("aws ec2 terminate-instances --instance-ids 1", True),
        ("gcloud sql instances delete a", True),
        ("az group delete -n a", True),
        ("gh api -X DELETE repos/a/b", True),
        ("curl -X DELETE https://api.github.com/repos/a/b", True),
        ("ssh host 'cd app && docker compose down -v'", True),
        ("aws ec2 terminate-instances --dry-run", False),
        ("aws s3 sync . s3://a", False),
        ("gcloud compute instances stop delete", False),
        ("az group create -n delete", False),
        ("gh api -X DELETE repos/a/b/issues/1/labels/c", False),
    ],
)
def test_deleting_a_remote_resource_is_destructive(command, destroys):
    assert "remote write" in harms(command)
    assert ("destructive" in harms(command)) == destroys


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("gh api -X PUT repos/a/b/contents/src/a.py -f message=m", ["src/a.py"]),
        ('gh api -X DELETE "/repos/$repo/contents/docs/%2e%2e/a?ref=b"', ["a"]),
        ('gh api -X PUT "repos/a/b/contents/$file"', [None]),
        ('gh api -X PUT "$endpoint" -f message=m', [None]),
        ("gh api repos/a/b/git/trees --input tree.json", [None]),
        ("gh api graphql -f query='mutation { createCommitOnBranch(input: $a) }'", [None]),
        ("glab api -X PUT projects/a%2Fb/repository/files/src%2Fa.py", ["src/a.py"]),
        ("curl -X PUT https://api.github.com/repos/a/b/contents/a -d @b", ["a"]),
        ("gh api repos/a/b/contents/a", []),
        ("gh api -X PUT repos/a/b/pulls/1/merge -f commit_message=m", []),
        ("gh api repos/a/b/git/refs -f ref=refs/heads/c", []),
    ],
)
def test_a_commit_through_a_forges_api_names_its_files(command, files):
    assert [each.path for each in effects_of(command) if isinstance(each, ChangesSource)] == files


def test_runners_inside_runners_end():
    assert harms("yarn -a " * 200 + "test") == set()


def test_a_name_that_no_table_defines_is_refused(tmp_path):
    path = tmp_path / "table.toml"
    path.write_text("[[rule]]\neffect = 'secret'\ncommands = ['@a b']\nmatches = []\nmisses = []")
    with pytest.raises(RemitError, match="the name 'a'"):
        compile_hazards([path])
