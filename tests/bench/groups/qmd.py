"""A cold search by words, and one write, beside qmd."""

from itertools import count

from tests.bench import corpus
from tests.bench.peers import qmd
from tests.bench.report import Faster, Untargeted


def queries():
    """One to three words of a title, since qmd finds only the notes that have every word."""
    return (" ".join(corpus.note(n).title.lower().split()[: 1 + n % 3]) for n in count())


def new_notes():
    """Past the notes that any project or other group holds, since the same text twice is one memory."""
    return map(corpus.note, count(3_000_000))


def rows(bench, size):
    project, asked, notes = bench.project(size, 60), queries(), new_notes()
    their_search, their_write = qmd.contenders(bench, size, queries(), new_notes())

    def search():
        # As many results as qmd gives.
        return bench.saying(project, "**", "search", next(asked), "--limit", "5")

    def remember(*options):
        note = next(notes)
        return bench.saying(project, "Remembered as", "remember", note.title, note.body, *options)

    yield bench.compare(f"search, {size:,} memories", search, their_search, Faster(2))
    yield bench.compare(f"private remember, {size:,} memories", remember, their_write, Faster(3), rounds=15)
    job = f"remember in the project and refresh 60 notes, {size:,} memories"
    yield bench.compare(job, lambda: remember("--scope", "project"), their_write, Untargeted(), rounds=7)


def measure(bench):
    for size in bench.sizes(1_000, 10_000):
        yield from rows(bench, size)
