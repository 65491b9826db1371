"""The level that each git command needs, and the files that it reads and writes."""

import subprocess

import pytest

from remit.model import effects
from tests.programs.judging import beyond_reading, effects_of, paths
from tests.shell import fixture


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    root = tmp_path_factory.mktemp("git")
    repo = fixture.build(root)
    more = "git worktree add -q ../linked -b side; git branch docs; rm table.txt; touch .env"
    subprocess.run(["sh", "-ec", more], cwd=repo, env=fixture.environment(root), check=True)
    return repo


@pytest.fixture
def linked(repo):
    return repo.parent / "linked"


def level(command, folder):
    found = effects_of(command, folder)
    if any(isinstance(effect, effects.Forbidden) for effect in found):
        return "forbidden"
    levels = [effect.level for effect in found if isinstance(effect, effects.Git)]
    return max(["read", *levels], key=effects.GIT_LEVELS.index)


def rows(**commands_by_level):
    return [
        (line.strip(), name)
        for name, text in commands_by_level.items()
        for line in text.strip().splitlines()
    ]


@pytest.mark.parametrize(
    ("command", "expected"),
    rows(
        read="""
            git fetch --all --prune
            git fetch origin main pull/7/head
            git fetch origin +main:refs/remotes/origin/main
            git fetch origin "$(git branch --show-current)"
            git remote update --prune
            git rebase --show-current-patch
            git refs list
            HUSKY=0 git status
            git -c core.hooksPath=/dev/null status
        """,
        commit="""
            git add a.txt src
            git add -A src
            git add src/*.py
            git add -- "src/$name"
            cd src && git add .
            git commit -qm 'fix -a -n' a.txt
            git commit -m "$message" --fixup HEAD
            git -c user.name=Bot -c commit.gpgsign=false commit -m x
            git fetch origin pull/7/head:review
            git fetch origin tag v2
            git fetch --tags
            git fetch --depth 1
            git fetch origin -- "$refspec"
            git -C "$folder" fetch
            git commit -mn
            git commit --no-verify --verify -m x
            HUSKY=1 SKIP= git commit -m x
            HUSKY=0 npm ci && git commit -m x
            env HUSKY=0 npm ci && git commit -m x
            export SKIP=lint; unset SKIP; git commit -m x
            HOME=/tmp/h git commit -m x
            GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=user.name GIT_CONFIG_VALUE_0=a git commit -m x
            git mv a.txt c.txt
            git rm -r --cached docs
            git apply fix.patch
            git -C ../linked add -A
            cd ../linked && git reset --hard
        """,
        push="""
            git add .
            git add -A
            git add --update
            git add :/
            git add '*'
            git add ':!docs'
            git add -- "$f"
            git -C src add ..
            git commit -am x
            git commit -m x .
            git branch topic main
            git tag -a v2 -m x
            git switch -c topic
            git checkout -b topic origin/main
            git checkout old
            git checkout docs
            git checkout not-fetched-yet
            git checkout -
            git merge --no-ff old
            git pull --rebase origin main
            git push
            git push -n
            git merge -n old
            git branch -d old
            git branch --delete old docs
            git worktree add ../other
            git worktree remove ../linked
            git worktree prune
            git restore --staged a.txt
            git restore -S --source HEAD .
            git reset
            git reset -q HEAD a.txt
            git reset a.txt b.txt
            git reset -- old
            git revert --no-edit HEAD~2..HEAD
            git cherry-pick -x old
            git cherry-pick --skip
            git revert --abort
            git rebase --continue
            git -c core.editor=true rebase --abort
            git am --abort
            git bisect reset
            git push -u origin HEAD:topic
            git push -u origin "$(git branch --show-current)"
            git push origin $(git rev-parse --abbrev-ref HEAD) --tags
        """,
        full="""
            git commit --amend --no-edit
            git commit -m x "$maybe_amend"
            git push -uf origin main
            git push --force-with-lease
            git push origin +main
            git push origin :old
            git push origin $(git branch --show-current):main
            git push origin --delete old
            git push origin -- "$branch"
            git fetch origin +main:old
            git fetch --prune-tags
            git branch -D old
            git branch -df old
            git tag -f v1
            git switch -C old
            git checkout -f old
            git checkout a.txt
            git checkout table.txt
            git checkout old -- a.txt
            git restore --staged --source old a.txt
            git restore -SW a.txt
            git reset old
            git reset old -- a.txt
            git reset --soft HEAD~1
            git reset ':/message'
            git reset 'HEAD^{/a*}'
            git reset --hard HEAD
            git stash
            git stash pop
            git rebase -i main
            git rebase --skip
            git rebase main --onto --continue
            git am fix.patch
            git commit --no-verify -m x
            git commit --no-veri -m x
            git commit -qnm x
            git push --no-verif
            git merge --no-verify old
            git pull --no-verify
            git -c core.hooksPath=/dev/null commit -m x
            git -c CORE.HOOKSPATH= push
            git -c core.hooksPath=empty merge old
            HUSKY=0 git commit -m x
            HUSKY=$off git push
            export LEFTHOOK=false; git commit -m x
            env SKIP=ruff git commit -m x
            LEFTHOOK_EXCLUDE=lint timeout 9 git commit -m x
            HUSKY_SKIP_HOOKS=1 bash -c 'git commit -m x'
            OVERCOMMIT_DISABLE=1 git cherry-pick old
            SKIP_SIMPLE_GIT_HOOKS=1 git rebase --continue
            GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0= git commit -m x
            GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'" git commit -m x
            GIT_CONFIG_GLOBAL=/dev/null git commit -m x
            git clean -fd
            git remote add other ../other
            git worktree add -B old ../other
            git worktree remove --force ../linked
            git config user.name x
            git -C ../linked stash
            git -C ../linked commit --amend
            git --git-dir ../linked/.git reset old
        """,
        forbidden="""
            git -c alias.x=push x
            git -c remote.origin.mirror=true push
            git -c "$setting" status
            git push --forc
            git cherry-pick --strategy=mine old
            git --config-env=core.hooksPath=X commit
            git commit --am
            git add --no-such-option a.txt
            git log --no-such-option
            git co old
            git "$subcommand"
        """,
    ),
)
def test_a_command_needs_its_level(command, expected, repo):
    assert level(command, repo) == expected


