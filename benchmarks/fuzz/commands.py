"""Targets for what an agent sends: commands, the scripts inside them, patches and reports."""

import os
import shlex
import subprocess

from benchmarks.citations import make_projects
from benchmarks.fuzz.target import DATA, Target, text_of
from remit.base.globs import escape, name_matches, star_matches
from remit.base.paths import PathRules
from remit.guards.reports.project_files import ProjectFiles
from remit.guards.reports.rule import wrong_citations
from remit.hosts.claude.workflows.script import Script
from remit.hosts.claude.workflows.wrapper import unwrapped, wrapped
from remit.ledger.redaction import redact
from remit.model.effects import Destructive, Forbidden, ShowsEnvironment, Unproven, Write
from remit.model.workflows import ScriptError
from remit.programs.handlers import awk_program, sed_script
from remit.programs.handlers.find_expression import RUNS
from remit.programs.handlers.findings import Action
from remit.programs.hazards.catalog import hazard_files
from remit.programs.hazards.table_format import read_hazards
from remit.shell import BUILTINS, parses
from tests.programs.judging import effects_of
from tests.shell import fixture

_SHELL_TOKENS = (
    "$( ${ $(( )) (( [[ ]] <( >( << <<- <<< >& &> && || |& ;; ;& $' $\" {a,b} {1..9} **/ :- ## =~ "
    "if then elif else fi for in do done while until case esac function select coproc time eval "
    'trap local export read set shift break return printf test cd pushd popd "$@" [@] -eq EOF'
)


def _lookalikes(program=""):
    return [row["command"] for row in fixture.lookalikes() if row["command"].startswith(program)]


def _quoted_scripts(program):
    return [piece for command in _lookalikes(program) for piece in command.split("'")[1::2]]


def _hazard_examples():
    rules = [rule for path in hazard_files() for rule in read_hazards(path).rule]
    return [command for rule in rules for command in rule.matches + rule.misses]


def _has(command, folder, *kinds):
    return any(isinstance(effect, kinds) for effect in effects_of(command, folder))


