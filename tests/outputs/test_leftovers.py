"""What a kill leaves of a first export, which no plan can see."""

import sys

import pytest

KILLED_BEFORE_THE_RENAME = """
import os, sys
from memfs_cli.main import run
os.rename = lambda *_: os.kill(os.getpid(), 9)
run()
"""


@pytest.mark.parametrize(
    ("scope", "export", "action"),
    [
        ("private", "okf --scope private --output bundle", "delete"),
        ("project", "okf", "delete"),
        ("project", "agents --format claude-rules", "mark_sensitive"),
    ],
)
def test_git_takes_none_of_it_and_secret_text_does_not_stay(project, scope, export, action):
    project.write(".gitignore", "/bundle/\n")
    id_ = project.remember("Rule", "Feed the quagga.", scope=scope, type="rule")
    project.commit()
    project.git("switch", "-qc", "topic")
    project.execute(sys.executable, "-c", KILLED_BEFORE_THE_RENAME, "export", *export.split(), status=-9)
    assert any(".memfs-tmp/" in path for path in project.holding("quagga"))
    assert ".memfs-tmp" not in project.git("status", "--short", "--untracked-files=all")
    project.open().correct(id_, action)
    assert not any(".memfs-tmp/" in path for path in project.holding("quagga"))