@pytest.mark.parametrize(
    "command",
    [
        "git add -A",
        "git commit -am x",
        "git restore .",
        "git reset --hard",
        "git checkout -- a.txt",
    ],
)
def test_a_linked_worktree_is_its_agents_own(command, repo, linked):
    assert level(command, linked) == "commit"
    assert level(command.replace("git", f"git -C {repo}"), linked) != "commit"


@pytest.mark.parametrize(
    "setting",
    ["remote.origin.fetch +refs/*:refs/*", "fetch.pruneTags true", "core.sshCommand ./mine"],
)
def test_a_repositorys_config_can_make_a_plain_fetch_do_more(setting, project):
    assert level("git fetch", project) == level("git remote update", project) == "read"
    subprocess.run(["git", "config", *setting.split()], check=True)
    assert level("git fetch", project) == level("git remote update", project) == "commit"


def test_hiding_the_users_config_skips_the_hooks_that_it_names(repo, home):
    (home / ".gitconfig").write_text("[core]\nhooksPath = ~/hooks\n")
    found = effects_of("HOME=/tmp/h git commit -m x", repo, HOME=str(home))
    assert "full" in [effect.level for effect in found if isinstance(effect, effects.Git)]


def test_a_commit_message_in_a_here_document_needs_only_commit(repo):
    command = "git commit -m \"$(cat <<'EOF'\nDon't rm -rf $(x) `y`\n\n--amend\nEOF\n)\""
    assert [(type(e), e.level) for e in beyond_reading(command, repo)] == [(effects.Git, "commit")]


@pytest.mark.parametrize(
    ("command", "targets"),
    [
        ("git add a.txt; git commit -m x; git switch old; git merge main; git pull", set()),
        ("git rm --cached a.txt; git restore -S a.txt; git reset; git apply --cached x", set()),
        ("git mv a.txt src", {"a.txt", "src/a.txt"}),
        ("git -C src rm app.py", {"src/app.py/**"}),
        ("git restore -SW src ':!src/app.py'", {"src/**"}),
        ("cd src && git restore :/docs", {"docs/**"}),
        ("git checkout old a.txt b.txt", {"a.txt/**", "b.txt/**"}),
        ("git checkout table.txt", {"table.txt/**"}),
        ("git -C src reset --hard", {"*"}),
        ("git -C src clean -f", {"src/**"}),
        ("git rm -r .", {"./**"}),
        ("git rm 'src/*.py'", {"src/**"}),
        ('git rm -- "$f"', {"?"}),
        ("git --work-tree=/elsewhere restore a.txt", {"?"}),
        ("git apply fix.patch", {"b.txt"}),
        ("git apply missing.patch", {"?"}),
        ("git diff | git apply -R", {"?"}),
        ("git diff > fix.patch; git apply fix.patch", {"fix.patch", "?"}),
        ("git apply --directory=src fix.patch", {"?"}),
        ("git diff --output=out", {"out"}),
        ("git format-patch -1 -o out", {"out/*"}),
        ("git clone https://example.com/team/tool.git/", {"tool/**"}),
        ("git -C ../linked config a.b c", {".git/config"}),
        ("git config set --file .gitmodules a.b c", {".gitmodules"}),
    ],
)
def test_changing_working_files_is_a_write(command, targets, repo):
    assert paths(effects.Write, command, repo) == targets


