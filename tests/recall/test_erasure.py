import sqlite3
from contextlib import closing

import pytest


@pytest.mark.parametrize("scope", ["project", "private"])
def test_erased_words_leave_the_index(project, scope):
    workspace = project.open()
    # No id has a u or an o, so none can pass for a part of these words.
    words = " ".join(f"qzuov{number}k" for number in range(900))
    id_ = workspace.remember(
        "Qzuov", f"{words} 機密", tags=["qzuovtag"], paths=["qzuov/*.py"], scope=scope
    ).id
    for number in range(8):
        workspace.remember(f"Other {number}", f"qz{number} " + "filler " * 100 * number, scope=scope)
        assert workspace.search("qzuov7k")[0].id == id_
    workspace.cite(id_)
    assert any(name.endswith(".sqlite") for name in project.holding("qzuov"))
    workspace.correct(id_, "redact", reason="Leaked")
    assert project.holding("zuov") == project.holding("機密") == []
    assert workspace.search("qzuov7k") == []


def test_an_erasure_that_is_pulled_leaves_the_index(project, tmp_path):
    id_ = project.remember("Host", "It is qzxvwk.")
    project.commit()
    clone = project.clone(tmp_path / "clone", home=tmp_path / "other")
    assert clone.json("search", "qzxvwk")["results"]
    project.open().correct(id_, "redact", reason="Leaked")
    project.commit()
    clone.git("pull", "-q")
    assert clone.json("search", "qzxvwk")["results"] == []
    assert clone.holding("zxvwk") == []


def test_a_copy_in_a_page_s_unused_space_goes_too(project):
    """SQLite leaves such a copy now and then when it moves a row. Here one is left on purpose."""
    id_ = project.remember("Host", "It is qzxvwk.")
    (cache,) = (project / ".sibyl/cache").glob("*.sqlite")
    with closing(sqlite3.connect(cache)) as database:
        database.executescript(
            "PRAGMA secure_delete = OFF; INSERT INTO frequencies VALUES (7, 'is qzxvwk' || zeroblob(900));"
            "INSERT INTO frequencies VALUES (8, 1); DELETE FROM frequencies WHERE key = 7;"
        )
    assert b"qzxvwk" in cache.read_bytes()
    project.open().correct(id_, "redact", reason="Leaked")
    assert project.holding("qzxvwk") == []
