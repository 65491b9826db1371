import pytest

from remit.model import effects
from remit.shell import analyse, parses
from tests.programs.judging import beyond_reading, is_unproven, paths


def words(command):
    return [step.words for step in analyse(command, "/project", {}) if step.words]


@pytest.mark.parametrize(
    "command",
    [
        "",
        "# only a comment",
        "a=(1 'b c'\n  d); a+=(e); a[1]=f; echo ${a[@]} ${#a[*]} ${!a[@]}",
        "declare -A m=([k]=v); local -a l=(1 2)",
        "f() { :; }; function g { :; }; function h() ( : ); i ()\n{ :; } >/dev/null",
        "((i++)); (( (a + b) * 2 )); ( (ls) ); ((ls); ls)",
        "for ((;;)); do break; done; for ((i = 0; i < 2; i++)) { :; }",
        "for f; do :; done; for f do :; done; for f in; do :; done; for f\nin a\ndo :\ndone",
        "ls !(a|b) @(c) *.+(d|e)",
        "coproc ls; coproc N { ls; }",
        "select x in a b; do break; done",
        "case a in esac; case a in (a|b) ;; c) ls ;& *) ls ;;& d) ls\nesac",
        "[[ ! -f a && ( b == c* || d =~ ^(e f|g)+$ ) ]]; [[ a < b\n]]",
        "if ! a; then b; elif (c) then d; else { e; } fi",
        "echo $(case a in a) ls;; esac) $( # )\nls) $() `` ${a:-${b:-c}} $[1+2]",
        "cat <<A <<-'B' | wc\na\nA\n\tb\n\tB",
        "cat <<EOF",
        "exec {fd}>log 3<&0 4>&- 5<>file",
        "time -p ls |& wc &",
        "a &&\n\n b ||  # why\n c |\n d",
        'echo "${a//\\"/x}" "${a%)}" "$(echo ")")" \\( $ "$" a$',
        "echo done fi } ]] in",
    ],
)
def test_ordinary_bash_parses(command):
    assert parses(command)


@pytest.mark.parametrize(
    ("command", "part", "problem"),
    [
        ("echo 'a", "'a", "the closing ' is missing"),
        ("echo $(ls", "$(ls", "the closing ) is missing"),
        ("echo ${a", "${a", "the closing } is missing"),
        ("echo `ls", "`ls", "the closing backtick is missing"),
        ("ls app/(auth)/page.tsx", "(", "it cannot stand here"),
        ("'rm'() { :; }; rm x", "(", "it cannot stand here"),
        ("ls; fi", "fi", "it cannot stand here"),
        ("ls ;; ls", ";", "it cannot stand here"),
        ("ls &&", "ls &&", "the command ends too early"),
        ("ls >", "ls >", "the command ends too early"),
        ("if a; then b", "if a; then b", "`fi` is missing"),
        ("for a b in c; do :; done", "b", "`do` is missing"),
        ("{ ls }", "{ ls }", "`}` is missing"),
        ("[[ a ", "[[ a ", "`]]` is missing"),
        ("ls; bash -c 'if'", "'if'", "`then` is missing"),
    ],
)
def test_what_does_not_parse_is_one_forbidden_step(command, part, problem):
    [step] = analyse(command, "/project", {})
    [effect] = step.effects
    assert isinstance(effect, effects.Forbidden)
    assert effect.reason == f"does not parse as shell: {problem}"
    assert command[slice(*effect.span)] == part


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("'a'\"b\"\\c", "abc"),
        ('"a\\b\\$\\\\\\""', 'a\\b$\\"'),
        ("$'\\x2d\\157\\n\\''", "-o\n'"),
        ("a\\\nb", "ab"),
        ("''", ""),
        ("a#b", "a#b"),
        ("stash@{0}", "stash@{0}"),
        ("@{u}..HEAD", "@{u}..HEAD"),
        ("HEAD~1", "HEAD~1"),
        ("'~'", "~"),
        ("a[", "a["),
        ("===", "==="),
        ("$'\\-'", None),
        ("$'a\\0b'", None),
    ],
)
def test_quoting_is_removed_as_the_shells_remove_it(written, value):
    assert words(f"echo {written}") == [["echo", value]]


@pytest.mark.parametrize(
    "command",
    [
        "ls \\ #; touch x",
        "echo ${a:-`touch x`}",
        "[ a > x ]",
        "echo $(( '$(touch x)' ))",
        "echo ${a['$(touch x)']}",
        "echo \"${a:-'$(touch x)'}\"",
        "cat <<EOF\n`touch x`\nEOF",
        "echo $(cat <<EOF\nEOF) ; touch x",
        "cat <<EOF\nEO\\\nF\ntouch x\nEOF",
        "[[ a =~ ($(touch x)) ]]",
        "case a in $(touch x)) ;; esac",
        "a=($(touch x))",
        "ls @($(touch x))",
        "for ((; $(touch x); )); do :; done",
        "exit; touch x",
    ],
)
def test_a_write_is_found_wherever_it_hides(command):
    assert paths(effects.Write, command) == {"x"}


@pytest.mark.parametrize(
    "command",
    [
        "ls *(e:'touch x':)",
        "echo ${a:-*(e:f:)}",
        "echo ${(e)a}",
        'echo "${a:-"$"(touch x)}"',
        'cat <<EOF\n${a-"$"(touch x)}\nEOF',
        'echo "${a:+"$b"c}"',
        'find . "${a:="\\-delete"}"',
        "echo $~a",
        "sort -T <() -T -o x",
        "a=x; echo `sort b<-\\$a`",
        "echo a}\\\n touch x",
        "a=x; echo `uniq b<\\$a`",
        'echo "$a[b]"',
        "echo ${PATH::=0}",
        "{ echo a } always { touch x; }",
        "uniq a 10>/dev/null",
        "uniq a <1-2> /dev/null",
        "echo >!/dev/null",
        "echo {PATH} </dev/null",
        "echo $é",
        "sort -T 2&>/dev/null",
        "[[ a ]\\\n] && touch x && [[ b ]]",
        "printf %d PATH=0",
        "exit PATH=0",
        "[ -t PATH=0 ]",
        "for path in bin; do ls; done",
        "((n = 1)); read n",
    ],
)
def test_what_zsh_reads_in_another_way_is_unproven(command):
    assert is_unproven(command)


@pytest.mark.parametrize("script", ["[[ a > b ]]", "((a > b))", "ls &>/dev/null", "echo {a,b}"])
def test_bash_syntax_is_unproven_in_a_plain_sh(script):
    assert is_unproven(f"sh -c '{script}'")
    assert not beyond_reading(f"bash -c '{script}'")


def test_steps_come_in_the_order_in_which_they_run():
    assert [step[0] for step in words("timeout 1 cat $(ls) | wc")] == ["ls", "timeout", "cat", "wc"]


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("ls; echo $(rm x)", "x"),
        ("ls 2>> x; ls", "2>> x"),
        ("ls; bash -c 'rm x' a", "'rm x'"),
        ("echo a`rm x`", "`rm x`"),
    ],
)
def test_an_effect_points_into_the_original_command(command, part):
    [effect] = beyond_reading(command)
    assert command[slice(*effect.span)] == part