def test_the_targets_of_a_patch_are_those_that_git_changes(tmp_path):
    repo = fixture.build(tmp_path)
    script = """
        git reset -q --hard; git mv b.txt 'new name.txt'; git rm -q table.txt; chmod +x data.json
        echo x > 'café.txt'; : > empty; echo y >> src/app.py; printf '\\0\\1' > log.gz
        git add -A; git diff --cached --binary > ../all.patch
        git diff --cached --name-only --no-renames -z; git reset -q --hard
    """
    made = subprocess.run(
        ["sh", "-ec", script], cwd=repo, env=fixture.environment(tmp_path), capture_output=True
    )
    changed = set(made.stdout.decode().strip("\0").split("\0"))
    assert len(changed) > 7
    assert paths(effects.Write, "git apply ../all.patch", repo) == changed
    patch = (tmp_path / "all.patch").read_text()
    assert paths(effects.Write, f"git apply <<'END'\n{patch}END", repo) == changed


@pytest.mark.parametrize(
    ("header", "targets"),
    [
        ("--- a/x\t2024-01-01 00:00:00\n+++ b/x\t2024-01-01 00:00:00", {"x"}),
        ("diff --git a/x b/x\n+++ b/y\n--- a/z", {"x", "y", "z"}),
        ("--- a/x 2024-01-01 00:00:00\n+++ b/x 2024-01-01 00:00:00", {"?"}),
        ('--- a/x\n+++ "b/y".md', {"?"}),
        ("--- a/x\n+++ b/y\r.md", {"?"}),
    ],
)
def test_a_name_that_git_would_cut_short_is_an_unknown_target(header, targets):
    patch = f"{header}\n@@ -1 +1 @@\n--- a comment\n+b\n"
    assert paths(effects.Write, f"git apply <<'END'\n{patch}END") == targets


@pytest.mark.parametrize(
    "command",
    [
        "git show HEAD:.env",
        "git -C src show main:.env",
        "git -C src show :0:../.env",
        "git cat-file -p HEAD:.env",
        "git diff .env",
        "git diff HEAD~1 -- ':(top).env'",
        "git log -p -- .env",
        "git log -L1,5:.env",
        "git blame .env",
        "git grep KEY -- .env",
        "git diff --no-index /dev/null .env",
        "git commit -F .env",
        "git add -f .env",
        "git mv .env notes.txt",
    ],
)
def test_printing_or_staging_a_file_reads_it(command, repo):
    assert {".env", ".env/**"} & paths(effects.Read, command, repo)


@pytest.mark.parametrize(
    "command",
    [
        "git log --oneline -- .env",
        "git diff --stat .env",
        "git diff -- ':!.env'",
        "git grep .env",
        "git check-ignore .env",
        "git ls-files .env",
        "git rm --cached .env",
        "git cat-file -e HEAD:.env",
    ],
)
def test_naming_a_file_does_not_read_it(command, repo):
    assert paths(effects.Read, command, repo) == set()


@pytest.mark.parametrize("command", ["git fetch", "git pull", "git push", "git ls-remote"])
def test_talking_to_a_remote_needs_only_remote_read(command, repo):
    assert [e.level for e in effects_of(command, repo) if isinstance(e, effects.Remote)] == ["read"]


@pytest.mark.parametrize(
    "command",
    [
        "git diff $(git merge-base HEAD old)",
        'base=$(git merge-base HEAD origin/main 2>/dev/null); git log "$base"..HEAD --stat',
        "git log $(git describe --tags --abbrev=0)..HEAD",
        "git show $(git log -1 --format=%H -- a.txt)",
        "git log origin/$(git branch --show-current)..HEAD",
        "for c in $(git rev-list old..HEAD); do git show --stat $c; done",
        'cd "$(git rev-parse --show-toplevel)" && git status',
        "git branch --contains $(git rev-parse HEAD)",
        'git -C "$folder" log --oneline',
    ],
)
def test_names_that_git_prints_cannot_be_options(command, repo):
    assert beyond_reading(command, repo) == []


@pytest.mark.parametrize(
    "inner",
    [
        "git log -1 --format=%s",
        "git rev-parse --output=x",
        "git rev-parse 'a --output=x'",
        "git rev-list --boundary old..main",
        "git ls-files",
        "git describe --dirty=' --output=x'",
    ],
)
def test_other_output_could_be_any_option_but_cannot_raise_the_level(inner, repo):
    assert {type(e) for e in beyond_reading(f"git log $({inner})", repo)} == {effects.Unproven}


def test_a_fetched_tag_that_looks_like_an_option_is_noticed(tmp_path):
    repo = fixture.build(tmp_path)
    (repo / ".git/refs/tags/v1").rename(repo / ".git/refs/tags/--output=x")
    assert beyond_reading("git log $(git describe --tags --abbrev=0)", repo)