def shell(folder):
    """Every effect points into the command, and what does not parse is forbidden."""
    for name in ("src/app.py", "a.txt", "-o", ".env"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()

    def check(data):
        command = text_of(data)
        effects = effects_of(command, folder)
        assert all(0 <= each.span[0] <= each.span[1] <= len(command) for each in effects)
        assert any(isinstance(each, Forbidden) for each in effects) or parses(command)

    return Target(check, _lookalikes(), _SHELL_TOKENS)


def _sees_a_last_write(scan, ending):
    def check(data):
        script = text_of(data)
        scan(script)
        found = scan(f"{script}\n\n{ending}")
        assert (Action.WRITE, "MARKER") in found or Action.UNPROVEN in dict(found)

    return check


def sed(folder):
    """No script hides a write on a later line."""
    check = _sees_a_last_write(sed_script.scan, "w MARKER")
    return Target(check, _quoted_scripts("sed"), "s/a/b/ y/a/b/ [[:alpha:]] \\n 1,$ 0~2")


def awk(folder):
    """No program hides a write in a later rule."""
    check = _sees_a_last_write(awk_program.scan, '{ print > "MARKER" }')
    return Target(check, _quoted_scripts("awk"), "print getline system BEGIN ENVIRON |& >> /a/")


def jq(folder):
    """No comment, and no filter without strings, hides `$ENV` on the next line."""

    def check(data):
        text = text_of(data).replace("\0", "")
        effects_of(shlex.join(["jq", "--", text]), folder)
        comment = "#" + text.replace("\n", " ").replace("\\", "")
        for start in comment, text.replace('"', ""):
            assert _has(shlex.join(["jq", "--", f"{start}\n| $ENV"]), folder, ShowsEnvironment)

    return Target(check, _quoted_scripts("jq"), 'env $ENV \\( "\\( @base64 .env {env: #')


def find(folder):
    """No expression hides a `-delete` at its end. Each line is one word."""

    def check(data):
        words = ["find", *text_of(data).replace("\0", "").split("\n")]
        effects_of(shlex.join(words), folder)
        ending = [";"] * any(word in RUNS for word in words) + ["-true", "-true", "-delete"]
        assert _has(shlex.join(words + ending), folder, Write, Unproven, Forbidden)

    seeds = ["\n".join(command.split()[1:]) for command in _lookalikes("find")]
    return Target(check, seeds, "-name -exec -execdir {} ; + ( ) ! -o -fprintf -newermt -f --")


def git_patches(folder):
    """Each file that git itself lists for a patch is among the writes."""
    subprocess.run(["git", "init", "-q", folder], check=True)

    def check(data):
        (folder / "patch").write_bytes(data)
        writes = [each for each in effects_of("git apply patch", folder) if isinstance(each, Write)]
        if all(write.path for write in writes):
            listing = ["git", "apply", "--numstat", "-z", "patch"]
            rows = subprocess.run(listing, cwd=folder, capture_output=True).stdout.split(b"\0")
            names = [os.fsdecode(row.split(b"\t", 2)[-1]) for row in rows[:-1]]
            listed = {os.path.normpath(f"{folder}/{name}") for name in names}
            assert listed <= {os.path.normpath(write.path) for write in writes}, listed

    hunk = "@@ -1 +1 @@\n-a\n+b\n"
    seeds = [
        f"--- a/b.txt\t2024-01-01 00:00:00\n+++ b/b.txt\t2024-01-01 00:00:00\n{hunk}",
        f"diff --git a/s/a b/s/a\nindex 1..2 100644\n--- a/s/a\n+++ b/s/a\n{hunk}",
        f'diff --git "a/\\303\\251" "b/\\303\\251"\n--- "a/\\303\\251"\n+++ "b/\\303\\251"\n{hunk}',
        "diff --git a/a b/c d\nsimilarity index 100%\nrename from a\nrename to c d\n",
        "diff --git a/a b/a\nold mode 100644\nnew mode 100755\n",
        "diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+a\n",
    ]
    return Target(check, [*seeds, "".join(seeds)], '/dev/null ../ " \\t copy deleted 2024-01-01')


def hazards(folder):
    """What is destructive stays so under `sudo` and in a container."""

    def check(data):
        text = text_of(data)
        effects_of(text, folder)
        try:
            words = shlex.split(text)
        except ValueError:
            return
        is_program = words and words[0].isalnum() and words[0] not in {*BUILTINS, "time", "coproc"}
        if is_program and _has(shlex.join(words), folder, Destructive):
            for runner in "sudo", "docker exec db":
                assert _has(f"{runner} {shlex.join(words)}", folder, Destructive), runner

    return Target(check, _hazard_examples(), "-- --dry-run npx @latest drop --host= /* '' ;")


def globs(folder):
    """An escaped name matches itself."""

    def check(data):
        *patterns, name = text_of(data).replace("\0", "").split("\n")
        assert name_matches(escape(name), name)
        for pattern in patterns:
            name_matches(pattern, name)
            star_matches(pattern, name)
        for forbidding in (False, True):
            rules = PathRules(patterns, str(folder), f"{folder}/home", forbidding=forbidding)
            rules.matches(os.path.normpath(f"{folder}/{name}"))

    seeds = ["src/**/*.py\nsrc/a/b.py", "//**/.env*\n!.env.example\n.env", "~/[a-c]?\\*\nb"]
    return Target(check, seeds, "** // ~/ ../ [! [[:alpha:]]")


def workflows(folder):
    """Wrapping a script and unwrapping it again keeps its calls and their lines."""

    def check(data):
        script = unwrapped(Script(data.decode(errors="replace")))
        assert isinstance(script.name, str | None)
        try:
            script.check()
        except ScriptError:
            return
        calls = script.calls()
        if script.can_be_wrapped:
            assert unwrapped(Script(wrapped(script, {}))).calls() == calls

    bodies = [
        "await agent('x', { model: 'haiku', effort: `low`, agentType: args.type })",
        "const m = { a: 'opus' }, run = agent; for (const k of ['a']) run(k, { model: m[k] })",
        "function go(o = {}) { return agent('x', { ...o, model: a ? 'opus' : b ?? 'haiku' }) }",
        "await parallel([{ model: 'opus' }].map(({ model }) => () => agent('x', { model })))",
    ]
    seeds = [f"export const meta = {{ name: 'w' }}\n{body}\n" for body in bodies]
    return Target(check, seeds, "agent( const let ... => ?. ${ /* // \\u0061 Object.freeze( return")


def citations(folder):
    """What is said of a report is one printable line, and a code block cites nothing."""
    make_projects(folder)
    top = str(min(folder.iterdir()))
    files = ProjectFiles([top], top)

    def check(data):
        report = text_of(data).replace("@PROJECT@", top)
        assert all(map(str.isprintable, wrong_citations(report, files)))
        assert wrong_citations(f"```\n{report.replace('`', '')}\n```", files) == []

    reports = (DATA / "reports" / "tuning.txt").read_text().split("\n=== ")[1:]
    return Target(check, reports, "a.py:12 #L3 lines | ``` ](  removed @PROJECT@/ ../")


def redaction(folder):
    """A credential that stands as a word is hidden, wherever in a command that is."""
    secret = "ghp_" + "Zx9Qw8Er7Ty6" * 3

    def check(data):
        before, _, after = text_of(data).partition("\0")
        shown = redact(f"{before} {secret} {after}", f"`{secret}` and {after}")
        assert secret[4:12] not in "".join(shown)

    seeds = [*_hazard_examples(), "curl -u me:pw -H 'Authorization: Basic a' https://a:b@c"]
    return Target(check, seeds, "\0 TOKEN= --password <<EOF Bearer :// -----BEGIN $' ...")


TARGETS = [shell, sed, awk, jq, find, git_patches, hazards, globs, workflows, citations, redaction]
