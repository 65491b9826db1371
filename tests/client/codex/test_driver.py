"""The driver itself, on the real Codex."""

from remit.probe.codex.steps import bash, patch, spawn, wait


def test_scripts_play_in_a_session_with_only_loopback_and_none_of_our_environment(
    codex, monkeypatch
):
    monkeypatch.setenv("OUR_SECRET", "hunter2")
    looks = [bash("cut -sd: -f1 /proc/net/dev"), bash("env; touch ~/outside")]
    result = codex.run(
        [spawn("scout", reasoning_effort="high"), wait(), looks],
        {"scout": [patch("*** Add File: new.txt", "+text"), "my report"]},
    )
    *_, interfaces, variables = result.outcomes()
    assert result.isolated
    assert interfaces.text.endswith('"output":"    lo\\n"}')
    assert "CODEX_THREAD_ID" in variables.text
    assert "hunter2" not in variables.text
    assert not (codex.home / "outside").exists()
    assert [(one.tool, one.is_error) for one in result.outcomes("scout")] == [
        ("apply_patch", False)
    ]
    assert (codex.project / "new.txt").read_text() == "text\n"
    assert result.requests_of("scout")[0].effort == "high"
    assert result.events("SubagentStop")[0]["last_assistant_message"] == "my report"


def test_main_does_not_wait_for_a_report_that_came_while_it_was_busy(codex):
    result = codex.run([spawn("scout"), bash("sleep 2"), wait(30)], {"scout": ["my report"]})
    assert '"timed_out":true' not in result.outcomes()[-1].text
