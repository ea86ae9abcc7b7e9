"""What is said of a failure, beyond its cause."""

import errno
import os

import pytest

from memfs.system.failures import io_error, remedy_for


def test_a_path_is_given_in_full_where_there_is_no_project():
    error = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), "/srv/bridge/entry.md")
    assert io_error(error, "").message == "No space left on device: /srv/bridge/entry.md."


@pytest.mark.parametrize(
    ("said", "start"),
    [
        (
            "error: file write error: No space left on device\nfatal: unable to write loose object",
            "Free some",
        ),
        ("fatal: Unable to create '/srv/.git/index.lock': Permission denied", "Check its owner"),
        ("git@example.com: Permission denied (publickey).", None),
    ],
)
def test_a_failure_of_git_gets_the_remedy_for_its_cause(said, start):
    remedy = remedy_for(said)
    assert remedy is None if start is None else remedy.startswith(start)
