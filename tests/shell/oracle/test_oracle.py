import random
import shutil

import pytest

from remit import programs
from tests.shell import fixture
from tests.shell.oracle import runner

pytestmark = pytest.mark.sandbox


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    made = runner.Oracle(tmp_path_factory.mktemp("oracle"))
    if not all(map(shutil.which, runner.SHELLS)) or not fixture.can_confine(made.root):
        pytest.skip("needs bash, zsh and a working bubblewrap")
    return made


@pytest.mark.parametrize("source", runner.SOURCES.values(), ids=runner.SOURCES)
def test_real_shells_do_only_what_was_foreseen(oracle, source):
    generator, before = random.Random(1), oracle.counts["run"]
    assert oracle.faults([source(generator) for _ in range(300)]) == []
    assert oracle.counts["run"] - before > 80


def test_the_known_start_of_an_unquoted_value_is_split_and_globbed(oracle):
    before = oracle.counts["run"]
    assert oracle.faults([f'b="{start}$2"; argv $b' for start in ("*", " a", "s?c", "[a]")]) == []
    assert oracle.counts["run"] - before == 4


def test_zsh_splits_a_word_before_it_expands_its_braces(oracle):
    inside = ["$(cat table.txt)", '"$@"', '"${a[@]}"']
    commands = [f"set -- a b; a=(c d); argv x{{{each},y}}" for each in inside]
    assert oracle.faults(commands) == []
    assert all(oracle.foreseen(command) for command in commands)


def test_quotes_in_a_default_are_foreseen_where_they_only_quote(oracle):
    words = ['${a:-"$a"}', '${a:-"${a:-$a}"}', '"${a:-"$b"/c}"', '"${a:-"${b}"c}"', '"${a:-"$ 1"}"']
    commands = [f"a=; b=x; argv {word}" for word in words]
    assert oracle.faults(commands) == []
    assert all(oracle.foreseen(command) for command in commands)


@pytest.mark.parametrize(
    "command",
    [
        "b=; argv ${b:-a.txt|q}",
        "b=; c=1; c=2 <$b; argv $c",
        "b=; cd src <$b; argv",
        '((n = 0)); n=; argv "$n"',
    ],
)
def test_what_follows_from_an_empty_variable_is_foreseen(oracle, command):
    assert oracle.foreseen(command)
    assert oracle.faults([command]) == []


def test_an_equals_sign_before_nothing_names_no_program(oracle):
    assert oracle.foreseen('argv ="$a"')
    assert oracle.faults(['argv ="$a"']) == []


def test_bash_does_not_split_a_word_that_ends_in_a_dollar_sign(oracle):
    words = ("$(seq 2)$", "$a$", "$a$/", "$a$/$a", "$/$a", "{$a,b}$")
    commands = [f"a='x y'; argv {word}" for word in words]
    assert oracle.faults(commands) == []
    assert all(map(oracle.foreseen, commands[:5]))


def test_bash_does_not_negate_the_failed_redirection_of_a_group(oracle):
    command = "! { cd ..; } <missing && cd ~; argv a"
    assert oracle.foreseen(command) and oracle.faults([command]) == []


def test_respelling_a_command_keeps_its_effects(oracle):
    assert runner.respelling_faults(random.Random(1), oracle.root, 300) == []


def test_the_oracle_notices_a_write_that_was_passed(oracle, monkeypatch):
    monkeypatch.setattr(programs, "judge", lambda call: None)
    [(command, fault)] = oracle.faults(["ls", "touch MARKER", "pwd"])
    assert (command, "repo/MARKER" in fault) == ("touch MARKER", True)


def test_the_oracle_notices_words_that_were_not_foreseen(oracle, monkeypatch):
    monkeypatch.setattr("remit.shell.syntax.words._literal", lambda parts: parts[0].text)
    assert [command for command, _ in oracle.faults(["argv a", "argv {a,b}"])] == ["argv {a,b}"]
