import pytest
from msgspec import Struct

from remit.ledger.notes import LockedNote, Note
from remit.ledger.session import Session


class Text(Struct):
    text: str = ""


@pytest.mark.parametrize("kind", [Note, LockedNote])
def test_a_note_holds_its_last_value_as_it_grows_and_shrinks(kind, tmp_path):
    note, last = kind(Session.at(str(tmp_path)), "text", Text), ""
    for length in (50, 3, 4000, 10, 9000, 2, 0, 7):
        with note.editing() as value:
            assert value.text == last
            value.text = last = "x" * length
        assert note.exists() == bool(length)
    assert not note.was_damaged
