import subprocess

import pytest

from remit.base.paths import PathRules, resolve, resolve_all

PATTERNS = [
    "*.md", "docs", "docs/", "/docs", "docs/*.md", "src/**", "**/tests", "src/**/*.py", "a?c",
    "[a-c]*", "**", "*", "src/*", "**/deep/**", "sp ace/é*",
]  # fmt: skip
FILES = [
    "a.md", "docs/a.md", "docs/x/a.md", "src/docs/a.txt", "src/a.py", "src/x/deep/a.py", "abc",
    "tests/t.py", "src/tests/t.py", "z/y", "sp ace/été",
]  # fmt: skip


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_matches_the_files_that_git_would_ignore(project, pattern):
    (project / ".gitignore").write_text(pattern)
    asked = subprocess.run(
        ["git", "check-ignore", "-z", "--stdin"],
        input="\0".join(FILES),
        capture_output=True,
        text=True,
    )
    rules = PathRules([pattern], str(project), "/home/u")
    matched = [name for name in FILES if rules.matches(f"{project}/{name}")]
    assert matched == asked.stdout.split("\0")[:-1]


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("~/notes/**", "/home/u/notes/a", "/p/app/notes/a"),
        ("//srv/*.log", "/srv/a.log", "/p/app/srv/a.log"),
        ("./src", "/p/app/src/a", "/p/app/x/src/a"),
        ("../sibling/**", "/p/sibling/a", "/p/other/a"),
        ("**", "/p/app/a", "/p/application/a"),
    ],
)
def test_each_anchor_starts_where_it_says(pattern, inside, outside):
    rules = PathRules([pattern], "/p/app", "/home/u")
    assert rules.matches(inside)
    assert not rules.matches(outside)


def test_the_last_matching_pattern_decides():
    rules = PathRules(["src/**", "!src/gen/**", "src/gen/keep.py"], "/p", "/h")
    matched = [rules.matches(f"/p/src/{name}") for name in ("a.py", "gen/a.py", "gen/keep.py")]
    assert matched == [True, False, True]


def test_only_what_takes_access_away_ignores_letter_case():
    assert PathRules(["*.key"], "/p", "/h", forbidding=True).matches("/P/A.KEY")
    permitting = PathRules(["src/**", "!src/gen"], "/p", "/h")
    assert not permitting.matches("/p/SRC/a")
    assert not permitting.matches("/p/src/GEN/a")


def test_a_link_is_followed_unless_it_is_itself_the_target(tmp_path):
    (tmp_path / "link").symlink_to("/elsewhere/file")
    assert resolve(f"{tmp_path}/link") == "/elsewhere/file"
    assert resolve(f"{tmp_path}/link", follows_link=False) == f"{tmp_path}/link"
    assert resolve(f"{tmp_path}/link/", follows_link=False) == "/elsewhere/file"


def test_resolving_many_paths_at_once_gives_what_each_gives_alone(tmp_path):
    (tmp_path / "real/inner").mkdir(parents=True)
    (tmp_path / "link").symlink_to("real/inner")
    (tmp_path / "real/inner/dead").symlink_to("../missing")
    names = ("link", "link/", "link/..", "link/dead", "link/new", "link/../new/deep", "real/.")
    given = [f"{tmp_path}/{name}" for name in names]
    assert list(resolve_all(given)) == list(map(resolve, given))
