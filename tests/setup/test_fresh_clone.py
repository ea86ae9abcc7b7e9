"""A fresh clone of a large project, whose cache takes longer to fill than a hook may."""

import json
import shutil

import pytest

from memfs.recall import indexing
from memfs.setup.events import Event
from memfs.setup.warming import turn_to_fill
from memfs.store.cache import fulltext
from tests.support import AGENT, wait_until

WORDS = ["Straße", "pool_size", "retryPolicy", "数据库连接", "C++", "don't", "queue", "naïve", "v1.2"]


@pytest.fixture
def clone(project, tmp_path):
    project.write("pool.py", "def drain_workers():\n    pass\n")
    project.remember("Drain before a deploy", "Call `drain_workers` first.")
    notes = (
        {"title": f"Note {number}", "body": " ".join(WORDS[number % 9 :] * (1 + number % 3))}
        for number in range(1600)
    )
    (records := tmp_path / "notes.jsonl").write_text("\n".join(map(json.dumps, notes)))
    project.open().import_(records, scope="project")
    project.commit()
    return project.clone(tmp_path / "clone")


def hook(clone, kind, **fields):
    return clone.open(AGENT).hook_recall(Event("claude-code", kind, "s1", folder=str(clone.path), **fields))


def break_the_note(clone):
    edited = clone.write("pool.py", "def stop():\n    pass\n")
    return hook(clone, "after_tool", action="edit", paths=(str(edited),))


def wait_for_the_cache(clone):
    checkout = clone.open()._checkout
    waiting = (
        "SELECT 1 FROM memories JOIN checks USING (row) WHERE recallable AND (NOT indexed OR record IS NULL)"
    )

    def is_filled():
        with turn_to_fill(checkout) as free:
            return free and not checkout.project.sql(waiting)

    # Asking for the lock before the process has it would send that away.
    wait_until(lambda: not checkout.project.sql(waiting))
    wait_until(is_filled)


def test_a_session_has_the_cache_filled_in_the_background(clone):
    assert "Drain before a deploy" in hook(clone, "session_start").context
    wait_for_the_cache(clone)
    assert "`drain_workers` is gone" in break_the_note(clone).context
    assert clone.git("status", "--short") == "M pool.py"


def test_an_edit_does_not_wait_for_all_the_checks_and_the_next_gets_its_notice(clone):
    assert break_the_note(clone) is None
    wait_for_the_cache(clone)
    assert "`drain_workers` is gone" in break_the_note(clone).context


def test_an_edit_gets_its_notice_at_once_where_no_cache_can_be_kept(clone):
    clone.write(".sibyl/cache", "not a folder")
    assert "`drain_workers` is gone" in break_the_note(clone).context


def test_every_way_to_fill_the_index_gives_the_same_counts_and_results(clone, monkeypatch):
    def fresh_search():
        shutil.rmtree(clone / ".sibyl/cache", ignore_errors=True)
        return search()

    def search():
        workspace = clone.open()
        found = workspace.search("strasse poolsize 数据 retry policy")
        return found, workspace._checkout.project.sql("SELECT * FROM frequencies")

    with_the_cache = fresh_search()
    assert len(with_the_cache[0]) == 10
    with monkeypatch.context() as killed:
        killed.setattr(fulltext, "settle", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            fresh_search()
    assert search() == with_the_cache
    monkeypatch.setattr(indexing, "_BULK", 10_000)
    monkeypatch.setattr(indexing.posix, "forkable_cores", lambda: 1)
    assert fresh_search() == with_the_cache
