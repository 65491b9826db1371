from remit.hosts.claude.workflows.script import Script
from remit.hosts.claude.workflows.wrapper import wrapped


def test_a_script_with_no_body_gets_no_wrapper_that_its_comment_would_swallow():
    text = "export const meta = { name: 'a' } // to do"
    assert wrapped(Script(text), {}) == text
