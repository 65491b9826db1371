from remit.ledger.changes.journal import Joined, Journal


def test_a_line_whose_folder_no_disk_could_hold_is_skipped_as_damaged(tmp_path):
    journal, whole = Journal(str(tmp_path)), Joined("b", "worker", "/é\n\\u0000")
    journal.add([Joined("a", "worker", "/p\0"), whole])
    assert journal.read() == [whole]
