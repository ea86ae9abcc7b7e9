"""The order in which a write reaches the disk."""

import re
import shutil

import pytest


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_content_is_durable_before_the_operation_and_that_before_the_answer(project, tmp_path):
    log = tmp_path / "trace"
    trace = ("strace", "-y", "-o", log, "-e", "trace=fsync,write,/rename")
    if project.execute(*trace, "true", status=None).returncode:
        pytest.skip("tracing is not permitted")
    project.execute(*trace, "memfs", "remember", "Traced", "text", "--scope", "project")
    steps = {
        r"fsync\(.*/store/\.memfs-tmp": "sync file",
        r"rename.*/store/content/": "place content",
        r"fsync\(.*/store/content/\w\w>": "sync content folder",
        r"rename.*/store/ops/": "place operation",
        r"fsync\(.*/store/ops/\w\w>": "sync operation folder",
        r"write\(1<": "answer",
    }
    seen = [
        step for line in log.read_text().splitlines() for form, step in steps.items() if re.match(form, line)
    ]
    assert seen == [
        *("sync file", "place content", "sync content folder"),
        *("sync file", "place operation", "sync operation folder", "answer"),
    ]
