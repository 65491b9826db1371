import pytest
from hypothesis import given
from hypothesis import strategies as st

from remit.hosts.common.frontmatter import read_front_matter


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("plain text # comment", "plain text"),
        ("a#b", "a#b"),
        ("'it''s # here'", "it's # here"),
        (r'"say \"hi\""', 'say "hi"'),
        ("\n  below", "below"),
        ("one\n  two", "one two"),
        (">-\n  one\n  two", "one two"),
        ("|\n  one\n  # two", "one\n# two"),
        ("[a, 'b', ]", ["a", "b"]),
        ("\n- a\n- b", ["a", "b"]),
        ("", None),
        ("~", None),
        ("\n  nested: value", None),
    ],
)
def test_a_value_is_read_as_yaml_reads_it(written, value):
    front = read_front_matter(f"---\nkey: {written}\nnext: x\n---\n".encode())
    assert front.values == {"key": value, "next": "x"}
    assert front.is_sound


def test_once_a_value_needs_quoting_a_comment_becomes_text_as_it_does_for_the_client():
    front = read_front_matter(b"---\ndescription: a: b\nmodel: haiku # cheap\n---\n")
    assert front.values == {"description": "a: b", "model": "haiku # cheap"}


def test_three_dashes_close_it_even_inside_a_line():
    assert read_front_matter(b"---\na: b --- c\nd: e\n---\n").values == {"a": "b"}


PIECES = [
    "a",
    "name",
    ": ",
    ":",
    "\n",
    "\n  ",
    "\t",
    "- ",
    " #",
    "'",
    '"',
    "\\",
    *"[]{}|>&*,\r\x85",
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.binary(max_size=4))
def test_any_bytes_give_text_lists_or_nothing(text, noise):
    front = read_front_matter(b"---\nkey: " + text.encode() + noise + b"\n---\n")
    assert "key" in front.values
    assert all(isinstance(value, str | list | None) for value in front.values.values())
