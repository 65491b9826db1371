def test_warnings_alone_exit_0_and_the_samples_leave_no_trace(patient, remit):
    done = remit("doctor", "--client", patient.client)
    assert done.returncode == 0, done.stdout
    assert "0 faults" in done.stdout
    assert "Never, in this project" in done.stdout
    assert not (patient.home / ".local/state").exists()


def test_a_fault_exits_1_with_its_fix_and_others_text_stays_inert(patient, remit):
    patient.local.unlink()
    patient.policy('[agent."\\u001b[2J"]\naccess = "worker"')
    done = remit("doctor", "--client", patient.client)
    assert done.returncode == 1
    assert "Fix: Run `remit init`." in done.stdout
    assert "\x1b" not in done.stdout


def test_live_with_a_client_that_does_nothing_is_a_fault(patient, remit):
    done = remit("doctor", "--live", "--client", patient.client)
    assert done.returncode == 1
    assert "never asked the scripted API" in done.stdout
    assert "held" not in done.stdout


def test_a_client_path_that_is_no_program_is_an_error(patient, remit):
    patient.write("notes.txt", "")
    for path, words in (("nowhere", "does not exist"), ("notes.txt", "is not a program")):
        done = remit("doctor", "--client", path)
        assert done.returncode == 2
        assert words in done.stderr
