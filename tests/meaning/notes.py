"""Notes on distinct subjects, and ways to see what became of their vectors."""

import json
import sqlite3
from contextlib import closing, contextmanager

from memfs.meaning.background import turn_to_embed
from tests.support import wait_until

NOTES = {
    "Fleet policy": "Every vehicle is serviced twice a year.",
    "Authentication": "Sessions expire after thirty minutes without activity.",
    "Invoices": "Amounts are stored in cents, and rounded only once.",
    "Logging": "Never write card numbers to a log.",
}


def add_notes(checkout, notes=NOTES, scope="project"):
    """Returns the ids by title."""
    records = [json.dumps({"title": title, "body": body}) for title, body in notes.items()]
    path = checkout.path.with_name("notes.jsonl")
    path.write_text("\n".join(records))
    workspace = checkout.open()
    workspace.import_(path, scope=scope, format="jsonl")
    path.unlink()
    return {memory.title: memory.id for memory in workspace.list(limit=0)}


def fillers(count):
    return {
        f"Step {number}": f"The build's step {number} compiles one more module." for number in range(count)
    }


def titles(workspace, query, **options):
    return [result.title for result in workspace.search(query, **options)]


def vector_files(checkout):
    return sorted(checkout.home.glob("**/*vectors/**/*.sqlite"))


def stored_vectors(checkout, id_):
    """The bytes of each vector and of its signs, for every revision of a memory."""
    found = []
    for path in vector_files(checkout):
        with closing(sqlite3.connect(path)) as database:
            for row in database.execute("SELECT signs, numbers FROM vectors WHERE memory = ?", (id_,)):
                found += row
    return found


@contextmanager
def no_background(checkout):
    """Keep a backlog waiting, as a process that is at work on it would."""
    inner = checkout.open()._checkout
    inner.attach_private()
    with turn_to_embed(inner) as free:
        assert free
        yield


def wait_for_background(checkout):
    """Wait until all is embedded and the process has let go, without starting one as `status` would."""
    inner = checkout.open()._checkout

    def done():
        if any(store.sql("SELECT 1 FROM signs WHERE bits IS NULL") for store in inner.stores()):
            return False
        with turn_to_embed(inner) as free:
            return free

    wait_until(done)
