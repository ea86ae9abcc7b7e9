"""Recall with followed files: while the store has them all, while one differs, and just after an edit."""

from itertools import count, cycle

from tests.bench import corpus
from tests.bench.bench import NOTES_FOLDER
from tests.bench.groups import hook, recall
from tests.bench.report import Untargeted, Within

TARGETS = {1_000: Within(1.5), 10_000: Within(2.5)}
HOOKS = ("session start", "an edit", "a command", "a prompt")


def rows(bench, size):
    project, shape, target = bench.project(size, followed=True), f"{size:,} followed files", TARGETS[size]
    goals = cycle(note.title for note in corpus.notes(100))
    jobs = {
        "search": recall.trials(bench, project, "search"),
        "context": lambda: bench.saying(project, "\n> **", "context", next(goals)),
    }
    jobs |= {f"hook for {job}": prepare for job, prepare in hook.jobs(bench, project).items() if job in HOOKS}
    for job, prepare in jobs.items():
        yield bench.compare(f"{job}, {shape}", prepare, bench.floor(), target, rounds=21)
    status = bench.saying(project, f"{size:,} active", "status")
    yield bench.compare(f"status, {shape}", lambda: status, bench.floor(), Within(4), rounds=11)

    note, serials = min((project / NOTES_FOLDER).iterdir()), count()
    text = note.read_text()

    def after_an_edit():
        word = f"edit{next(serials)}x"
        note.write_text(f"{text}\n{word}\n")
        return bench.saying(project, f"**{word}**", "search", word)

    yield bench.compare(
        f"first search after an edit, {shape}", after_an_edit, bench.floor(), Untargeted(), rounds=5
    )
    yield bench.compare(f"search, {shape}, one edited", jobs["search"], bench.floor(), target, rounds=21)
    note.write_text(text)


def measure(bench):
    for size in bench.sizes(*TARGETS):
        yield from rows(bench, size)
