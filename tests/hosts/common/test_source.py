"""The source that a committed line gives teammates."""

import json
import subprocess

import pytest

from remit.hosts.common.source import install_source


@pytest.fixture
def installed_from(tmp_path, monkeypatch):
    record = tmp_path / "remit-9.dist-info/direct_url.json"
    record.parent.mkdir()
    monkeypatch.syspath_prepend(tmp_path)

    def source(url, **fields):
        record.write_text(json.dumps({"url": url, **fields}))
        return install_source()

    return source


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://a.test/o/remit.git", "git+https://a.test/o/remit.git"),
        ("https://me:secret@a.test:8443/remit?token=secret", "git+https://a.test:8443/remit"),
        ("https://secret@a.test/remit", "git+https://a.test/remit"),
        ("ssh://git@a.test/o/remit", "git+ssh://git@a.test/o/remit"),
        ("git@a.test:o/remit.git", "git+ssh://git@a.test/o/remit.git"),
        ("me@a.test:/srv/remit", "git+ssh://a.test/srv/remit"),
        ("my-alias:o/remit", ""),
        ("http://127.0.0.1:8000/remit", ""),
        ("/home/me/remit", ""),
        ("file:///home/me/remit", ""),
        ("https://a.test/$(touch x)'", ""),
    ],
)
def test_a_url_or_a_clones_origin_is_given_without_what_is_personal(
    url, source, installed_from, tmp_path
):
    assert installed_from(url, vcs_info={"vcs": "git"}) == source
    clone = tmp_path / "my clone"
    subprocess.run(["git", "init", "-q", clone], check=True)
    subprocess.run(["git", "-C", clone, "remote", "add", "origin", url], check=True)
    assert installed_from(clone.as_uri(), dir_info={}) == source
    assert installed_from((clone / "vendored").as_uri(), dir_info={}) == ""


def test_the_revision_that_was_asked_for_is_kept(installed_from):
    checkout = {"vcs": "git", "requested_revision": "v1"}
    assert installed_from("https://a.test/r", vcs_info=checkout) == "git+https://a.test/r@v1"


def test_a_wheels_address_is_not_given_as_it_may_hold_a_token(installed_from):
    assert installed_from("https://a.test/secret/remit.whl", archive_info={}) == ""
