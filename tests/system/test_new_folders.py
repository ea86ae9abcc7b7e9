import os

import pytest

from memfs.system import posix
from memfs.system.files import TEMPORARY, replace_file
from memfs.system.new_folders import create_folders
from memfs.system.progress import silent
from tests.support import tree

MANY = [f"{'ab'[number % 2]}/{number % 7}/{number}" for number in range(3000)]


def test_work_that_fails_in_a_helper_is_done_again(tmp_path):
    def data_of(path):
        if posix.in_helper and path == MANY[-2]:
            raise MemoryError
        return path.encode()

    create_folders(str(tmp_path), MANY, data_of, 0o444, silent)
    assert tree(tmp_path) == {path: path.encode() for path in MANY}
    assert sorted(os.listdir(tmp_path)) == ["a", "b"]


def test_a_failure_leaves_nothing(tmp_path):
    with pytest.raises(KeyError):
        create_folders(str(tmp_path), MANY, dict.fromkeys(MANY[:-1], b"text").__getitem__, 0o666, silent)
    assert os.listdir(tmp_path) == []


def test_the_next_write_of_a_file_clears_what_a_kill_left(tmp_path):
    (tmp_path / TEMPORARY / "notes").mkdir(parents=True)
    (tmp_path / TEMPORARY / "notes/secret.md").write_text("text that is erased later")
    replace_file(f"{tmp_path}/index.md", b"new")
    assert tree(tmp_path) == {"index.md": b"new"}
